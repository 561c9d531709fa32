"""What a forest alone cannot say, in the canvas, the browser and the inspector."""

from dataclasses import replace

import pytest

from gui.user import pixels_of, shows
from phylo_core.report.pdf_facts import facts
from phylo_gui.forest import drawing
from phylo_gui.widgets.outlines import Mark


@pytest.fixture(autouse=True)
def shown(user, related):
    user.see(related)


def test_a_family_without_its_source_hangs_from_a_placeholder(user, window):
    ((_, roots),) = user.canvas().scene.places.ghosts
    assert set(roots) == {user.node("left.jpg"), user.node("right.jpg")}
    user.click_image("left.jpg")
    assert "Missing ancestor" in user.inspector and "Shares a region" in user.inspector
    assert shows(user.canvas(), Mark.SHARED) and shows(window.inspector.pair, Mark.SHARED)


def test_a_lossless_mirror_has_no_arrow(user, window):
    pair = [user.canvas().scene.links[user.node(name)] for name in ("rocket.png", "mirror.png")]
    assert sorted(link.undirected for link in pair) == [False, True]
    assert window.results.legend.entries["Direction unknown"].isVisible()
    user.click_image("mirror.png")
    assert "do not show which came first" in user.inspector
    user.session.select(next(link.node for link in pair if not link.undirected))
    assert "Either of the two may have come first" in user.inspector
    assert "descends" not in user.inspector


def test_local_edits_and_identical_files_are_named(user, disputed):
    user.see(disputed)
    assert "half.jpg differs from cat.jpg in 1 region." in user.inspector
    user.session.select(next(node for node, copies in enumerate(disputed.copies) if copies))
    assert "The same file" in user.inspector


@pytest.mark.parametrize(
    ("name", "words"), [("mirror.png", "which came first"), ("left.jpg", "share a region")]
)
def test_the_comparison_names_the_relation_of_its_pair(user, window, name, words):
    user.click_image(name)
    user.press("Compare")
    assert words in window.results.compare.readout.text()


def test_look_alikes_and_plain_images_are_labelled(user):
    scene = user.canvas().scene
    frames = {caption: frame for frame, caption in scene.places.captions}
    for name in ("cat.jpg", "rocket.png"):
        assert frames["Same scene, different shots"].contains(scene.cards[user.node(name)])
    assert frames["Too plain to compare"].contains(scene.cards[user.node("flat.png")])
    assert user.listed()[-2:] == ["Too plain to compare · 1 image", "flat.png"]


def test_the_browser_and_the_report_number_families_alike(user, related):
    """A single look-alike is no family, and a donor keeps its place."""
    user.see(planted := replace(related, shots=[(user.node("cat.jpg"), user.node("left.jpg"))]))
    titles = [section["title"].replace(":", " ·") for section in facts(planted)["sections"]]
    assert [row for row in user.listed() if " · " in row] == titles
    assert sum(title.startswith("Family") for title in titles) == 3


@pytest.mark.parametrize("name", ["cat.jpg", "early.jpg"])
def test_a_paste_is_outlined_in_both(user, window, name):
    user.click_image(name)
    assert "A region of cat.jpg appears to be pasted into early.jpg." in user.inspector
    assert shows(window.inspector.pair, Mark.PASTED) and shows(user.canvas(), Mark.PASTED)


def test_a_forged_date_is_flagged_and_the_metadata_shown(user, window):
    assert "Date contradicts the forest" in user.inspector
    user.qtbot.keyClicks(window.browser.filter, "date")
    assert user.listed()[1:] == ["early.jpg"]
    user.click_image("early.jpg")
    assert "claims 2011-01-01" in user.inspector
    user.press("File")
    user.wait_for(lambda: "Make\n<b>Acme" in window.inspector.file.toPlainText())
    assert "Table for Y\n 10   7" in window.inspector.file.toPlainText()


def test_the_browser_sorts_within_a_family(user, window):
    descent, by_name, *_ = window.browser.orders.actions()
    for order, names in (
        (by_name, ["left.jpg", "right.jpg"]),
        (descent, ["coffee.jpg", "early.jpg"]),
    ):
        order.trigger()
        assert [name for name in user.listed() if name in names] == names


def test_a_family_keeps_its_heading_in_sight(user, window):
    window.resize(1366, 500)
    listing = window.browser.images
    user.click_image("flat.png")
    assert listing.rowAt(0) > 0
    user.click_image(user.listed()[1])
    assert listing.rowAt(0) == 0


def test_a_crowded_view_still_shows_every_picture(user, monkeypatch):
    monkeypatch.setattr(drawing, "CROWDED_FROM", 2)
    user.window.results.view.zoom(0.4)
    middle = user.canvas().card(user.node("coffee.jpg")).center().toPoint()
    red, _, blue = pixels_of(user.canvas())[middle.y(), middle.x()]
    assert red > blue + 40


def test_a_tiny_region_has_an_outline_that_can_be_seen(user, window, related):
    user.see(replace(related, donors=[replace(related.donors[0], source_box=(40, 40, 2, 2))]))
    user.click_image("cat.jpg")
    assert shows(window.inspector.pair, Mark.PASTED)
