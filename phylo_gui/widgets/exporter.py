"""Saving a file, with its progress in the status bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from phylo_core import Work
from phylo_core.images.files import printable
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.progress import Strip
from phylo_gui.workers import Runner

Write = Callable[[Path, Work], None]


class Exporter(Strip):
    announced = Signal(str)

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner, "Exporting…", runner.cancel)
        self.runner = runner
        runner.busy_changed.connect(self._show_while_busy)
        runner.finished.connect(self._announce)

    def ask(self, title: str, file_name: str, write: Write) -> None:
        dialogs.choose_target(self, title, file_name, partial(self._start, write))

    def _start(self, write: Write, target: Path) -> None:
        def job(work: Work) -> Path:
            write(target, work)
            return target

        self.runner.start(job)

    def _show_while_busy(self) -> None:
        self.setVisible(self.runner.busy)
        self.announced.emit("")

    def _announce(self, target: Path) -> None:
        self.announced.emit(f"Saved {printable(str(target))}")
