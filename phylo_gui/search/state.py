"""What the search panel shows: the library, the queries and their hits."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from phylo_core import Progress, Work
from phylo_core.arrays import Box
from phylo_core.images.files import Skipped
from phylo_core.images.reader import Picture
from phylo_core.report.search import verdict
from phylo_core.search import indexing
from phylo_core.search.library import Folder
from phylo_core.search.results import Answer, Hit
from phylo_gui.search import jobs
from phylo_gui.search.jobs import Answered, Asked, Found
from phylo_gui.state.session import Session

ORDERS: dict[str, Callable[[Hit], float]] = {
    "Best match": lambda hit: -hit.score,
    "Most changed": lambda hit: -hit.change,
    "Largest": lambda hit: -math.prod(hit.size),
}


@dataclass
class Inquiry:
    """`found` grows until there is an `answer`."""

    asked: Asked
    found: list[Found] = field(default_factory=list)
    answer: Answer | None = None

    @property
    def verdict(self) -> str:
        if not (answer := self.answer):
            return "Not searched yet"
        unverified = any(not hit.match for hit in answer.hits)
        return verdict(answer, "hash" if unverified else "verified").capitalize()

    @property
    def paths(self) -> list[Path]:
        """The query and those of its copies that can be read."""
        copies = (each.hit.path for each in self.found if each.is_copy and not each.warning)
        return [self.asked.picture.path, *copies]


class Search(QObject):
    """`indexed` is the outcome of the last indexing; `home` holds what was pasted and kept."""

    library_changed = Signal()
    changed = Signal()
    failed = Signal(str, str)
    sent = Signal(object)

    def __init__(self, session: Session, library: Path, home: Path) -> None:
        super().__init__(session)
        self.library, self._home, self._edition = library, home, 0
        self.folders: list[Folder] = []
        self.indexed: indexing.Indexed | None = None
        self.inquiries: list[Inquiry] = []
        self.skipped: list[Skipped] = []
        self.position, self.order, self.shelf = 0, next(iter(ORDERS)), jobs.Shelf()
        self._scratch: TemporaryDirectory[str] | None = None
        runners = [session.new_runner() for _ in range(5)]
        self.indexer, self.reader, self.seeker, self._lister, self._keeper = runners
        self.indexer.finished.connect(self._note_indexed)
        self.indexer.busy_changed.connect(self._relist)
        self._lister.finished.connect(self._take_folders)
        self.reader.finished.connect(self._take_queries)
        self.seeker.progressed.connect(self._note)
        self._keeper.finished.connect(self.sent)
        for runner in (self.reader, self.seeker):
            runner.busy_changed.connect(self.changed)
        for runner, title in (
            (self.indexer, "Indexing stopped"),
            (self.reader, "Nothing to search for"),
            (self.seeker, "The search stopped"),
            (self._lister, "The library cannot be opened"),
            (self._keeper, "Nothing was sent"),
        ):
            runner.failed.connect(partial(self.failed.emit, title))
        session.closed.connect(self._close)

    @property
    def current(self) -> Inquiry | None:
        return self.inquiries[self.position] if self.inquiries else None

    @property
    def answers(self) -> list[Answer]:
        return [inquiry.answer for inquiry in self.inquiries if inquiry.answer]

    def use(self, library: Path) -> None:
        self.library, self.folders, self.indexed = library, [], None
        self.indexer.cancel()
        self.library_changed.emit()

    def index(self, paths: Sequence[Path]) -> None:
        self.indexed = None
        self.indexer.start(partial(_index, tuple(paths), self.library))

    def forget(self, folder: Path) -> None:
        self.indexed, library = None, self.library
        self.indexer.start(lambda _: indexing.forget(folder, library))

    def ask_files(self, paths: Sequence[Path]) -> None:
        self._take_queries([])
        self.reader.start(partial(jobs.read_queries, tuple(paths)))

    def ask_image(self, image: QImage) -> None:
        self._scratch = self._scratch or TemporaryDirectory(prefix="phylo-")
        self._take_queries([])
        self.reader.start(partial(jobs.read_pasted, image, Path(self._scratch.name)))

    def ask_picture(self, picture: Picture) -> None:
        self.reader.cancel()
        self._take_queries([picture])

    def ask_box(self, box: Box | None) -> None:
        if current := self.current:
            self.inquiries[self.position] = Inquiry(Asked(current.asked.picture, box))
            self.resume()

    def resume(self) -> None:
        """Search for every query that has no answer yet, the one on show first."""
        turn = self.inquiries[self.position :] + self.inquiries[: self.position]
        waiting = [inquiry for inquiry in turn if not inquiry.answer]
        for inquiry in waiting:
            inquiry.found = []
        if waiting and self.folders:
            asked = [inquiry.asked for inquiry in waiting]
            self.seeker.start(partial(jobs.seek, self.shelf, self.library, self._edition, asked))
        else:
            self.seeker.cancel()

    def go_to(self, position: int | None) -> None:
        if position is not None and position != self.position:
            self.position = position
            self.changed.emit()

    def sort(self, order: str) -> None:
        self.order = order
        self.changed.emit()

    def send(self, inquiries: Sequence[Inquiry]) -> None:
        paths = [path for inquiry in inquiries for path in inquiry.paths]
        scratch = Path(self._scratch.name) if self._scratch else Path()
        self._keeper.start(partial(jobs.keep, paths, scratch, self._home / "Pasted"))

    def _relist(self) -> None:
        if not self.indexer.busy:
            self._lister.start(partial(jobs.list_folders, self.library))
        self.library_changed.emit()

    def _note_indexed(self, outcome: object) -> None:
        self.indexed = outcome if isinstance(outcome, indexing.Indexed) else None

    def _take_folders(self, folders: list[Folder]) -> None:
        """The library may hold other files now, so every query is asked again."""
        self.folders, self._edition = folders, self._edition + 1
        self.inquiries = [Inquiry(inquiry.asked) for inquiry in self.inquiries]
        self.library_changed.emit()
        self.resume()

    def _take_queries(self, files: Sequence[Picture | Skipped]) -> None:
        self.inquiries = [Inquiry(Asked(file)) for file in files if isinstance(file, Picture)]
        self.skipped, self.position = [file for file in files if isinstance(file, Skipped)], 0
        self.resume()

    def _note(self, progress: Progress) -> None:
        if isinstance(news := progress.result, Found | Answered):
            inquiry = next(each for each in self.inquiries if each.asked is news.asked)
            if isinstance(news, Found):
                inquiry.found.append(news)
            else:
                inquiry.answer = news.answer
            self.changed.emit()

    def _close(self) -> None:
        self.shelf.close()
        if self._scratch:
            self._scratch.cleanup()


def _index(paths: Sequence[Path], library: Path, work: Work) -> indexing.Indexed:
    library.parent.mkdir(parents=True, exist_ok=True)
    return indexing.index(paths, library, work)
