"""The middle of the window while there is no forest: the welcome, progress, or what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from phylo_core.report.text import counted
from phylo_gui import theme
from phylo_gui.actions import Actions
from phylo_gui.progress import Meter
from phylo_gui.session import Phase, Session
from phylo_gui.widgets import STRETCH, Part, column, frame, label, row

WIDTH = 460


class Welcome(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("backdrop")
        logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        logo.setPixmap(theme.icon("phylo").pixmap(84, 84))
        self.sample = QPushButton("Try the sample")
        self.sample.setToolTip("A small set made from bundled photos")
        self.sample.clicked.connect(session.open_sample)
        opens = _button(actions.open_folder, "primary"), _button(actions.open_files)
        self._target = frame(
            "target",
            column(
                *_middle(
                    logo,
                    _centred("Drop a folder of images here", size=24, bold=True),
                    _centred(
                        "Give Phylo copies of a picture, and it works out which was made from "
                        "which, and what changed on the way.",
                        "muted",
                        size=15,
                    ),
                    8,
                    row(STRETCH, *opens, self.sample, STRETCH),
                    8,
                    _centred(
                        "JPEG, PNG, HEIC, WebP, AVIF, TIFF, GIF and more.\n"
                        "Your files are only read, and never leave this computer.",
                        "muted",
                        size=12,
                    ),
                )
            ),
        )
        self.setLayout(column(self._target, margins=(28, 28)))

    def highlight(self, active: bool) -> None:
        self._target.setProperty("active", active)
        self._target.style().polish(self._target)
        self._target.update()


class Notice(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("backdrop")
        self.session = session
        self.title, self.words = _centred(size=20, bold=True), _centred("", "muted", size=14)
        self.meter = meter = Meter(session.analyser, "Looking for files…")
        meter.cancel.clicked.connect(session.cancel)
        status = row(meter.stage, STRETCH, meter.time_left)
        cancel = row(STRETCH, meter.cancel, STRETCH)
        self._working = frame("", column(meter.bar, status, 6, cancel, spacing=10))
        self.again = _button(actions.again, "primary")
        ways_on = self.again, _button(actions.open_folder), _button(actions.afresh)
        self._stopped = frame("", row(STRETCH, *ways_on, STRETCH))
        self.setLayout(column(*_middle(self.title, self.words, 2, self._working, self._stopped)))
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        title, words = _message(self.session)
        self.title.setText(title)
        self.words.setText(words)
        self._working.setVisible(self.session.phase is Phase.WORKING)
        self._stopped.setVisible(self.session.phase is not Phase.WORKING)


def _message(session: Session) -> tuple[str, str]:
    match session.phase:
        case Phase.WORKING:
            what = f" {counted(len(session.files), 'file')}" if session.files else ""
            return f"Analysing{what}", "You can drop in more at any time."
        case Phase.CANCELLED:
            return "The analysis was cancelled", "The files are still in the set."
        case Phase.FAILED:
            return "The analysis could not be done", session.problem
    if session.files:
        return "No image could be read", "The list on the left gives the reason for each file."
    return "No files were found", "The folder is empty. Drop in one that holds images."


def _middle(*parts: Part) -> tuple[Part, ...]:
    block = QWidget()
    block.setFixedWidth(WIDTH)
    block.setLayout(column(*parts, spacing=12))
    return STRETCH, row(STRETCH, block, STRETCH), STRETCH


def _centred(text: str = "", name: str = "", *, size: int, bold: bool = False) -> QLabel:
    made = label(text, name, size=size, bold=bold)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setWordWrap(True)
    return made


def _button(action: QAction, name: str = "") -> QPushButton:
    button = QPushButton(action.text().replace("&", ""))
    button.setToolTip(action.toolTip())
    button.setObjectName(name)
    button.clicked.connect(action.trigger)
    return button
