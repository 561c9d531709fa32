"""The dialog for the report and the other exports: the case's details, and what to include."""

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLayout, QWidget

from phylo_core import EXPORTS, Contents, Details
from phylo_core.report.exports import PICTURED
from phylo_gui.widgets.forms import buttons, line, lines
from phylo_gui.widgets.parts import STRETCH, check_box, column, frame, label, row

FIELDS = {
    "title": "&Title",
    "reference": "&Reference",
    "examiner": "&Examiner",
    "organisation": "&Organisation",
}
SECTIONS = {
    "links": "Each link, with its changes",
    "algorithms": "The algorithms' disagreements",
    "notes": "Notes and sources",
    "log": "The log",
    "signature": "A signature block",
}
OMISSIONS = {
    "pixels": ("Pictures", "No pixel of the evidence is put in the file"),
    "paths": ("File names and paths", "Each file is called by the start of its SHA-256"),
}


class ReportDialog(QDialog):
    """For the PDF, or else for a choice among the other exports."""

    def __init__(self, window: QWidget, details: Details, contents: Contents, *, pdf: bool) -> None:
        super().__init__(window)
        self.setWindowTitle("Report" if pdf else "Export")
        self.format = QComboBox(minimumContentsLength=30)
        self.format.setAccessibleName("Format")
        for key, export in EXPORTS.items():
            if (key == "pdf") == pdf:
                self.format.addItem(export.title, key)
        self.fields = {key: line(getattr(details, key)) for key in FIELDS}
        self.description = lines(details.description, "What was asked, and by whom")
        self.included = {k: check_box(t, getattr(contents, k)) for k, t in SECTIONS.items()}
        self.omitted = {
            key: check_box(text, not getattr(contents, key), tip)
            for key, (text, tip) in OMISSIONS.items()
        }
        self.buttons = buttons(self, "Save PDF…" if pdf else "Save…")
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        for key, name in FIELDS.items():
            form.addRow(name, self.fields[key])
        form.addRow("&Description", self.description)
        self.description.setFixedSize(300, 84)
        case = frame("", column(label("Case", bold=True), form, STRETCH, spacing=10))
        sections = frame(
            "", column(label("Include", bold=True), *self.included.values(), spacing=8)
        )
        formats = frame("", column(label("Format", bold=True), self.format, spacing=8))
        omissions = column(label("Leave out", bold=True), *self.omitted.values(), spacing=8)
        body = row(case, column(formats, sections, omissions, STRETCH, spacing=16), spacing=28)
        self.setLayout(layout := column(body, self.buttons, margins=(20, 18), spacing=16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for unused in [formats] if pdf else [case, sections]:
            unused.hide()
        self.format.currentIndexChanged.connect(self._offer)
        self._offer()

    @property
    def kind(self) -> str:
        return str(self.format.currentData())

    def details(self) -> Details:
        texts = {key: field.text().strip() for key, field in self.fields.items()}
        return Details(**texts, description=self.description.toPlainText().strip())

    def contents(self) -> Contents:
        included = {key: box.isChecked() for key, box in self.included.items()}
        return Contents(**included, **{key: not b.isChecked() for key, b in self.omitted.items()})

    def _offer(self) -> None:
        self.omitted["pixels"].setEnabled(self.kind in PICTURED)
