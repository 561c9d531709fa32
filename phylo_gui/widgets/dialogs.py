"""The small dialogs. None runs an event loop of its own."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QPoint, QStandardPaths, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFileDialog, QMenu, QMessageBox, QWidget

from phylo_gui.widgets.parts import fill_menu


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
    box = message(parent, title, f"{title}\n\n{words}")
    box.setIcon(QMessageBox.Icon.Question)
    box.setStandardButtons(QMessageBox.StandardButton.Cancel)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in answers]
    box.setDefaultButton(buttons[0])
    acts = dict(zip(buttons, answers.values(), strict=True))
    box.finished.connect(lambda: [act() for key, act in acts.items() if key is box.clickedButton()])
    pop_up(box)


def warn(parent: QWidget, title: str, words: str) -> None:
    pop_up(message(parent, title, f"{title}.\n\n{words}"))


def message(parent: QWidget, title: str, words: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(words)
    return box
