"""Too little, missing, unreadable or oddly named input."""

import os
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel


def test_a_missing_path_is_named_and_then_forgotten(user, window, photos, tmp_path):
    user.analyse(tmp_path / "gone")
    assert window.notice.words.text() == f"No such file or folder: {tmp_path / 'gone'}"
    user.analyse(photos / "cat.jpg")
    assert window.tally.text() == "1 file found: 1 analysed, 0 identical, 0 skipped"


def test_an_empty_folder(user, window, tmp_path):
    (tmp_path / "nothing").mkdir()
    user.analyse(tmp_path / "nothing")
    assert window.notice.title.text() == "No files were found"
    assert not window.commands.report.isEnabled()


def test_only_unreadable_files(user, window, photos):
    user.analyse(photos / "empty.jpg")
    skipped = window.browser.skipped
    assert window.notice.title.text() == "No image could be read"
    assert skipped.isVisible() and user.listed(skipped) == ["empty.jpg"]
    assert skipped.content.rows[0].lines == ("The file is empty",)


@pytest.mark.parametrize("files", [["cat.jpg"], ["cat.jpg", "half.jpg"], ["cat.jpg", "coffee.jpg"]])
def test_one_or_two_images_show_in_every_view(user, window, photos, files):
    user.analyse(*(photos / name for name in files))
    assert ("It takes two" in user.inspector) == (len(files) == 1)
    for view in ("Forest", "All forests"):
        user.press(view)
        user.click_image(files[-1])
        assert user.selected == files[-1]
    user.press("Matrix")
    user.wait_for(lambda: window.results.matrix.plot)
    assert not window.grab().isNull()


@pytest.mark.parametrize("name", ["<b>x<img src=y> &amp;.jpg", "صورة  写真.jpg"])
def test_names_stay_plain_text(user, window, photos, tmp_path, name):
    user.analyse(shutil.copy(photos / "cat.jpg", tmp_path / name))
    user.click_image(name)
    user.press("File")
    assert name in window.inspector.file.toPlainText() and name in user.listed()
    tip = window.browser.images.model().index(1).data(Qt.ItemDataRole.ToolTipRole)
    assert name in QTextDocumentFragment.fromHtml(tip).toPlainText()
    labels = [label for label in window.findChildren(QLabel) if label.text() and not label.buddy()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_folders_are_shown_only_to_tell_equal_names_apart(user, photos, tmp_path):
    for folder, source, name in (("a", "cat", "x"), ("b", "half", "x"), ("b", "crop", "y")):
        (target := tmp_path / "set" / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(photos / f"{source}.jpg", target / f"{name}.jpg")
    user.analyse(tmp_path / "set")
    assert sorted(user.session.outlook.names) == ["a/x.jpg", "b/x.jpg", "y.jpg"]


def test_an_undecodable_name_is_escaped(user, photos, tmp_path):
    (folder := tmp_path / "odd").mkdir()
    shutil.copy(photos / "cat.jpg", folder / os.fsdecode(b"caf\xe9.jpg"))
    user.analyse(folder)
    assert "caf\\xe9.jpg" in user.listed()


def test_an_unexpected_error_becomes_a_message(user, window, photos, monkeypatch):
    monkeypatch.setattr("phylo_core.case.case.analyze", lambda *_: 1 / 0)
    user.analyse(photos)
    assert "ZeroDivisionError" in window.notice.words.text()
