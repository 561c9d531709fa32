"""The close comparison of two images, and the blur switch."""

import shutil
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from PIL import Image, ImageOps
from PySide6.QtCore import QPoint, Qt

from gui.user import LEFT, pixels_of, shows
from phylo_core import analyze
from phylo_core.compare.donors import Donor
from phylo_gui.widgets.outlines import Mark
from planted import photo


@pytest.fixture
def viewer(user, window, disputed):
    user.see(disputed)
    user.click_image("half.jpg")
    user.click(window.inspector.pair)
    user.wait_for(lambda: window.results.compare.viewer.sharp)
    return window.results.compare.viewer


def settled(user, viewer):
    user.wait_for(lambda: viewer.sharp)
    return pixels_of(viewer)


def roughness(widget):
    return (np.abs(np.diff(pixels_of(widget), axis=1)) > 12).sum()


def test_both_panes_show_the_same_part_and_zoom_to_square_pixels(user, window, viewer):
    assert [picture.name for picture in viewer.study.pictures] == ["cat.jpg", "half.jpg"]
    assert shows(viewer, Mark.ADDED)
    user.press("Outlines")
    viewer.zoom(16 / viewer.scale)
    line, pane = settled(user, viewer)[viewer.height() // 2], (viewer.width() - 2) // 2
    first, second = line[:pane], line[pane + 2 : 2 * pane + 2]
    assert np.abs(first - second).mean() < 20
    for side, width in ((first, 16), (second, 32)):
        runs = [len(list(run)) for _, run in groupby(side.tolist())]
        assert min(runs[1:-1]) in range(width - 1, width + 2)
    user.click(window.results.compare.actual)
    assert window.results.compare.actual.text() == "Zoom 100%"


def test_swipe_flicker_and_difference(user, window, viewer):
    user.press("Swipe")
    before, middle = settled(user, viewer), viewer.rect().center()
    user.qtbot.mousePress(viewer, LEFT, pos=middle)
    user.qtbot.mouseMove(viewer, middle + QPoint(100, 0))
    user.qtbot.mouseRelease(viewer, LEFT, pos=middle + QPoint(100, 0))
    moved = np.flatnonzero((pixels_of(viewer) != before)[100].any(axis=1)) - middle.x()
    assert len(moved) > 50 and moved.min() > -5 and moved.max() < 105

    user.press("Flicker")
    user.wait_for(lambda: viewer.flickered)
    user.qtbot.keyClick(viewer, Qt.Key.Key_Space)
    assert not viewer.flickered

    user.press("Difference")
    part = np.s_[middle.y() - 50 : middle.y() + 50, middle.x() - 50 : middle.x() + 50]
    faint = settled(user, viewer)[part].mean()
    window.results.compare.gain.setValue(5)
    assert 0 < faint < 30 and settled(user, viewer)[part].mean() > 3 * faint


def test_brightening_changes_only_the_screen(user, window, viewer):
    user.press("Outlines")
    viewer.zoom(16 / viewer.scale)
    before, kept = settled(user, viewer)[50:], viewer.study.pixels.first.levels[0].copy()
    window.results.compare.brightness.setValue(2)
    pane = np.s_[:, : viewer.width() // 2 - 2]
    assert np.array_equal(settled(user, viewer)[50:][pane], np.minimum(2 * before[pane], 255))
    assert np.array_equal(viewer.study.pixels.first.levels[0], kept)


def test_the_last_pair_never_stands_under_the_new_names(user, window, viewer):
    user.session.select(user.node("crop.jpg"))
    assert window.results.compare.choices[1].currentText() == "crop.jpg"
    assert viewer.study is None and np.ptp(pixels_of(viewer)[:100], axis=(0, 1)).max() == 0
    user.click(window.results.compare.swap)
    settled(user, viewer)
    assert [picture.name for picture in viewer.study.pictures] == ["crop.jpg", "half.jpg"]


def test_unrelated_images_compare_without_a_difference(user, window, related):
    user.see(related)
    user.click_image("left.jpg")
    place = user.canvas().card(user.node("coffee.jpg")).center().toPoint()
    user.qtbot.mouseClick(user.canvas(), LEFT, Qt.KeyboardModifier.ControlModifier, place)
    user.wait_for(lambda: window.results.compare.viewer.sharp)
    assert "not aligned" in window.results.compare.readout.text()
    assert not window.results.compare.modes.actions()[-1].isEnabled()


@pytest.mark.parametrize("turn", [Image.Image.copy, ImageOps.mirror])
def test_a_donor_is_laid_over_the_region_that_was_pasted(user, window, tmp_path, turn):
    (folder := tmp_path / "pasted").mkdir()
    donor, composite = photo("astronaut", 400), photo("coffee", 480)
    composite.paste(turn(donor.crop((100, 20, 300, 220)).resize((150, 150))), (40, 60))
    donor.save(folder / "donor.png")
    composite.save(folder / "composite.png")
    analysis = analyze(folder)
    pair = tuple(map([i.name for i in analysis.images].index, ("donor.png", "composite.png")))
    found = Donor(*pair, (100, 20, 200, 200), (40, 60, 150, 150))
    user.see(replace(analysis, comparison=replace(analysis.comparison, maps={}), donors=[found]))
    user.session.compare(pair[::-1])
    user.wait_for(lambda: window.results.compare.viewer.sharp)
    assert "by the pasted region" in window.results.compare.readout.text()
    apart = window.results.compare.viewer.study.pixels.difference(np.eye(3), composite.size)
    assert apart[65:205, 45:185].mean() < 4


def test_a_changed_file_is_named_and_not_shown(user, window, evidence):
    user.analyse(evidence / "cat.jpg", evidence / "half.jpg")
    shutil.copy(evidence / "crop.jpg", evidence / "half.jpg")
    user.press("Compare")
    user.wait_for(lambda: "half.jpg has changed" in window.results.compare.viewer.words)


def test_blur_covers_every_picture(user, window, viewer):
    user.press("Outlines")
    sharp = roughness(viewer), roughness(window.inspector.pair), roughness(window.browser)
    user.press("Blur")
    assert roughness(viewer) < sharp[0] / 2 and roughness(window.inspector.pair) < sharp[1] * 0.7
    assert roughness(window.browser) < sharp[2]
