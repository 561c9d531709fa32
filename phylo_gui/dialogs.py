"""The small dialogs. None runs an event loop of its own."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QPoint, QStandardPaths, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMenu, QMessageBox, QWidget

from phylo_core.report.pdf_facts import WEAK
from phylo_core.version import VERSION
from phylo_gui import theme
from phylo_gui.page import Page, Section, fact
from phylo_gui.widgets import column, fill_menu, row

TERMS = {
    "Root": "The earliest version in this set. It need not be the original.",
    "Parent": "The closest ancestor present. Versions in between may be missing.",
    "Confidence": "The probability that a parent, or being a root, is right. It is the figure on "
    "each thumbnail. The published method gives none.",
    "Agreement": "The share of the algorithms' votes. They read the same costs, so they can all "
    "be wrong together.",
    "Weak": f"Confidence, or else agreement, is under {WEAK:.0%}. The line is thin and faint.",
    "Disputed": "The algorithms chose different parents. The line is orange and dashed.",
    "No arrow": "The two are related, but the pixels do not show which came first.",
    "Missing ancestor": "The images under it are copies of one photograph whose source is absent.",
    "Pasted in": "A purple line leads from the image that an outlined region was taken from.",
    "Shared region": "A dotted blue line joins two images that overlap in the outlined part.",
    "Yellow outline": "A region that was added to the parent, or altered.",
    "Date!": "The file's metadata claims a date before an ancestor's. Dates are never used.",
    "Analyst": "Your own decision, in green. Phylo's answer stays as a grey line.",
    "×2": "Two files have these very pixels.",
}
CONTROLS = {
    "Click": "Select an image in every view",
    "Right click": "Compare, find copies, or overrule the image's link",
    "Ctrl+click": "Compare an image with the selected one",
    "Drag": "Move the forest; so do Shift and the arrow keys",
    "Wheel": "Zoom; a double click zooms in",
    "Arrow keys": "Go to the parent, a child or a neighbour",
    "Esc": "Clear the selection",
}


def pop_up(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def choose_paths(
    parent: QWidget, title: str, take: Callable[[list[Path]], None], *, folder: bool
) -> None:
    """Files are read by their content, so the dialog has no filter by extension."""
    dialog, modes = QFileDialog(parent.window(), title), QFileDialog.FileMode
    dialog.setFileMode(modes.Directory if folder else modes.ExistingFiles)
    dialog.filesSelected.connect(lambda chosen: take([Path(name) for name in chosen]))
    pop_up(dialog)


def choose_file(
    parent: QWidget, title: str, kind: str, suffix: str, take: Callable[[Path], None]
) -> None:
    dialog = QFileDialog(parent.window(), title, "", f"{kind} (*{suffix});;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: take(Path(name)))
    pop_up(dialog)


def choose_target(
    parent: QWidget, title: str, name: str, take: Callable[[Path], None], *, replaces: bool = True
) -> None:
    """It starts where the last file was saved, and so not among the evidence."""
    window, suffix = parent.window(), Path(name).suffix
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    first = documents if Path(documents).is_dir() else str(Path.home())
    dialog = QFileDialog(window, title, window.property("saved in") or first, f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda file: window.setProperty("saved in", str(Path(file).parent)))
    dialog.fileSelected.connect(lambda file: take(Path(file)))
    pop_up(dialog)


def show_menu(parent: QWidget, position: QPoint, *sections: list[QAction]) -> None:
    menu = fill_menu(QMenu(parent), sections)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(position)


def ask(
    parent: QWidget, title: str, words: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """The first answer is the default, and Cancel is always offered."""
    box = _message(parent, title, f"{title}\n\n{words}")
    box.setIcon(QMessageBox.Icon.Question)
    box.setStandardButtons(QMessageBox.StandardButton.Cancel)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in answers]
    box.setDefaultButton(buttons[0])
    acts = dict(zip(buttons, answers.values(), strict=True))
    box.finished.connect(lambda: [act() for key, act in acts.items() if key is box.clickedButton()])
    pop_up(box)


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
    dialog.resize(620, 520)
    pop_up(dialog)


def _message(parent: QWidget, title: str, words: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(words)
    return box
