"""The dialog that asks for the reason of an override."""

from PySide6.QtWidgets import QDialog, QWidget

from phylo_gui.widgets.forms import Button, buttons, line
from phylo_gui.widgets.parts import column, label, paragraph

QUESTIONS = {
    "confirm": ("Confirm", "Set {parent} as the parent of {image}."),
    "reject": ("Reject", "Rule out a direct link between {parent} and {image}."),
    "reverse": ("Reverse", "Make {image} the parent of {parent}."),
    "root": ("Pin as root", "Give {image} no parent in this set."),
    "exclude": ("Exclude", "Leave {image} out of every tree. It stays listed in the case."),
}
WIDTH = 480
CONSEQUENCE = (
    "The forest is built again around your decision. The log and the report mark it as yours, "
    "Phylo's own answer stays visible, and you can undo it."
)


class DecisionDialog(QDialog):
    def __init__(self, window: QWidget, kind: str, image: str, parent: str) -> None:
        super().__init__(window)
        verb, question = QUESTIONS[kind]
        self.setWindowTitle(verb)
        self.reason = line(hint="Such as: the photographer supplied the camera's file")
        self.reason.setAccessibleName("Reason")
        self.buttons = buttons(self, verb)
        parts = (
            paragraph(question.format(image=image, parent=parent), size=14, bold=True),
            paragraph(CONSEQUENCE, "muted", size=12),
            4,
            label("Reason (required)"),
            self.reason,
            6,
            self.buttons,
        )
        self.setLayout(column(*parts, margins=(20, 18), spacing=8))
        self.setFixedSize(WIDTH, self.heightForWidth(WIDTH))
        self.reason.textChanged.connect(self._validate)
        self._validate()

    def _validate(self) -> None:
        self.buttons.button(Button.Ok).setEnabled(bool(self.reason.text().strip()))
