"""The empty window: what to drop, the sample, recent cases, and work that a crash left."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from phylo_core import Case, Work
from phylo_core.images.files import printable
from phylo_gui.actions import Actions
from phylo_gui.state.memory import Memory
from phylo_gui.state.session import Session
from phylo_gui.widgets import dialogs, theme
from phylo_gui.widgets.parts import (
    STRETCH,
    Part,
    button,
    centred,
    column,
    frame,
    label,
    middle,
    push_button,
    row,
    tooltip,
)

TALL_FROM = 560
PURPOSE = (
    "Give Phylo copies of a picture, and it works out which was made from which, "
    "and what changed on the way."
)
PROMISE = (
    "JPEG, PNG, HEIC, WebP, AVIF, TIFF, GIF and more.\n"
    "Your files are only read, and never leave this computer."
)


@dataclass(frozen=True)
class Earlier:
    """The recent cases that are still there, and the newest unsaved work with its time."""

    recent: list[Path]
    unsaved: tuple[Path, datetime] | None

    @classmethod
    def of(cls, recent: list[Path], folder: Path, _work: Work) -> "Earlier":
        left = [(p, datetime.fromtimestamp(p.stat().st_mtime)) for p in Case.abandoned(folder)]
        return cls([path for path in recent if path.exists()], left[0] if left else None)


class Welcome(QFrame):
    def __init__(self, session: Session, actions: Actions, memory: Memory) -> None:
        super().__init__()
        self.setObjectName("backdrop")
        self._session, self._memory, self._runner = session, memory, session.new_runner()
        self._logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._logo.setPixmap(theme.icon("phylo").pixmap(84, 84))
        self.sample = button("Try the sample", tip="A small set made from bundled photos")
        self.sample.clicked.connect(session.open_sample)
        opens = push_button(actions.open_folder, "primary"), push_button(actions.open_case)
        self._cases, self._holder = QWidget(), column()
        block = middle(
            self._logo,
            centred("Drop a folder of images here", size=24, bold=True),
            centred(PURPOSE, "muted", size=15),
            4,
            row(STRETCH, *opens, self.sample, STRETCH),
            self._holder,
            centred(PROMISE, "muted", size=12),
        )
        self._holder.addWidget(self._cases)
        self._target = frame("target", block)
        self.setLayout(column(self._target, margins=(20, 20)))
        self._runner.finished.connect(self._offer)

    def highlight(self, active: bool) -> None:
        self._target.setProperty("active", active)
        self._target.style().polish(self._target)
        self._target.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        self._cases.hide()
        # Behind the closing of the last case, which would otherwise pass for abandoned work.
        closed = self._session.analyser.queue(lambda: None)
        look = partial(Earlier.of, self._memory.recent, self._session.unsaved_folder)
        self._runner.start(lambda work: closed.result() or look(work))

    def _offer(self, earlier: Earlier) -> None:
        tall = self.height() > TALL_FROM
        recent = earlier.recent if tall else earlier.recent[: 1 if earlier.unsaved else 3]
        cards = [self._recovery(*earlier.unsaved)] if earlier.unsaved else []
        cards += [self._recent(recent)] if recent else []
        self._cases.deleteLater()
        self._cases = frame("", column(*cards, margins=(0, 4), spacing=8))
        self._holder.addWidget(self._cases)
        self._logo.setVisible((tall and len(cards) < 2) or not cards)

    def _recovery(self, path: Path, time: datetime) -> QWidget:
        recover = button("Recover", "primary")
        recover.clicked.connect(lambda: self._session.open(path))
        discard = button("Discard…")
        words = "Its results, notes and decisions are deleted. Your images are not touched."
        answers = {"Discard": partial(self._discard, path)}
        discard.clicked.connect(lambda: dialogs.ask(self, "Discard this work?", words, answers))
        when = label(f"Last changed {time:%Y-%m-%d %H:%M}", "muted", size=12)
        about = column(label("Unsaved work was found", bold=True), when, spacing=2)
        return frame("card", row(about, STRETCH, recover, discard, margins=(14, 10)))

    def _recent(self, paths: list[Path]) -> QWidget:
        rows: list[Part] = [row(label("Recent cases", "muted", size=12), margins=(6, 2))]
        for path in paths:
            link = button(printable(path.stem).replace("&", "&&"), "link")
            link.setToolTip(tooltip(printable(str(path))))
            link.clicked.connect(lambda *_, path=path: self._session.open(path))
            folder = label(printable(path.parent.name), "muted", size=12)
            for part in (link, folder):
                part.setMinimumWidth(1)
            rows.append(row(link, STRETCH, folder, 6))
        return frame("card", column(*rows, margins=(8, 8)))

    def _discard(self, path: Path) -> None:
        self._session.analyser.queue(lambda: Case(path, scratch=True).discard())
        self._look()
