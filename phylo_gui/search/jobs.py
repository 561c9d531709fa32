"""The slow parts of a search, as they run on a worker."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage

from phylo_core import PhyloError, Progress, Work
from phylo_core.arrays import Box
from phylo_core.images.files import Skipped, find_files
from phylo_core.images.reader import PREVIEW_SIDE, Picture, read
from phylo_core.report.search import STATES
from phylo_core.search.library import Folder, Library
from phylo_core.search.query import Query
from phylo_core.search.results import Answer, Hit
from phylo_core.search.searcher import Searcher
from phylo_core.work import Stage
from phylo_gui.workers import Finding

READING, SEARCHING = Stage("Reading the queries"), Stage("Searching")


@dataclass(frozen=True, eq=False)
class Asked:
    picture: Picture
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class Found(Finding):
    """A hit, with all that showing it would otherwise read from a disk."""

    asked: Asked
    hit: Hit
    picture: Picture
    warning: str

    @property
    def is_copy(self) -> bool:
        return not self.hit.match or self.hit.match.copy


@dataclass(frozen=True)
class Answered(Finding):
    asked: Asked
    answer: Answer


class Shelf:
    """Keeps a library's hashes in memory between searches. Only one thread may open it."""

    def __init__(self) -> None:
        self.searcher: Searcher | None = None
        self._edition: object = None

    def open(self, library: Path, edition: int, work: Work) -> Searcher:
        if not self.searcher or self._edition != edition:
            self.close()
            self.searcher, self._edition = Searcher(library, work), edition
        return self.searcher

    def close(self) -> None:
        if self.searcher:
            self.searcher.close()
            self.searcher = None


def list_folders(library: Path, _work: Work) -> list[Folder]:
    if not library.exists():
        return []
    with Library(library) as opened:
        return opened.folders()


def read_queries(paths: Sequence[Path], work: Work) -> list[Picture | Skipped]:
    outcomes = work.map(READING, partial(read, side=PREVIEW_SIDE), find_files(paths))
    if not outcomes:
        raise PhyloError("The folder is empty")
    return [outcome if isinstance(outcome, Skipped) else outcome[0] for outcome in outcomes]


def read_pasted(image: QImage, folder: Path, work: Work) -> list[Picture | Skipped]:
    path = folder / f"Pasted {datetime.now(UTC):%Y-%m-%d %H.%M.%S.%f}.png"
    if not image.save(str(path), quality=80):
        raise PhyloError(f"The pasted picture could not be written to {folder}")
    return read_queries([path], work)


def keep(paths: Sequence[Path], scratch: Path, folder: Path, _work: Work) -> list[Path]:
    """A pasted picture must outlast the window once a case refers to it."""
    if pasted := [path for path in paths if path.parent == scratch]:
        folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(path, folder)) if path in pasted else path for path in paths]


def seek(shelf: Shelf, library: Path, edition: int, waiting: Sequence[Asked], work: Work) -> None:
    searcher = shelf.open(library, edition, work)

    def send(asked: Asked, done: int, hit: Hit) -> None:
        found = Found(asked, hit, searcher.picture(hit), STATES[hit.entry.state])
        work.progress(Progress(SEARCHING, done, len(waiting), found))

    def relay(asked: Asked, done: int, progress: Progress) -> None:
        if isinstance(progress.result, Hit):
            send(asked, done, progress.result)

    for done, asked in enumerate(waiting):
        work.check()
        query = Query.of(asked.picture, asked.box)
        answer = searcher.search(query, replace(work, progress=partial(relay, asked, done)))
        for unverified in (hit for hit in answer.hits if not hit.match):
            send(asked, done, unverified)
        work.progress(Progress(SEARCHING, done + 1, len(waiting), Answered(asked, answer)))
