"""The families that a run has finished, put together for the window while the rest go on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic

from phylo_core import Analysis, Progress
from phylo_core.stages.joining import side_by_side
from phylo_gui.state.outlook import Outlook
from phylo_gui.workers import Finding

LEAST_PAUSE = 1.0
PAUSE_PER_IMAGE = 0.005


@dataclass(frozen=True)
class Provisional(Finding):
    outlook: Outlook


@dataclass
class Gatherer:
    """A progress callback. Each joining costs more than the last, so the pauses grow too."""

    report: Callable[[Progress], None]
    _parts: list[Analysis] = field(default_factory=list)
    _sent: int = 0
    _due: float = 0.0

    def __call__(self, progress: Progress) -> None:
        if isinstance(progress.result, Analysis):
            self._parts.append(progress.result)
        if len(self._parts) > self._sent and monotonic() >= self._due:
            outlook = Outlook(side_by_side(self._parts), provisional=True)
            progress, self._sent = replace(progress, result=Provisional(outlook)), len(self._parts)
            self._due = monotonic() + LEAST_PAUSE + PAUSE_PER_IMAGE * len(outlook.names)
        self.report(progress)
