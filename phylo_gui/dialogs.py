"""The small dialogs. None runs an event loop of its own."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from phylo_core.report.pdf_facts import WEAK
from phylo_core.version import VERSION
from phylo_gui import theme
from phylo_gui.page import Page, Section, fact
from phylo_gui.widgets import column, row

TERMS = {
    "Root": "The earliest version in this set. It need not be the original.",
    "Parent": "The closest ancestor present. Versions in between may be missing.",
    "Confidence": "The probability that a parent, or being a root, is right. It is the figure on "
    "each thumbnail. The published method gives none.",
    "Agreement": "The share of the algorithms' votes. They read the same costs, so they can all "
    "be wrong together.",
    "Weak": f"Confidence, or else agreement, is under {WEAK:.0%}. The line is thin and faint.",
    "Disputed": "The algorithms chose different parents. The line is orange and dashed.",
    "×2": "Two files have these very pixels.",
}
CONTROLS = {
    "Click": "Select an image in every view",
    "Drag": "Move the forest; so do Shift and the arrow keys",
    "Wheel": "Zoom; a double click zooms in",
    "Arrow keys": "Go to the parent, a child or a neighbour",
    "Esc": "Clear the selection",
}


def pop_up(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def choose_paths(parent: QWidget, take: Callable[[list[Path]], None], *, folder: bool) -> None:
    """Files are read by their content, so the dialog has no filter by extension."""
    dialog = QFileDialog(parent, "Open a folder of images" if folder else "Open images")
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.Directory if folder else modes.ExistingFiles)
    dialog.filesSelected.connect(lambda chosen: take([Path(name) for name in chosen]))
    pop_up(dialog)


def warn(parent: QWidget, title: str, words: str) -> None:
    pop_up(_message(parent, title, f"{title}.\n\n{words}"))


def show_about(parent: QWidget) -> None:
    words = f"Phylo {VERSION}\n\nWorks out which picture was made from which."
    box = _message(parent, "About Phylo", words)
    box.setIconPixmap(theme.icon("phylo").pixmap(64, 64))
    pop_up(box)


def show_guide(parent: QWidget) -> None:
    dialog, page = QDialog(parent), Page()
    dialog.setWindowTitle("Reading a forest")
    topics = {"What the words mean": TERMS, "Moving around": CONTROLS}
    page.write(Section(title, [fact(*x) for x in lines.items()]) for title, lines in topics.items())
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(page, row(buttons, margins=(12, 6)), margins=(8, 8)))
    dialog.resize(600, 420)
    pop_up(dialog)


def _message(parent: QWidget, title: str, words: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(words)
    return box
