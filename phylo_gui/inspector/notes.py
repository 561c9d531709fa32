"""The analyst's note on an image, and where it was seen. It is saved as it is typed."""

from PySide6.QtWidgets import QFormLayout, QWidget

from phylo_core import Note
from phylo_gui.state.session import Session
from phylo_gui.widgets.forms import line, lines
from phylo_gui.widgets.parts import column

SOURCE = {
    "url": ("&URL", "Where it was found"),
    "account": ("Acc&ount", "Who posted it"),
    "seen": ("Se&en", "When, with the time zone"),
}


class Notes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._sha256 = session, ""
        self.fields = {key: line(hint=hint) for key, (_, hint) in SOURCE.items()}
        self.text = lines(hint="Your notes. The report marks them as yours.")
        self.text.setAccessibleName("Note")
        self.text.setMinimumHeight(40)
        form = QFormLayout(horizontalSpacing=10, verticalSpacing=6)
        for key, field in self.fields.items():
            form.addRow(SOURCE[key][0], field)
            field.textEdited.connect(self._save)
        self.text.textChanged.connect(self._save)
        self.setLayout(column(form, self.text, margins=(12, 10), spacing=8))

    def present(self, sha256: str) -> None:
        if sha256 != self._sha256:
            note, self._sha256 = self._session.case.notes.get(sha256, Note()), ""
            for key, field in self.fields.items():
                field.setText(getattr(note, key))
            self.text.setPlainText(note.text)
            self._sha256 = sha256

    def _save(self) -> None:
        if self._sha256:
            source = {key: field.text() for key, field in self.fields.items()}
            self._session.set_note(self._sha256, Note(text=self.text.toPlainText(), **source))
