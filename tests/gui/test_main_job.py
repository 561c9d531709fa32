"""From a dropped folder to an exported report."""

import hashlib
import json
import shutil

from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from phylo_core import Settings
from phylo_core.images.files import File
from phylo_core.images.reader import Picture
from phylo_gui.state.session import Phase


def test_drop_switch_inspect_and_export(user, window, photos, tmp_path):
    user.session.configure(Settings())
    user.analyse(photos)
    assert window.tally.text() == "6 files found: 4 analysed, 1 identical, 1 skipped"

    user.press("E-AOB")
    assert user.canvas().scene.algorithm == "eaob"
    user.click_image("half.jpg")
    digest = hashlib.sha256((photos / "half.jpg").read_bytes()).hexdigest()
    assert [picture.name for picture in window.inspector.pair.pictures] == ["cat.jpg", "half.jpg"]
    for words in ("Scaled to 50%", "JPEG 95 → 85"):
        assert words in user.inspector
    user.press("File")
    for words in ("220 × 146 px", digest):
        assert words in window.inspector.file.toPlainText()

    user.export(tmp_path / "report")
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    for words in ("half.jpg", "Scaled to 50%", digest, "The file is empty"):
        assert "".join(words.split()) in "".join(text.split())
    assert window.news.text() == f"Saved {tmp_path / 'report.pdf'}"


def test_open_from_the_toolbar_and_export_json(user, photos, tmp_path):
    user.choose_file("Add folder", photos)
    user.wait()
    user.export(tmp_path / "result.json", "json")
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["forests"]["fusion"]["half.jpg"] == "cat.jpg"


def test_a_file_changed_since_the_analysis_stops_the_report(user, photos, tmp_path):
    user.analyse(shutil.copy(photos / "cat.jpg", tmp_path))
    shutil.copy(photos / "half.jpg", tmp_path / "cat.jpg")
    user.export(tmp_path / "report.pdf")
    assert "cat.jpg has changed" in user.dialog(QMessageBox).text()
    assert not (tmp_path / "report.pdf").exists()


def test_files_and_progress_show_while_the_analysis_runs(user, window, photos, held):
    user.drop(photos)
    user.wait_for(lambda: window.notice.meter.stage.text() == "Reading files: 6 of 6")
    assert "cat.jpg" in user.listed()
    assert sum(isinstance(row.file, Picture) for row in window.browser.images.content.rows) == 5
    assert not window.commands.report.isEnabled()


def test_later_drops_add_to_the_set_until_it_is_emptied(user, window, photos):
    user.drop(photos / "cat.jpg")
    user.analyse(photos / "half.jpg", photos / "cat.jpg")
    assert window.tally.text().startswith("2 files found: 2 analysed")
    user.menu("New case")
    user.press("Discard")
    assert window.welcome.isVisible() and not window.browser.isVisible()
    user.analyse(photos / "crop.jpg")
    assert window.tally.text().startswith("1 file found")


def test_a_drop_is_never_taken_as_a_move(user, photos):
    assert user.drop(photos / "cat.jpg").dropAction() == Qt.DropAction.CopyAction


def test_cancel_and_resume(user, window, photos, held):
    user.drop(photos)
    user.wait_for(lambda: user.session.files)
    user.click(window.notice.meter.cancel)
    assert window.notice.title.text() == "The analysis was stopped"
    held.set()
    user.press("Resume")
    user.wait()
    assert window.results.isVisible()


def test_closing_during_a_run_stops_it(user, window, photos, held):
    user.drop(photos)
    user.wait_for(lambda: window.notice.meter.bar.value())
    window.close()
    user.press("Discard")
    assert user.session.phase is Phase.EMPTY and not window.isVisible()


def test_the_sample_gives_way_to_a_drop(user, window, photos, held):
    user.click(window.welcome.sample)
    user.wait_for(lambda: "astronaut.jpg" in user.listed())
    user.drop(photos / "cat.jpg")
    user.wait_for(lambda: user.listed() == ["cat.jpg"])


def test_the_selection_outlasts_adding_an_image_but_not_the_case(user, photos):
    user.analyse(photos / "half.jpg", photos / "crop.jpg")
    user.click_image("half.jpg")
    user.analyse(photos / "cat.jpg")
    assert user.selected == "half.jpg"
    assert user.session.pair == (user.node("cat.jpg"), user.node("half.jpg"))
    user.session.clear()
    user.analyse(photos)
    assert user.session.selected is None


def test_the_count_of_images_fits_its_tab(user, window, photos):
    user.analyse(photos / "half.jpg", photos / "crop.jpg")
    tabs = window.browser.tabBar()
    narrow = tabs.tabRect(0).width()
    user.session.files = {photos / str(n): File(photos / str(n), str(n)) for n in range(300)}
    window.browser.hide()
    user.session.changed.emit()
    window.browser.show()
    assert tabs.tabText(0) == "Images (300)" and tabs.tabRect(0).width() > narrow


def test_a_file_does_not_keep_the_height_of_a_heading(user, window, photos):
    user.analyse(photos)
    listing = window.browser.images
    heading, file = listing.content.rows[:2]
    height = listing.rowHeight(1)
    listing.content.fill([file, heading, *listing.content.rows[2:]])
    assert listing.rowHeight(0) == height > listing.rowHeight(1)
