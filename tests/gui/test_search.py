"""The search panel, and a copyright investigator's whole job."""

import csv

import numpy as np
import pytest
from PIL import Image, ImageOps
from pypdf import PdfReader
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.user import LEFT, shows
from phylo_core import Settings
from phylo_gui.widgets.outlines import Mark
from planted import photo

COPIES = {"small.jpg", "crop.jpg", "grey.jpg"}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """A client's works, and a web that holds copies of two, and another shot of one."""
    works, web = map(tmp_path_factory.mktemp, ("works", "web"))
    for name in ("astronaut", "cat", "rocket"):
        photo(name, 480).save(works / f"{name}.jpg", quality=93)
    with Image.open(works / "astronaut.jpg") as master:
        ImageOps.scale(master, 0.5).save(web / "small.jpg", quality=80)
        master.crop((30, 0, 450, 400)).save(web / "crop.jpg", quality=75)
        ImageOps.mirror(master).convert("L").save(web / "grey.jpg", quality=70)
        down, across = np.mgrid[:480, :480] / 45
        relit = np.asarray(master) * (0.75 + 0.25 * np.sin(down) * np.cos(across))[..., None]
        Image.fromarray(relit.astype(np.uint8)[:, 150:]).save(web / "another shot.jpg", quality=90)
    with Image.open(works / "cat.jpg") as cat:
        cat.crop((0, 0, 250, 319)).save(web / "cat left.jpg", quality=85)
    photo("coffee", 480).save(web / "coffee.jpg")
    (web / "empty.jpg").touch()
    return works, web


@pytest.fixture
def panel(user, window, folders):
    user.press("Search")
    user.choose_file("Add folder…", folders[1])
    user.wait_for(lambda: window.search.folders)
    return window.finder


def finish(user):
    search, panel = user.window.search, user.window.finder
    user.wait_for(lambda: search.inquiries and len(search.answers) == len(search.inquiries))
    user.wait_for(lambda: user.window.commands.hits_csv.isEnabled())
    return [name for name in user.listed(panel.hits) if name.endswith(".jpg")]


def copies(user):
    finish(user)
    return {found.hit.path.name for found in user.window.search.current.found if found.is_copy}


def draw_box(user, left, top, right, bottom):
    plate = user.window.finder.detail.query
    frame = plate.frame(plate.picture)
    start, end = (
        (frame.topLeft() + QPointF(x * frame.width(), y * frame.height())).toPoint()
        for x, y in ((left, top), (right, bottom))
    )
    user.qtbot.mousePress(plate, LEFT, pos=start)
    user.qtbot.mouseRelease(plate, LEFT, pos=end)


def test_the_library_lists_and_forgets_a_folder(user, window, panel, folders):
    assert panel.library.status.text() == "6 indexed, 1 skipped"
    assert user.listed(panel.library.folders)[::2] == [folders[1].name, "empty.jpg"]
    panel.library.folders.mark(0)
    user.menu("Remove folder from library")
    user.wait_for(lambda: not window.search.folders)


def test_hits_are_outlined_sorted_and_kept_apart_from_look_alikes(user, window, panel, folders):
    arrivals = []
    window.search.changed.connect(
        lambda: arrivals.extend(len(i.found) for i in window.search.inquiries)
    )
    user.drop(folders[0] / "astronaut.jpg")
    assert set(finish(user)[:3]) == COPIES and {1, 2, 3} <= set(arrivals)
    assert user.listed(panel.hits)[4:] == ["Look-alikes, not copies · 1", "another shot.jpg"]
    assert shows(panel.hits, Mark.SHARED) and shows(panel.detail.query, Mark.SHARED)
    panel.order.setCurrentText("Largest")
    user.wait_for(lambda: user.listed(panel.hits)[1:4] == ["grey.jpg", "crop.jpg", "small.jpg"])
    place = panel.hits.visualRect(panel.hits.model().index(3)).center()
    user.click(panel.hits.viewport(), place)
    assert "Scaled to 50%" in panel.detail.page.toPlainText()


def test_a_pasted_picture_is_kept_once_it_goes_to_the_forest(user, panel, folders, home):
    QApplication.clipboard().setImage(QImage(str(folders[0] / "cat.jpg")))
    user.press("Paste a picture")
    QApplication.clipboard().clear()
    assert copies(user) == {"cat left.jpg"} and not (home / "Pasted").exists()
    user.press("Send to forest")
    user.wait_for(lambda: user.session.analysis)
    assert user.session.paths[0].parent == home / "Pasted"


def test_a_node_is_a_query_that_waits_for_a_library(user, window, folders):
    user.analyse(folders[0] / "astronaut.jpg")
    user.click_image("astronaut.jpg")
    user.press("Find copies")
    user.choose_file("Add folder to library…", folders[1])
    assert copies(user) == COPIES


def test_a_cancelled_search_can_be_started_again(user, window, panel, folders, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("phylo_gui.search.jobs.seek", lambda *given: given[-1].cancel.wait())
        user.drop(folders[0] / "astronaut.jpg")
        user.wait_for(lambda: user.button("Cancel"))
        user.press("Cancel")
    user.wait_for(lambda: panel.title.text() == "The search was stopped")
    user.press("Search again")
    assert copies(user) == COPIES


def test_a_file_that_is_not_a_library_gets_a_message(user, folders):
    user.menu("Open library")
    user.name_file(folders[0] / "cat.jpg")
    assert "The library cannot be opened" in user.dialog(QMessageBox).text()


def test_a_copyright_investigator(user, window, panel, folders, tmp_path):
    user.session.configure(Settings())
    user.drop(folders[0])
    finish(user)
    verdicts = [row.lines[0] for row in panel.queries.content.rows]
    assert verdicts == ["3 copies, 1 look-alike", "1 copy", "No copy found"]
    panel.queries.mark(2)
    assert panel.title.isVisible() and panel.title.text() == "No copy found"

    for kind in ("CSV", "PDF"):
        user.choose_file(kind, tmp_path / "hits")
        user.wait_for(lambda: window.news.text() and window.commands.hits_pdf.isEnabled())
    rows = csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines())
    assert [row["result"] for row in rows].count("copy") == 4
    assert "rocket.jpg" in "".join(p.extract_text() for p in PdfReader(tmp_path / "hits.pdf").pages)

    panel.queries.mark(1)
    draw_box(user, 0.6, 0, 1, 1)
    assert window.search.current.asked.box and copies(user) == set()
    draw_box(user, 0.05, 0.1, 0.5, 0.9)
    assert copies(user) == {"cat left.jpg"}

    panel.queries.mark(0)
    user.press("Send to forest")
    user.wait_for(lambda: user.session.analysis)
    user.wait()
    master = f"{folders[0].name}/astronaut.jpg"
    assert {name for name in user.listed() if name.endswith(".jpg")} == COPIES | {"astronaut.jpg"}
    user.decide("Pin as a root", master, "The client's master")
    assert user.canvas().scene.links[user.node(master)].label == "Pinned root"
    assert user.parent_of(f"{folders[1].name}/small.jpg") == master
