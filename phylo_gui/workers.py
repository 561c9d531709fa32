"""Slow work, off the GUI thread: numbered requests, their progress, cancelling and errors."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from threading import Event
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from phylo_core import CancelledError, PhyloError, Progress, Work
from phylo_core.images.files import File, printable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

STACK_BYTES = 16 * 1024**2  # macOS gives a thread too little for the compiler
PROGRESS_INTERVAL = 0.05


class Finding:
    """A part of a job's result, sent ahead as a `Progress.result`. None is ever dropped."""


def explain(error: BaseException) -> str:
    if isinstance(error, PhyloError):
        return printable(str(error))
    if isinstance(error, MemoryError):
        return "There is not enough memory. Try fewer images at a time."
    return printable(f"An unexpected error occurred ({type(error).__name__}: {error})")


class PoolExecutor(Executor):
    """A QThreadPool as the executor that the core expects."""

    def __init__(self, threads: int) -> None:
        self.pool = QThreadPool(maxThreadCount=threads, stackSize=STACK_BYTES)

    def submit(
        self, task: Callable[Arguments, Result], /, *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Future[Result]:
        future = Future[Result]()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task(*args, **kw))
                except BaseException as error:  # a waiter must hear of anything, or wait for ever
                    future.set_exception(error)

        self.pool.start(run)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if wait:
            self.pool.waitForDone()


class Runner(QObject):
    """Runs one job at a time. A new job cancels the last, whose late results are dropped.

    A job mostly waits for its tasks, so it has a thread of its own and none of the executor's.
    """

    busy_changed = Signal()
    progressed = Signal(object)
    finished = Signal(object)
    failed = Signal(str)
    _posted = Signal(int, object)

    def __init__(self, parent: QObject, executor: Executor | None = None) -> None:
        super().__init__(parent)
        self.busy = False
        self._executor, self._coordinator = executor, PoolExecutor(1)
        self._number, self._cancel = 0, Event()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, job: Callable[[Work], object]) -> None:
        self._supersede(busy=True)
        post = partial(self._posted.emit, self._number)
        work = Work(self._executor, _throttled(post), self._cancel)

        def run() -> object:
            work.check()
            return job(work)

        self._coordinator.submit(run).add_done_callback(post)

    def queue(self, task: Callable[[], object]) -> Future[object]:
        """Run a short task on the jobs' thread, in its turn. Nothing cancels it."""
        return self._coordinator.submit(task)

    def cancel(self) -> None:
        self._supersede(busy=False)

    def close(self) -> None:
        """Cancel, and wait until the thread has ended."""
        self.cancel()
        self._coordinator.shutdown()

    def _supersede(self, *, busy: bool) -> None:
        self._cancel.set()
        self._number, self._cancel, self.busy = self._number + 1, Event(), busy
        self.busy_changed.emit()

    def _deliver(self, number: int, news: Progress | Future[Any]) -> None:
        if number != self._number:
            return
        if isinstance(news, Progress):
            self.progressed.emit(news)
            return
        self._supersede(busy=False)
        if (error := news.exception()) is None:
            self.finished.emit(news.result())
        elif not isinstance(error, CancelledError):
            self.failed.emit(explain(error))


def _throttled(post: Callable[[Progress], object]) -> Callable[[Progress], None]:
    """Millions of pairs would flood the event loop. Findings and a stage's ends always pass."""
    last = 0.0

    def report(progress: Progress) -> None:
        nonlocal last
        needed = progress.done in (0, progress.total) or isinstance(progress.result, File | Finding)
        if needed or time.monotonic() - last > PROGRESS_INTERVAL:
            last = time.monotonic()
            post(progress)

    return report
