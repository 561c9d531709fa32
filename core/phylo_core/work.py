"""All that the core knows about concurrency: an executor, a progress callback, a cancel token."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from phylo_core.errors import CancelledError

Item = TypeVar("Item")
Result = TypeVar("Result")

IN_FLIGHT = 256


@dataclass(frozen=True)
class Stage:
    """A step of a run, and the part of the whole run's time that it usually spans."""

    name: str
    start: float = 0.0
    end: float = 1.0


@dataclass(frozen=True)
class Progress:
    """`done` of `total` tasks of a stage have finished; `result` is what the last one returned."""

    stage: Stage
    done: int
    total: int
    result: object = None

    @property
    def fraction(self) -> float:
        """An estimate of how much of the whole run is over."""
        span = self.stage.end - self.stage.start
        return self.stage.start + span * self.done / max(self.total, 1)


@dataclass(frozen=True)
class Work:
    """Where tasks run and who hears of them. Without an executor they run in the caller."""

    executor: Executor | None = None
    progress: Callable[[Progress], None] = lambda _: None
    cancel: Event = field(default_factory=Event)

    def check(self) -> None:
        """Raise `CancelledError` if the caller has asked to stop. Long tasks call this too."""
        if self.cancel.is_set():
            raise CancelledError("Cancelled")

    def map(
        self, stage: Stage, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """Run a task on each item, and return the results in the items' order."""

        def run(numbered: tuple[int, Item]) -> tuple[int, Result]:
            self.check()
            return numbered[0], task(numbered[1])

        numbered, results = list(enumerate(items)), {}
        self.progress(Progress(stage, 0, len(numbered)))
        for number, result in self._finished(run, numbered):
            results[number] = result
            self.progress(Progress(stage, len(results), len(numbered), result))
        self.check()
        return [results[number] for number in range(len(numbered))]

    def _finished(self, task: Callable[[Item], Result], items: list[Item]) -> Iterable[Result]:
        if self.executor is None:
            yield from map(task, items)
            return
        waiting, running = iter(items), set[Future[Result]]()
        finished = SimpleQueue[Future[Result]]()
        try:
            for _ in items:
                for item in islice(waiting, IN_FLIGHT - len(running)):
                    running.add(future := self.executor.submit(task, item))
                    future.add_done_callback(finished.put)
                running.remove(future := finished.get())
                yield future.result()
        finally:
            wait([future for future in running if not future.cancel()])


def cores() -> int:
    """How many threads can run at once, within any limit that a container sets."""
    return cv2.getNumberOfCPUs()


@contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """Keep OpenCV and BLAS from starting threads of their own inside the executor's threads."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(before)
