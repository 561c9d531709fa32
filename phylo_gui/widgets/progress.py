"""A runner's stage, progress and time left, as widgets for their owner to arrange."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from phylo_core import Progress
from phylo_gui.widgets.pace import Pace, time_left
from phylo_gui.widgets.parts import label, row
from phylo_gui.workers import Runner

STEPS = 1000


class Meter(QObject):
    def __init__(self, runner: Runner, first_stage: str) -> None:
        super().__init__(runner)
        self.stage, self.time_left = label(), label("", "muted")
        self.bar, self.cancel = QProgressBar(textVisible=False), QPushButton("Cancel")
        self.bar.setRange(0, STEPS)
        self._first_stage, self._pace = first_stage, Pace()
        runner.busy_changed.connect(self._reset)
        runner.progressed.connect(self._advance)
        self._reset()

    def _reset(self) -> None:
        self.stage.setText(self._first_stage)
        self.time_left.clear()
        self.bar.setValue(0)

    def _advance(self, progress: Progress) -> None:
        count = f": {progress.done:,} of {progress.total:,}" if progress.total > 1 else "…"
        self.stage.setText(progress.stage.name + count)
        self.time_left.setText(time_left(self._pace.seconds_left(progress, time.monotonic())))
        self.bar.setValue(max(self.bar.value(), round(progress.fraction * STEPS)))


class Strip(QWidget):
    """A meter in one line. It starts hidden."""

    def __init__(self, runner: Runner, first_stage: str, cancel: Callable[[], None]) -> None:
        super().__init__(visible=False)
        self.meter = meter = Meter(runner, first_stage)
        meter.bar.setFixedWidth(140)
        meter.cancel.clicked.connect(cancel)
        self.setLayout(row(meter.stage, meter.bar, meter.time_left, meter.cancel))
