"""What the window says about the run: its progress, what stopped it, and what is amiss."""

from PySide6.QtWidgets import QFrame, QPushButton

from phylo_core.report.phrases import counted
from phylo_gui.actions import Actions
from phylo_gui.state.session import Phase, Session
from phylo_gui.widgets.parts import (
    STRETCH,
    centred,
    column,
    frame,
    middle,
    paragraph,
    push_button,
    row,
)
from phylo_gui.widgets.progress import Meter

PROVISIONAL = (
    "Provisional: these are the families finished so far. "
    "Decisions and exports wait for the end of the run."
)


class Notice(QFrame):
    """It has the middle of the window while there is no forest."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("backdrop")
        self.session = session
        self.title, self.words = centred(size=20, bold=True), centred("", "muted", size=14)
        self.meter = meter = Meter(session.analyser, "Looking for files…")
        meter.cancel.clicked.connect(session.cancel)
        status = row(meter.stage, STRETCH, meter.time_left)
        cancel = row(STRETCH, meter.cancel, STRETCH)
        self._working = frame("", column(meter.bar, status, 6, cancel, spacing=10))
        self.again, self.last = push_button(actions.again, "primary"), QPushButton("Last result")
        self.last.setToolTip("Show the last run that finished")
        self.last.clicked.connect(session.show_last)
        ways_on = self.again, self.last, push_button(actions.open_folder)
        self._mend = push_button(actions.relocate), push_button(actions.sources)
        ways = row(STRETCH, *ways_on, STRETCH), row(STRETCH, *self._mend, STRETCH)
        self._stopped = frame("", column(*ways, spacing=8))
        self.setLayout(middle(self.title, self.words, 2, self._working, self._stopped))
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session, (title, words) = self.session, _message(self.session)
        self.title.setText(title)
        self.words.setText(words)
        self.again.setText("Resume" if session.phase is Phase.CANCELLED else "Try again")
        self.last.setVisible(bool(session.case.outlook) and session.phase is not Phase.DONE)
        for button in self._mend:
            button.setVisible(bool(session.case.missing))
        self._working.setVisible(session.phase is Phase.WORKING)
        self._stopped.setVisible(session.phase not in (Phase.WORKING, Phase.OPENING))


class Banner(QFrame):
    """It stands over a result that is provisional or out of date, or whose files have moved."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session, self.words = session, paragraph()
        self.relocate = push_button(actions.relocate, "small")
        self.resume = push_button(actions.again, "small", "Resume")
        self.setLayout(layout := row(self.words, self.relocate, self.resume, margins=(12, 6)))
        layout.setStretchFactor(self.words, 1)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session, missing = self._session, self._session.case.missing
        behind = session.case.unfinished or session.paths != session.case.sources
        early = session.provisional
        self.setVisible(bool(early or missing or behind))
        self.relocate.setVisible(bool(missing) and not early)
        self.resume.setVisible(not missing and not early)
        if early:
            self.words.setText(PROVISIONAL)
        elif missing:
            self.words.setText(f"{counted(missing, 'file')} of this case cannot be found.")
        else:
            self.words.setText("This is the last result. A later run did not finish.")


def _message(session: Session) -> tuple[str, str]:
    match session.phase:
        case Phase.OPENING:
            return "Opening the case…", ""
        case Phase.WORKING:
            what = f" {counted(len(session.files), 'file')}" if session.files else ""
            return f"Analysing{what}", "You can drop in more at any time."
        case Phase.CANCELLED:
            return "The analysis was stopped", "What was finished is kept, and is not done again."
        case Phase.FAILED:
            return "The analysis could not be done", session.problem
    if session.files:
        return "No image could be read", "The list on the left gives the reason for each file."
    return "No files were found", "The folder is empty. Drop in one that holds images."
