"""Saving, reopening, recovering, verifying and exporting a case."""

import shutil

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QMessageBox

from phylo_core import EXPORTS, Case, Note, Settings
from phylo_gui.case.records import LogDialog, SourcesDialog, VerifyDialog
from phylo_gui.case.report import ReportDialog


@pytest.fixture
def saved(user, evidence, tmp_path):
    user.analyse(evidence)
    user.save(tmp_path / "viral")
    return tmp_path / "viral.phylo"


def press_when_shown(user, text):
    user.wait_for(lambda: user.button(text))
    user.press(text)
    user.wait()


def test_notes_save_themselves_and_a_recent_case_reopens(user, window, saved, home, monkeypatch):
    assert window.windowTitle() == "viral.phylo – Phylo" and not list(home.rglob("*.phylo"))
    user.click_image("half.jpg")
    user.press("Notes")
    user.qtbot.keyClicks(window.inspector.notes.fields["account"], "@someone")
    user.qtbot.keyClicks(window.inspector.notes.text, "<b>First seen")
    user.click_image("cat.jpg")
    assert window.inspector.notes.text.toPlainText() == ""
    user.menu("New case")
    monkeypatch.delattr("phylo_core.case.case.analyze")
    press_when_shown(user, "viral")
    assert list(user.session.case.notes.values()) == [
        Note(text="<b>First seen", account="@someone")
    ]
    user.click_image("half.jpg")
    assert window.inspector.notes.text.toPlainText() == "<b>First seen"


def test_closing_offers_to_save(user, window, photos, tmp_path):
    user.analyse(photos)
    window.close()
    user.press("Cancel")
    assert window.isVisible()
    window.close()
    user.choose_file("Save…", tmp_path / "late.phylo")
    user.wait_for(lambda: not window.isVisible())
    with Case(tmp_path / "late.phylo") as case:
        assert len(case.result.images) == 4


def test_unsaved_work_is_offered_back_until_it_is_discarded(user, window, photos, home):
    for _ in range(2):
        with Case.new_scratch(home / "Unsaved") as left:
            left.run(photos, Settings(method="paper"))
    window.hide()
    window.show()
    press_when_shown(user, "Recover")
    assert window.windowTitle().endswith("(not saved) – Phylo") and user.parent_of("half.jpg")
    user.menu("New case")
    user.press("Discard")
    press_when_shown(user, "Discard…")
    user.press("Discard")
    user.wait_for(lambda: not list(home.rglob("*.phylo")) and not user.button("Recover"))


def test_a_stopped_run_resumes_after_reopening(user, window, photos, held, tmp_path):
    user.drop(photos)
    user.wait_for(lambda: window.notice.meter.bar.value())
    user.choose_file("Save case", tmp_path / "long.phylo")
    user.wait_for(lambda: not user.session.saver.busy)
    user.menu("New case")
    held.set()
    user.analyse(tmp_path / "long.phylo")
    assert window.notice.title.text() == "The analysis was stopped"
    press_when_shown(user, "Resume")
    assert user.parent_of("half.jpg") == "cat.jpg"


def test_the_last_result_outlasts_a_stopped_run(user, window, saved, family_folder, held):
    user.drop(family_folder / "astronaut.jpg")
    user.wait_for(lambda: window.notice.meter.bar.value())
    user.press("Cancel")
    user.press("Last result")
    assert user.parent_of("half.jpg") and "did not finish" in window.results.banner.words.text()
    held.set()
    user.press("Resume")
    user.wait()
    assert "astronaut.jpg" in user.listed() and not window.results.banner.isVisible()


def test_adding_and_removing_a_source(user, window, saved, family_folder):
    user.analyse(family_folder / "astronaut.jpg")
    assert "astronaut.jpg" in user.listed()
    user.menu("Folders and files")
    listing = user.dialog(SourcesDialog).list
    listing.setCurrentIndex(listing.model().index(1))
    press_when_shown(user, "Remove from the case")
    assert window.tally.text().startswith("6 files")


def test_moved_evidence_is_found_again(user, window, saved, evidence, tmp_path):
    user.menu("New case")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    evidence.rename(elsewhere / "moved")
    user.menu("Open case")
    user.name_file(saved)
    user.wait()
    assert window.results.banner.words.text() == "5 files of this case cannot be found."
    user.choose_file("Find moved evidence…", elsewhere)
    user.wait()
    assert not window.results.banner.isVisible()
    assert user.session.paths == [elsewhere / "moved"]


def test_verifying_names_a_changed_file_and_is_logged(user, saved, evidence):
    user.menu("Verify evidence")
    page = user.dialog(VerifyDialog).page
    press_when_shown(user, "Recompute the forests")
    user.wait_for(lambda: "the forests are the same" in page.toPlainText())
    user.press("Close")
    shutil.copy(evidence / "cat.jpg", evidence / "half.jpg")
    user.menu("Verify evidence")
    user.wait_for(lambda: f"Changed: {evidence / 'half.jpg'}" in page.toPlainText())
    user.press("Close")
    user.menu("Log")
    log = user.dialog(LogDialog).page.toPlainText()
    assert log.index("Verified") < log.index("Run finished")


def test_a_file_that_is_not_a_case_gets_a_message(user, window, tmp_path):
    (path := tmp_path / "notes.phylo").write_text("Not a case")
    user.analyse(path)
    assert "is not a Phylo case" in user.dialog(QMessageBox).text()
    assert window.welcome.isVisible() and path.read_text() == "Not a case"


def test_the_report_takes_details_and_leaves_out_pixels_and_paths(user, saved, tmp_path):
    user.press("Report")
    user.qtbot.keyClicks(user.dialog(ReportDialog).fields["examiner"], "A. Examiner")
    user.press("Pictures")
    user.press("File names and paths")
    user.export(tmp_path / "bare.pdf")
    pages = PdfReader(tmp_path / "bare.pdf").pages
    text = "".join(page.extract_text() for page in pages)
    assert "A. Examiner" in text and "half.jpg" not in text
    assert not any(page.images for page in pages)
    user.press("Report")
    assert user.dialog(ReportDialog).fields["examiner"].text() == "A. Examiner"


def test_every_other_export(user, saved, tmp_path):
    for kind in EXPORTS.keys() - {"pdf"}:
        user.export(tmp_path / kind, kind)
        assert (tmp_path / kind).with_suffix(EXPORTS[kind].suffix).stat().st_size
