"""The analyst's decisions."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QMessageBox

from gui.user import pixels_of
from phylo_core import Settings, analyze
from phylo_gui.forest import drawing
from phylo_gui.forest.legend import CHANGES


@pytest.fixture(autouse=True)
def analysed(user, photos):
    user.session.configure(Settings())
    user.analyse(photos)
    assert user.parent_of("crop.jpg") == "half.jpg"


@pytest.mark.parametrize(
    ("entry", "child", "parents"),
    [
        ("Confirm this parent", "crop.jpg", {"half.jpg"}),
        ("Reject this parent", "crop.jpg", {"cat.jpg", None}),
        ("Reverse this link", "half.jpg", {"crop.jpg"}),
        ("Pin as a root", "crop.jpg", {None}),
        ("Exclude this image", "crop.jpg", {None}),
    ],
)
def test_each_decision_shows_its_reason_and_is_undone(user, entry, child, parents):
    user.decide(entry, "crop.jpg", "<i>Posted earlier")
    assert user.parent_of(child) in parents and user.selected == "crop.jpg"
    assert "Reason: <i>Posted earlier" in user.inspector
    assert "Without overrides, Phylo makes crop.jpg a child of half.jpg." in user.inspector
    user.follow("Undo")
    user.wait()
    assert user.parent_of("crop.jpg") == "half.jpg" and "Reason" not in user.inspector


def test_a_reason_is_required(user):
    user.click_image("crop.jpg")
    user.menu("Pin as a root")
    assert not user.button("Pin as root").isEnabled()


def test_a_runner_up_is_made_the_parent_and_the_old_edge_stays_visible(user, window):
    user.click_image("crop.jpg")
    user.follow("Make")
    user.give_reason("The uploader says so")
    assert user.parent_of("crop.jpg") == "cat.jpg"
    assert user.session.outlook.overruled == [(user.node("half.jpg"), user.node("crop.jpg"))]
    assert window.results.legend.entries["Overruled"].isVisible()
    user.menu("Undo last decision")
    user.wait()
    assert not window.results.legend.entries["Overruled"].isVisible()


def test_a_contradiction_is_refused_with_its_cause(user):
    user.decide("Confirm this parent", "crop.jpg")
    user.decide("Exclude this image", "half.jpg")
    assert "by override 1. Undo that first" in user.dialog(QMessageBox).text()
    assert len(user.session.analysis.overrides) == 1


def test_a_decision_conjures_up_no_missing_ancestor(user):
    user.decide("Reject this parent", "crop.jpg")
    if user.parent_of("crop.jpg"):
        user.decide("Reject this parent", "crop.jpg")
    places = user.canvas().scene.places
    assert not places.ghosts and [words for _, words in places.captions] == ["Split by the analyst"]
    assert "Family 1 · 3 images" in user.listed()


def test_a_setting_conjures_up_no_missing_ancestor(user, window, photos):
    trees = len(user.session.analysis.families) + 1
    user.see(analyze(photos, Settings(trees=trees, rounds=5)))
    places = user.canvas().scene.places
    assert not places.ghosts
    assert [words for _, words in places.captions] == ["Split by the settings"]
    assert f"Setting the number of trees to {trees}" in user.inspector
    assert window.results.legend.entries[CHANGES].isVisible()


def test_an_overruled_arrow_passes_behind_labels(user, monkeypatch):
    user.decide("Reject this parent", "crop.jpg")
    canvas = user.canvas()
    card = canvas.card(user.node("crop.jpg"))
    x, y = round(card.center().x()), round(card.top() + 10 * canvas.camera.m11())

    def drawn(height):
        path = QPainterPath(QPointF(x - 200, height))
        path.lineTo(x + 200, height)
        monkeypatch.setattr(drawing, "bridge", lambda *_: path)
        return pixels_of(canvas)[y - 2 : y + 3]

    struck = (drawn(y) != drawn(-50)).any(axis=(0, 2))
    assert struck.any() and not struck[x - 12 : x + 12].any()
