"""Text fields, and a dialog's buttons."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from phylo_gui.widgets.parts import STRETCH, column, frame, row

Button = QDialogButtonBox.StandardButton


def line(text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setObjectName("field")
    return made


def lines(text: str = "", hint: str = "") -> QPlainTextEdit:
    made = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    made.setObjectName("field")
    made.setPlainText(text)
    return made


def buttons(dialog: QDialog, accept: str = "") -> QDialogButtonBox:
    """Cancel and a named button that accepts, or else Close alone."""
    box = QDialogButtonBox(Button.Cancel | Button.Ok if accept else Button.Close)
    for each in box.buttons():
        each.setIcon(QIcon())
    if accept:
        box.button(Button.Ok).setText(accept)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def arrange(dialog: QDialog, title: str, body: QWidget, *tools: QWidget) -> None:
    """For a dialog that only shows something: the body, above any tools and Close."""
    dialog.setWindowTitle(title)
    bottom = frame("footer", row(*tools, STRETCH, buttons(dialog), margins=(12, 10)))
    dialog.setLayout(column(body, bottom))
    dialog.resize(660, 380)
