"""How quickly the window starts and responds.

    python tests/benchmarks/window.py [FOLDER] [--nodes N] [--lone SHARE]

It runs on the display that is set, such as Xvfb's, and otherwise offscreen. With a folder, it also
measures the event loop's longest stall while that folder loads, runs and exports.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from phylo_core import ROOT, Reconstruction, analyze, export
from phylo_core.compare.comparison import Comparison
from phylo_core.table import Table
from phylo_gui import application
from phylo_gui.state.docket import Snapshot
from phylo_gui.state.outlook import Outlook
from phylo_gui.state.session import Phase
from phylo_gui.window import Window
from phylo_resources import PHOTOS

FRAMES, CLICKS, STARTS = 40, 20, 3
UNTIL_PAINTED = """
import os
from phylo_gui.workspace.welcome import Welcome
Welcome.paintEvent = lambda *_: os._exit(0)
from phylo_gui.launch import main
main()
"""


def say(what, value, unit, target):
    print(f"{what:58}{value:8.{2 if unit == 's' else 0}f} {unit:4} target {target}", flush=True)


def start_up(home):
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(home))
    times = []
    for _ in range(STARTS):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", UNTIL_PAINTED], env=os.environ | folders, check=True)
        times.append(time.perf_counter() - start)
    say("From the command to the first paint", statistics.median(times), "s", "under 1.5")


def longest_stall(act, until=lambda: True, linger=0.3):
    """The longest wait, in ms, of a timer that is always due, until shortly after a condition."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    last, longest, end = time.perf_counter(), 0.0, None

    def tick():
        nonlocal last, longest, end
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        end = end or (until() and now + linger)
        if end and now >= end:
            loop.quit()

    timer.timeout.connect(tick)
    act()
    timer.start()
    loop.exec()
    return 1000 * longest


def planted(size, lone, folder):
    """Trees of 1 to 40 images, a tenth of them disputed, with the changes of one real edge."""
    with Image.open(PHOTOS / "cat.webp") as photo:
        photo.save(folder / "parent.jpg", quality=90)
        photo.resize((300, 200)).save(folder / "child.jpg", quality=70)
    real, rng = analyze(folder), np.random.default_rng(0)
    forest = np.full(size, ROOT)
    first = 0
    while first < size * (1 - lone):
        last = min(first + int(rng.choice([1, 1, 3, 10, 40])), size)
        forest[first + 1 : last] = [rng.integers(first, node) for node in range(first + 1, last)]
        first = last
    other, edges = np.where(rng.random(size) < 0.1, ROOT, forest), list(enumerate(forest.tolist()))
    shares = Table(0.0, {child: {parent: rng.uniform(0.7, 1)} for child, parent in edges})
    linked = [(parent, child) for child, parent in edges if parent != ROOT]
    costs = Table(np.inf, {child: {parent: -5.0} for parent, child in linked})
    forests = dict.fromkeys(real.forests, forest) | {"aok": other}
    return replace(
        real,
        images=[
            replace(real.images[0], path=folder / name, name=name, sha256=f"{node:064}")
            for node in range(size)
            for name in [f"image-{node:04}.jpg"]
        ],
        copies=[[] for _ in range(size)],
        comparison=Comparison(costs, dict.fromkeys(linked, np.eye(3))),
        reconstruction=Reconstruction(forests, shares),
        probabilities=shares,
        changes=dict.fromkeys(linked, next(iter(real.changes.values()))),
    )


def frame_rate(canvas, move):
    start = time.perf_counter()
    for frame in range(FRAMES):
        move(frame)
        canvas.repaint()
    return FRAMES / (time.perf_counter() - start)


def large_forest(window, analysis):
    session, view, case = window.session, window.results.forest, Snapshot(outlook=Outlook(analysis))
    stall = longest_stall(partial(session.show, case))
    say(f"Longest stall on showing {len(analysis.images):,} nodes", stall, "ms", "under 100")
    (canvas,), whole = view.canvases.values(), view.scale
    for name, scale in (("whole", whole), ("at 25%", 0.25), ("at 45%", 0.45), ("at 50%", 0.5)):
        view.zoom(scale / view.scale)
        rate = frame_rate(canvas, lambda frame: view.pan(QPointF(9 if frame % 20 < 10 else -9, 2)))
        say(f"Panning, {name}", rate, "fps", "30")
    view.fit()
    step = (1.5 / whole) ** (1 / FRAMES)
    say("Zooming from whole to 150%", frame_rate(canvas, lambda _: view.zoom(step)), "fps", "30")

    def click(node):
        QTest.mouseClick(
            canvas, Qt.MouseButton.LeftButton, pos=canvas.card(node).center().toPoint()
        )
        assert window.inspector.pair.pictures[-1] is analysis.images[node]

    view.fit()
    nodes = np.random.default_rng(0).choice(len(analysis.images), CLICKS).tolist()
    slowest = max(longest_stall(partial(click, node), linger=0.05) for node in nodes)
    say(f"From a click to the inspector, slowest of {CLICKS}", slowest, "ms", "under 100")
    for action in window.commands.views.actions()[1:]:
        stall = longest_stall(action.trigger, linger=1.5)
        say(f"Longest stall on turning to {action.text()}", stall, "ms", "under 100")
    session.clear()


def whole_job(window, folder, target):
    session, exporter = window.session, window.exporter.runner
    stall = longest_stall(lambda: session.add([folder]), lambda: session.phase is not Phase.WORKING)
    say(f"Longest stall while {len(session.files):,} files load and run", stall, "ms", "under 100")
    if not session.analysis:
        sys.exit(session.problem)
    job = partial(export, session.analysis, target, "pdf", case=session.docket.case)
    exporter.failed.connect(print)
    stall = longest_stall(lambda: exporter.start(job), lambda: not exporter.busy)
    say("Longest stall while the report is exported", stall, "ms", "under 100")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--lone", type=float, default=0, help="the share of further single images")
    args = parser.parse_args()
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        start_up(home)
        application.prepare(QApplication([]))
        window = Window(QSettings(str(home / "memory.ini"), QSettings.Format.IniFormat), home)
        window.showNormal()
        window.resize(1366, 768)
        longest_stall(lambda: None)
        try:
            if args.folder:
                whole_job(window, args.folder, home / "report.pdf")
                window.session.clear()
            (images := home / "planted").mkdir()
            large_forest(window, planted(args.nodes, args.lone, images))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            say("Peak memory", peak, "MB", "under 2,000")
        finally:
            window.session.close()


if __name__ == "__main__":
    main()
