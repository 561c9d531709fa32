"""The state that every view shows: the files, the settings, the analysis and the selection."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, Signal

from phylo_core import Analysis, Progress, Settings, Work, analyze, make_sample
from phylo_core.images.files import File, find_files
from phylo_core.work import cores
from phylo_gui.links import disputes_by_tree
from phylo_gui.workers import PoolExecutor, Runner


class Phase(Enum):
    EMPTY = auto()
    WORKING = auto()
    CANCELLED = auto()
    FAILED = auto()
    DONE = auto()


class Session(QObject):
    """`files` holds a `File` for each path found, and its `Picture` or `Skipped` once read."""

    changed = Signal()
    file_read = Signal(object)
    algorithm_changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.phase = Phase.EMPTY
        self.paths: list[Path] = []
        self.files: dict[Path, File] = {}
        self.settings = Settings()
        self.analysis: Analysis | None = None
        self.problem = ""
        self.algorithm = "fusion"
        self.selected: int | None = None
        self.is_sample = False
        self._scratch: TemporaryDirectory[str] | None = None
        self._executor = PoolExecutor(cores())
        # Finding has its own runner, so that names never wait for an older analysis to stop.
        self._finder, self.analyser = self.new_runner(), self.new_runner()
        self._finder.finished.connect(self._analyse)
        self._finder.failed.connect(self._fail)
        self.analyser.progressed.connect(self._note)
        self.analyser.finished.connect(self.show)
        self.analyser.failed.connect(self._fail)

    def new_runner(self) -> Runner:
        """A runner that shares the session's threads and is closed with it."""
        return Runner(self, self._executor)

    def add(self, paths: Iterable[Path]) -> None:
        """Add to the set and analyse it. The sample, or paths that held nothing, give way."""
        if paths := list(paths):
            if self.is_sample or (self.phase in (Phase.DONE, Phase.FAILED) and not self.files):
                self.clear()
            self.paths = list(dict.fromkeys([*self.paths, *paths]))
            self.restart()

    def open_sample(self) -> None:
        self.clear()
        self._scratch = self._scratch or TemporaryDirectory(prefix="phylo-")
        self.paths, self.is_sample = [Path(self._scratch.name, "Sample")], True
        self.restart()

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.restart()

    def restart(self) -> None:
        if self.paths:
            self._stop(Phase.WORKING)
            self._finder.start(partial(_find, tuple(self.paths), self.is_sample))

    def cancel(self) -> None:
        if self.phase is Phase.WORKING:
            self._stop(Phase.CANCELLED)

    def clear(self) -> None:
        """Start afresh. A known number of trees was a fact about the old set, so it goes too."""
        if self.paths:
            self.settings = replace(self.settings, trees=None)
        self.paths, self.files, self.is_sample = [], {}, False
        self._stop(Phase.EMPTY)

    def show(self, analysis: Analysis) -> None:
        self.files = {file.path: file for file in (*analysis.files, *analysis.skipped)}
        self._enter(Phase.DONE, analysis)

    def select(self, node: int | None) -> None:
        if node != self.selected:
            self.selected = node
            self.selection_changed.emit()

    def choose(self, algorithm: str) -> None:
        if algorithm != self.algorithm:
            self.algorithm = algorithm
            self.algorithm_changed.emit()

    def step_dispute(self, step: int) -> None:
        """Select the next (1) or the previous (−1) disputed image, going round at the ends."""
        if self.analysis and (
            nodes := [dispute.child for dispute in disputes_by_tree(self.analysis)]
        ):
            here = nodes.index(self.selected) if self.selected in nodes else min(-step, 0)
            self.select(nodes[(here + step) % len(nodes)])

    def close(self) -> None:
        """Stop all work, wait for its threads, and remove the sample."""
        runners = self.findChildren(Runner)
        for runner in runners:
            runner.cancel()
        for runner in runners:
            runner.close()
        self._executor.shutdown()
        if self._scratch:
            self._scratch.cleanup()

    def _analyse(self, found: list[File]) -> None:
        known = self.files
        self.files = {f.path: replace(known.get(f.path, f), name=f.name) for f in found}
        self.analyser.start(partial(analyze, tuple(self.paths), self.settings))
        self.changed.emit()

    def _note(self, progress: Progress) -> None:
        if isinstance(file := progress.result, File) and file.path in self.files:
            self.files[file.path] = file
            self.file_read.emit(file)

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self._enter(Phase.FAILED)

    def _stop(self, phase: Phase) -> None:
        self._finder.cancel()
        self.analyser.cancel()
        self._enter(phase)

    def _enter(self, phase: Phase, analysis: Analysis | None = None) -> None:
        self.phase, self.analysis, self.selected, self.algorithm = phase, analysis, None, "fusion"
        self.changed.emit()


def _find(paths: tuple[Path, ...], is_sample: bool, _work: Work) -> list[File]:
    if is_sample and not paths[0].exists():
        make_sample(paths[0])
    return find_files(paths)
