"""Saving the result as PDF or JSON, with its progress in the status bar."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from phylo_core import Analysis, Work, export_pdf, to_json
from phylo_core.images.files import printable
from phylo_core.report import data, output
from phylo_gui.dialogs import pop_up
from phylo_gui.progress import Meter
from phylo_gui.session import Session
from phylo_gui.widgets import row


@dataclass(frozen=True)
class Format:
    name: str
    file_name: str
    write: Callable[[Analysis, Path, Work], None]


def _write_json(analysis: Analysis, target: Path, _work: Work) -> None:
    output.write(target, data.encode(to_json(analysis)), analysis.evidence)


PDF = Format("PDF report", "phylo-report.pdf", export_pdf)
JSON = Format("JSON data", "phylo-result.json", _write_json)


class Exporter(QWidget):
    """Visible only while an export runs."""

    announced = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self.session, self.runner = session, session.new_runner()
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        self._folder = Path(documents) if Path(documents).is_dir() else Path.home()
        meter = Meter(self.runner, "Exporting…")
        meter.bar.setFixedWidth(160)
        meter.cancel.clicked.connect(self.runner.cancel)
        self.setLayout(row(meter.stage, meter.bar, meter.time_left, meter.cancel))
        self.runner.busy_changed.connect(self._show_while_busy)
        self.runner.finished.connect(self._announce)

    def ask(self, kind: Format) -> None:
        if not (analysis := self.session.analysis):
            return
        suffix = Path(kind.file_name).suffix
        title, pattern = f"Export {kind.name}", f"{kind.name} (*{suffix})"
        dialog = QFileDialog(self.window(), title, str(self._folder), pattern)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(kind.file_name)
        dialog.fileSelected.connect(lambda name: self._start(kind, analysis, Path(name)))
        pop_up(dialog)

    def _start(self, kind: Format, analysis: Analysis, target: Path) -> None:
        def job(work: Work) -> Path:
            kind.write(analysis, target, work)
            return target

        self._folder = target.parent
        self.runner.start(job)

    def _show_while_busy(self) -> None:
        self.setVisible(self.runner.busy)
        self.announced.emit("")

    def _announce(self, target: Path) -> None:
        self.announced.emit(f"Saved {printable(str(target))}")
