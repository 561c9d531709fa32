"""The state that every view shows: the case, its files and result, and the selection."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from phylo_core import Details, Note, Progress, Reviewed, Settings, Work, make_sample
from phylo_core.arrays import Edge
from phylo_core.images.files import File, find_files
from phylo_core.work import cores
from phylo_gui.state.docket import Docket, Snapshot
from phylo_gui.state.gathering import Provisional
from phylo_gui.state.outlook import Outlook
from phylo_gui.workers import PoolExecutor, Runner, explain


class Phase(Enum):
    EMPTY = auto()
    OPENING = auto()
    WORKING = auto()
    CANCELLED = auto()
    FAILED = auto()
    DONE = auto()


class Session(QObject):
    """`files` holds a `File` for each path found, and its `Picture` or `Skipped` once read.

    Whatever changes the case runs on `analyser`'s one thread, and so in order. `home` is the
    folder for the application's own data.
    """

    changed = Signal()
    case_changed = Signal()
    file_read = Signal(object)
    algorithm_changed = Signal()
    selection_changed = Signal()
    pair_changed = Signal()
    comparison_asked = Signal()
    refused = Signal(str, str)
    closed = Signal()

    def __init__(self, home: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.home, self.unsaved_folder = home, home / "Unsaved"
        self.docket, self.case = Docket(self.unsaved_folder), Snapshot()
        self.phase, self.problem, self.settings = Phase.EMPTY, "", Settings()
        self.paths: list[Path] = []
        self.files: dict[Path, File] = {}
        self.outlook: Outlook | None = None
        self.algorithm = "fusion"
        self.selected: int | None = None
        self._selected_hash: str | None = None
        self.pair: Edge | None = None
        self._executor = PoolExecutor(cores())
        # Finding has its own runner, so that names never wait for an older analysis to stop.
        self._finder, self.analyser, self.saver = (self.new_runner() for _ in range(3))
        self._finder.finished.connect(self._analyse)
        self._finder.failed.connect(self._fail)
        self.analyser.progressed.connect(self._note)
        self.analyser.finished.connect(self.show)
        self.analyser.failed.connect(self._fail)
        self.saver.finished.connect(lambda path: self._record(path=path))
        self.saver.failed.connect(partial(self.refused.emit, "The case was not saved"))

    @property
    def analysis(self) -> Reviewed | None:
        return self.outlook.analysis if self.outlook else None

    @property
    def provisional(self) -> bool:
        """Whether what is on show is only the finished families of a run that goes on."""
        return bool(self.outlook and self.outlook.provisional)

    @property
    def is_sample(self) -> bool:
        return self.paths == [self.home / "Sample"] and not self.case.path

    @property
    def unsaved(self) -> bool:
        """Whether leaving would lose anything that the user might miss."""
        outlook = self.case.outlook
        edited = self.case.notes or (outlook and outlook.analysis.overrides)
        measured = self.files or (outlook and outlook.names) or self.phase is Phase.CANCELLED
        return not self.case.path and bool(edited or (measured and not self.is_sample))

    def new_runner(self) -> Runner:
        """A runner that shares the session's threads and is closed with it."""
        return Runner(self, self._executor)

    def add(self, paths: Iterable[Path]) -> None:
        """Add to the set and analyse it. The sample, or paths that held nothing, give way."""
        if paths := [path.absolute() for path in paths]:
            settled = self.is_sample or self.phase in (Phase.DONE, Phase.FAILED)
            if settled and not (self.unsaved or self.case.path):
                self.clear()
            self.paths = list(dict.fromkeys([*self.paths, *paths]))
            self.restart()

    def remove(self, source: Path) -> None:
        docket, self.paths = self.docket, [path for path in self.paths if path != source]
        self._write(lambda: docket.case.remove(source))
        self.restart()

    def open_sample(self) -> None:
        self.clear()
        self.add([self.home / "Sample"])

    def open(self, path: Path) -> None:
        self.clear()
        self.docket = Docket(self.unsaved_folder, path.absolute())
        self.analyser.start(self.docket.snapshot)
        self._enter(Phase.OPENING)

    def clear(self) -> None:
        """Leave the case, and drop it if unsaved. A known number of trees goes with its set."""
        if self.paths:
            self.settings = replace(self.settings, trees=None)
        old, self.docket, self.case = self.docket, Docket(self.unsaved_folder), Snapshot()
        self.paths, self.files, unseen = [], {}, self.phase is Phase.OPENING
        self._selected_hash = None
        self.analyser.cancel()
        self._write(partial(old.close, keep=unseen))
        self._stop(Phase.EMPTY)
        self.case_changed.emit()

    def configure(self, settings: Settings) -> None:
        """Only another method has to compare the images again."""
        before, self.settings = self.settings, settings
        same = self.analysis and self.analysis.settings.method == settings.method
        if settings != before and same and not self.provisional and self.paths == self.case.sources:
            self.analyser.start(partial(self.docket.run, (), settings))
        elif settings != before:
            self.restart()

    def restart(self) -> None:
        if self.paths:
            self._stop(Phase.WORKING)
            self._finder.start(partial(_find, tuple(self.paths), self.is_sample))

    def cancel(self) -> None:
        if self.phase is Phase.WORKING:
            self._stop(Phase.CANCELLED)
        elif self.phase is Phase.OPENING:
            self.clear()
        elif self.analyser.busy:
            self.analyser.start(self.docket.snapshot)  # it may have got as far as the case

    def amend(self, job: Callable[[Work], Snapshot]) -> None:
        """Run one of the docket's jobs, with the forest on show meanwhile."""
        self.analyser.start(job)

    def save_as(self, path: Path) -> None:
        self.saver.start(partial(self.docket.save_as, path))

    def set_note(self, sha256: str, note: Note) -> None:
        docket, notes = self.docket, self.case.notes | {sha256: note}
        self._write(lambda: docket.case.set_note(sha256, note))
        self._record(notes={key: kept for key, kept in notes.items() if kept != Note()})

    def set_details(self, details: Details) -> None:
        docket = self.docket
        self._write(lambda: docket.case.set_details(details))
        self._record(details=details)

    def show(self, case: Snapshot) -> None:
        if self.outlook:  # what was typed during the job is still to be written
            case = replace(case, notes=self.case.notes, details=self.case.details)
        case = replace(case, path=self.case.path or case.path)
        stopped = self.phase is not Phase.DONE and (case.unfinished or not case.outlook)
        self.case, self.paths, self.problem = case, case.sources, case.problem
        self.settings = self.settings if case.problem else case.settings
        if case.problem or stopped:
            idle = Phase.CANCELLED if case.sources else Phase.EMPTY
            self._enter(Phase.FAILED if case.problem else idle)
        else:
            self.show_last()
        self.case_changed.emit()

    def show_last(self) -> None:
        """Show the last finished run, even if a later one is unfinished."""
        if outlook := self.case.outlook:
            analysis = outlook.analysis
            self.files = {file.path: file for file in (*analysis.files, *analysis.skipped)}
            self._enter(Phase.DONE, outlook)

    def select(self, node: int | None) -> None:
        if node != self.selected:
            self.selected, self._selected_hash = node, None
            if self.outlook and node is not None:
                self._selected_hash = self.outlook.hashes[node]
                self.set_pair(self.outlook.pair_for(node, self.algorithm))
            self.selection_changed.emit()

    def set_pair(self, pair: Edge) -> None:
        if pair != self.pair:
            self.pair = pair
            self.pair_changed.emit()

    def compare(self, pair: Edge) -> None:
        self.set_pair(pair)
        self.comparison_asked.emit()

    def choose(self, algorithm: str) -> None:
        if algorithm != self.algorithm:
            self.algorithm = algorithm
            self.algorithm_changed.emit()

    def step_dispute(self, step: int) -> None:
        """Select the next (1) or the previous (−1) disputed image, going round at the ends."""
        if self.outlook and (nodes := [dispute.child for dispute in self.outlook.disputes]):
            here = nodes.index(self.selected) if self.selected in nodes else min(-step, 0)
            self.select(nodes[(here + step) % len(nodes)])

    def close(self) -> None:
        """Stop all work, wait for its threads, and close the case."""
        runners = self.findChildren(Runner)
        for runner in runners:
            runner.cancel()
        for runner in runners:
            runner.close()
        self._executor.shutdown()
        self.docket.close(keep=self.unsaved or self.phase is Phase.OPENING)
        self.closed.emit()

    def _analyse(self, found: list[File]) -> None:
        known = self.files
        self.files = {f.path: replace(known.get(f.path, f), name=f.name) for f in found}
        self.analyser.start(partial(self.docket.run, tuple(self.paths), self.settings))
        self.changed.emit()

    def _note(self, progress: Progress) -> None:
        if self.phase is not Phase.WORKING:
            return
        if isinstance(news := progress.result, Provisional):
            self._enter(Phase.WORKING, news.outlook)
        elif isinstance(news, File) and news.path in self.files:
            self.files[news.path] = news
            self.file_read.emit(news)

    def _fail(self, problem: str) -> None:
        if self.phase is Phase.OPENING:
            self.docket = Docket(self.unsaved_folder)
            self._enter(Phase.EMPTY)
            self.refused.emit("The case cannot be opened", problem)
        elif self.phase is Phase.WORKING:
            self.problem = problem
            self._enter(Phase.FAILED)
        else:
            self.settings = self.case.settings
            if self.outlook:
                self.show_last()
            self.refused.emit("Nothing was changed", problem)

    def _write(self, task: Callable[[], object]) -> None:
        def check(done: Future[object]) -> None:
            if error := done.exception():
                self.refused.emit("The case could not be written", explain(error))

        self.analyser.queue(task).add_done_callback(check)

    def _record(self, **news: Any) -> None:
        self.case = replace(self.case, **news)
        self.case_changed.emit()

    def _stop(self, phase: Phase) -> None:
        self._finder.cancel()
        self.analyser.cancel()
        self._enter(phase)

    def _enter(self, phase: Phase, outlook: Outlook | None = None) -> None:
        """The selection follows its images, whose nodes may be others in the new outlook."""
        if outlook and outlook.names:
            self.algorithm = self.algorithm if self.algorithm in outlook.links else "fusion"
            self.selected = outlook.node_of(self._selected_hash)
            one, other = (outlook.follow(self.outlook, n) for n in self.pair or (None, None))
            kept = None if one is None or other is None else (one, other)
            self.pair = kept or outlook.pair_for(self.selected, self.algorithm)
        else:
            self.selected, self.pair, self.algorithm = None, None, "fusion"
        self.phase, self.outlook = phase, outlook
        self.changed.emit()


def _find(paths: tuple[Path, ...], is_sample: bool, _work: Work) -> list[File]:
    if is_sample:
        make_sample(paths[0])
    return find_files(paths)
