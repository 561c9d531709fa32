"""The analyst's decisions."""

import pytest
from PySide6.QtWidgets import QMessageBox

from phylo_core import Settings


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
