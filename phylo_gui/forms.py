"""Text fields, and a dialog's buttons."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit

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
