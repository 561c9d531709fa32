"""Dialogs that show what the case holds: its sources, its log, and the state of its evidence."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QWidget

from phylo_core import Verification
from phylo_core.case.records import Entry as LogEntry
from phylo_core.images.files import File, printable
from phylo_core.report import sentences
from phylo_gui.state.session import Session
from phylo_gui.widgets.forms import arrange
from phylo_gui.widgets.listing import Entry, Listing
from phylo_gui.widgets.page import Page, Section, Text
from phylo_gui.widgets.parts import button, push_button
from phylo_gui.widgets.progress import Strip

FAULTS_SHOWN = 300


class LogDialog(QDialog):
    def __init__(self, window: QWidget, log: list[LogEntry]) -> None:
        super().__init__(window)
        self.page = Page()
        arrange(self, "Log", self.page)
        lines = [
            [
                Text(f"{entry.time:%Y-%m-%d %H:%M:%S} ", "muted", monospace=True),
                Text(printable(entry.action), bold=True),
                Text(f"  {printable(entry.detail)}"),
            ]
            for entry in reversed(log)
        ]
        self.page.write([Section("Newest first, with times in UTC", lines)])


class SourcesDialog(QDialog):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session, self.list = session, Listing("Folders and files", None)
        self.remove = button("Remove from the case")
        self.remove.setEnabled(False)
        self.remove.setToolTip("No file is touched. A case keeps at least one")
        arrange(self, "Folders and files of the case", self.list, self.remove)
        files = (File(path, path.name) for path in session.paths)
        self.list.content.fill([Entry(file, (printable(str(file.path)),)) for file in files])
        self.list.chosen.connect(lambda: self.remove.setEnabled(len(session.paths) > 1))
        self.remove.clicked.connect(self._remove)

    def _remove(self) -> None:
        if entry := self.list.entry:
            self._session.remove(entry.file.path)
            self.accept()


class VerifyDialog(QDialog):
    """It is kept between uses, along with its runner."""

    def __init__(self, window: QWidget, session: Session, relocate: QAction) -> None:
        super().__init__(window)
        self._session, self.runner, self.page = session, session.new_runner(), Page()
        self.recompute = button("Recompute the forests")
        self.recompute.setToolTip("Analyse afresh, with nothing saved, and compare the answers")
        self.relocate = push_button(relocate)
        self._strip = Strip(self.runner, "Checking…", self.reject)
        self._strip.meter.cancel.hide()
        arrange(self, "Verify evidence", self.page, self._strip, self.recompute, self.relocate)
        self.recompute.clicked.connect(lambda: self.start(recompute=True))
        self.relocate.clicked.connect(self.reject)
        self.finished.connect(self.runner.cancel)
        self.runner.finished.connect(self._report)
        self.runner.failed.connect(self._fail)

    def start(self, *, recompute: bool) -> None:
        doing = "Analysing the files afresh." if recompute else "Reading every file again."
        self._present(Section("Checking…", [Text(doing, "muted")]))
        self._strip.show()
        self.runner.start(partial(self._session.docket.verify, recompute=recompute))

    def _report(self, found: Verification) -> None:
        first, *rest = sentences.verification(found)
        if len(rest) > FAULTS_SHOWN:
            rest[FAULTS_SHOWN:] = [
                f"And {len(rest) - FAULTS_SHOWN:,} more; the log names them all."
            ]
        lines = [Text(first), *(Text(words, "ink" if found.ok else "alarm") for words in rest)]
        self._present(Section("All is in order" if found.ok else "Something has changed", lines))
        self.recompute.setVisible(found.ok and found.differing is None)
        self.relocate.setVisible(bool(found.missing or found.changed))

    def _fail(self, problem: str) -> None:
        self._present(Section("The check could not be done", [Text(problem, "alarm")]))

    def _present(self, section: Section) -> None:
        self.page.write([section])
        for tool in (self._strip, self.recompute, self.relocate):
            tool.hide()
