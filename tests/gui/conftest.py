"""The real window, offscreen, and the small sets that it is tried on.

pytest-qt fails a test on an exception in a slot; the `window` fixture fails it on a leaked thread.
"""

import gc
import os
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from PySide6.QtCore import QSettings

from gui.user import User
from phylo_core import Settings, analyze
from phylo_core.compare.donors import Donor
from phylo_core.forests.fusion import Reconstruction
from phylo_core.table import Table
from phylo_gui.widgets import theme
from phylo_gui.window import Window
from phylo_gui.workers import PoolExecutor
from phylo_resources import PHOTOS
from planted import photo

os.environ["QT_QPA_PLATFORM"] = "offscreen"
PLANTED = ("cat.jpg", "early.jpg", "rocket.png")


@pytest.fixture(scope="session")
def styled(qapp, tmp_path_factory):
    """Qt's file dialog remembers its folders in the user's settings, so those are moved too."""
    folder = str(tmp_path_factory.mktemp("settings"))
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, folder)
    theme.install(qapp)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def window(styled, qtbot, tmp_path, home, monkeypatch):
    executors, create = [], PoolExecutor.__init__

    def record(executor, threads):
        create(executor, threads)
        executors.append(executor)

    monkeypatch.setattr(PoolExecutor, "__init__", record)
    # An earlier plot leaves parentless menus, and Qt crashes if they go while it restyles.
    gc.collect()
    before = python_threads()
    window = Window(QSettings(str(tmp_path / "memory.ini"), QSettings.Format.IniFormat), home)
    window.session.configure(Settings(method="paper"))
    window.showNormal()
    window.resize(1366, 768)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    window.hide()
    window.session.close()
    assert not any(executor.pool.activeThreadCount() for executor in executors)
    assert python_threads() <= before
    with qtbot.waitSignal(window.destroyed):
        window.deleteLater()


def python_threads():
    return {t for t in threading.enumerate() if not isinstance(t, threading._DummyThread)}


@pytest.fixture
def user(window, qtbot):
    return User(window, qtbot)


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """cat → half → crop, an unrelated photo with an identical copy, and an empty file."""
    folder = tmp_path_factory.mktemp("photos")

    def derive(source, name, edit, quality):
        with Image.open(source) as image:
            edit(image.convert("RGB")).save(folder / name, quality=quality)

    derive(PHOTOS / "cat.webp", "cat.jpg", lambda i: i.resize((440, 292)), 95)
    derive(folder / "cat.jpg", "half.jpg", lambda i: i.resize((220, 146)), 85)
    derive(folder / "half.jpg", "crop.jpg", lambda i: i.crop((22, 0, 220, 146)), 60)
    derive(PHOTOS / "coffee.webp", "coffee.jpg", lambda i: i.resize((240, 160)), 90)
    shutil.copy(folder / "coffee.jpg", folder / "coffee copy.jpg")
    (folder / "empty.jpg").touch()
    return folder


@pytest.fixture(scope="session")
def disputed(photos):
    """A planted result with probabilities, ruled-out pairs, an added region and two disputes."""
    analysis = analyze(photos, Settings(method="paper", trees=2))
    names = [image.name for image in analysis.images]
    cat, half, crop = (names.index(f"{name}.jpg") for name in ("cat", "half", "crop"))
    costs, fused = np.full((4, 4), np.inf), np.full(4, -1)
    costs[cat, half], costs[half, crop], costs[cat, crop] = -9, -5, -4.5
    fused[half], fused[crop] = cat, half
    other = fused.copy()
    other[crop], other[half] = cat, -1
    forests = {"aok": other} | dict.fromkeys(["aob", "eaob", "likeliest", "fusion"], fused)
    agreement = np.zeros((5, 4))
    for forest, share in ((fused, 0.75), (other, 0.25)):
        agreement[forest, np.arange(4)] += share
    probabilities = np.zeros((5, 4))
    probabilities[fused, np.arange(4)] = 0.995
    probabilities[[half, cat], crop] = 0.615, 0.375
    changes = replace(next(iter(analysis.changes.values())), regions=((20, 20, 80, 40),))
    return replace(
        analysis,
        comparison=replace(analysis.comparison, costs=Table.of(costs, np.inf)),
        reconstruction=Reconstruction(forests, Table.of(agreement, 0.0)),
        probabilities=Table.of(probabilities, 0.0),
        changes=dict.fromkeys([(cat, half), (half, crop), (cat, crop)], changes),
    )


@pytest.fixture(scope="session")
def related(tmp_path_factory):
    """Real overlapping crops, mirror, plain image and forged date; a planted paste and scene."""
    folder = tmp_path_factory.mktemp("related")
    astronaut, rocket = photo("astronaut", 400), photo("rocket")
    astronaut.crop((0, 0, 270, 310)).save(folder / "left.jpg", quality=88)
    astronaut.crop((120, 50, 400, 400)).save(folder / "right.jpg", quality=88)
    rocket.save(folder / "rocket.png")
    ImageOps.mirror(rocket).save(folder / "mirror.png")
    Image.new("RGB", (120, 80), "#ccd").save(folder / "flat.png")
    photo("cat").save(folder / "cat.jpg", quality=92)
    exif = Image.Exif()
    exif[ExifTags.Base.DateTime], exif[ExifTags.Base.Make] = "2020:05:01 10:00:00", "<b>Acme"
    photo("coffee").save(folder / "coffee.jpg", quality=92, exif=exif)
    exif[ExifTags.Base.DateTime] = "2011:01:01 10:00:00"
    with Image.open(folder / "coffee.jpg") as coffee:
        ImageOps.scale(coffee, 0.7).save(folder / "early.jpg", quality=70, exif=exif)
    analysis = analyze(folder)
    cat, early, rocket = map([i.name for i in analysis.images].index, PLANTED)
    return replace(
        analysis,
        donors=[Donor(cat, early, (40, 40, 120, 120), (20, 20, 90, 90))],
        shots=[(cat, rocket)],
    )


@pytest.fixture
def evidence(photos, tmp_path):
    """A copy of the photos that a test may move or change."""
    return shutil.copytree(photos, tmp_path / "evidence")


@pytest.fixture
def held(monkeypatch):
    """Holds an analysis once its files are read, until it is cancelled or this event is set."""
    release = threading.Event()

    def slow(paths, settings, work):
        def report(progress):
            work.progress(progress)
            while progress.done == progress.total and not release.wait(0.005):
                work.check()

        return analyze(paths, settings, replace(work, progress=report))

    monkeypatch.setattr("phylo_core.case.case.analyze", slow)
    return release
