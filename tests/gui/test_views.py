"""The views of one result, and the selection that they share."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QDialog

from gui.user import shows
from phylo_gui.matrix import heat
from phylo_gui.widgets import theme
from phylo_gui.widgets.outlines import Mark


@pytest.fixture(autouse=True)
def shown(user, disputed):
    user.see(disputed)


def test_every_view_shares_the_selection(user, window):
    browser = window.browser.images
    user.click_image("crop.jpg")
    assert browser.currentIndex().data() == "crop.jpg"
    assert window.results.disputes.list.currentItem().text().startswith("crop.jpg")

    index = browser.model().index(user.listed().index("half.jpg"))
    user.click(browser.viewport(), browser.visualRect(index).center())
    assert user.selected == "half.jpg"

    user.press("Matrix")
    user.wait_for(lambda: window.results.matrix.plot)
    user.qtbot.wait(20)
    plot = window.results.matrix.plot
    user.click(
        plot.widget.viewport(), plot.cell(user.node("cat.jpg"), user.node("crop.jpg")).toPoint()
    )
    assert browser.currentIndex().data() == window.inspector.pair.pictures[1].name == "crop.jpg"
    assert [choice.currentText() for choice in window.results.view.choices] == [
        "cat.jpg",
        "crop.jpg",
    ]


def test_the_matrix_is_ordered_by_tree_and_leaves_ruled_out_pairs_blank(user, window):
    user.press("Matrix")
    user.wait_for(lambda: window.results.matrix.plot)
    plot, readout = window.results.matrix.plot, window.results.matrix.readout
    cat, half, crop = map(user.node, ["cat.jpg", "half.jpg", "crop.jpg"])
    assert plot.heat.order[:3] == [cat, half, crop]
    assert sorted(plot.heat.cells.tolist()) == [[0, 1], [0, 2], [1, 2]]
    user.qtbot.wait(20)
    picture = plot.widget.grab().toImage()
    measured, ruled_out = (
        picture.pixelColor(plot.cell(*pair).toPoint()) for pair in ((cat, crop), (crop, cat))
    )
    assert measured.saturation() > 150 > ruled_out.saturation()
    plot.hovered.emit((crop, cat))
    assert readout.text() == "crop.jpg → cat.jpg: ruled out without a full comparison"


def test_arrow_keys_walk_the_tree(user):
    user.click_image("cat.jpg")
    for key, name in (("Down", "half.jpg"), ("Down", "crop.jpg"), ("Up", "half.jpg")):
        user.qtbot.keyClick(user.canvas(), Qt.Key[f"Key_{key}"])
        assert user.selected == name
    user.qtbot.keyClick(user.canvas(), Qt.Key.Key_Escape)
    assert user.session.selected is None


def test_disputes_are_stepped_through_and_explained(user):
    visited = []
    for _ in range(3):
        user.press("Next disagreement")
        visited.append(user.selected)
    assert visited[0] == visited[2] and set(visited) == {"half.jpg", "crop.jpg"}
    user.click_image("crop.jpg")
    assert "AOK chose cat.jpg (25% of the votes)." in user.inspector


def test_confidence_runners_up_and_added_regions(user, window):
    user.click_image("crop.jpg")
    assert user.canvas().scene.links[user.node("crop.jpg")].weak
    for words in (
        "Weak support",
        "61% that half.jpg is the parent",
        "Runner-up parents\ncat.jpg  37%\nAn earlier ancestor; the parent lies in between",
    ):
        assert words in user.inspector
    assert shows(window.inspector.pair, Mark.ADDED) and shows(user.canvas(), Mark.ADDED)


def test_the_path_from_the_root_leads_to_each_ancestor(user):
    user.click_image("crop.jpg")
    path = user.inspector.partition("Path from the root")[2]
    assert path.index("cat.jpg") < path.index("half.jpg") < path.index("This image")
    user.follow("half.jpg")
    assert user.selected == "half.jpg"


def test_a_right_click_selects_and_offers_what_can_be_done(user):
    place = user.canvas().card(user.node("cat.jpg")).center().toPoint()
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place)
    QApplication.sendEvent(user.canvas(), click)
    menu = QApplication.activePopupWidget()
    offered = [
        action.iconText() for action in menu.actions() if action.text() and action.isEnabled()
    ]
    menu.close()
    assert offered == ["Compare", "Find copies", "Pin as a root", "Exclude this image"]


def test_identical_copies_share_a_node(user):
    copies = {"coffee.jpg", "coffee copy.jpg"}
    (first,) = copies & {image.name for image in user.session.analysis.images}
    user.click_image(first)
    assert f"Identical copies\n{(copies - {first}).pop()}" in user.inspector


def test_side_by_side_canvases_move_together(user, window, disputed):
    user.press("All forests")
    canvases = window.results.view.canvases
    assert list(canvases) == list(disputed.forests)
    for canvas in canvases.values():
        assert all(map(canvas.shows, range(4)))
        assert not any(a.intersects(b) for a, b in combinations(canvas.scene.cards.values(), 2))

    fitted, aok, fused = canvases["aok"].scale, canvases["aok"], canvases["fusion"]
    user.press("Zoom in")
    assert aok.scale == fused.scale > fitted
    before = fused.card(0).center()
    user.qtbot.mousePress(aok, Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    user.qtbot.mouseMove(aok, QPoint(25, 5))
    user.qtbot.mouseRelease(aok, Qt.MouseButton.LeftButton, pos=QPoint(25, 5))
    assert (fused.card(0).center() - before).toPoint() == QPoint(20, 0)
    user.press("Fit to window")
    assert fused.scale == fitted

    user.click_image("crop.jpg", "aok")
    assert window.inspector.pair.pictures[0].name == "cat.jpg"


def test_the_side_panels_make_way_on_a_small_screen(user, window):
    window.resize(960, 540)
    for shown in (False, True):
        user.press("Hide the side panels")
        assert window.browser.isVisible() == window.inspector.isVisible() == shown
    assert window.size() == QSize(960, 540)


def test_the_list_of_disputes_selects_nothing_by_gaining_the_focus(user, window):
    window.results.disputes.list.setFocus()
    assert user.session.selected is None


def test_dark_appearance(user, window):
    window.commands.appearances.actions()[theme.APPEARANCES.index("Dark")].trigger()
    assert user.canvas().grab().toImage().pixelColor(1, 1).name() == theme.DARK.canvas
    assert theme.DARK.ink in window.inspector.page.toHtml()


def test_help_opens(user, window):
    for action in (window.commands.guide, window.commands.about):
        action.trigger()
        user.dialog(QDialog).reject()


def test_a_large_matrix_is_coarsened_to_its_least_costs(disputed, monkeypatch):
    monkeypatch.setattr(heat, "MOST_CELLS", 2)
    ranks, step = heat.Heat.of(disputed, "fusion").patch(range(4), range(4))
    assert step == 2 and np.array_equal(ranks, [[0, 0.5], [np.nan] * 2], equal_nan=True)
