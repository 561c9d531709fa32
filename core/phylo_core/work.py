"""All that the core knows about concurrency: an executor, a progress callback, a cancel token."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import islice
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from phylo_core.arrays import Array
from phylo_core.errors import CancelledError

Item = TypeVar("Item")
Result = TypeVar("Result")

IN_FLIGHT = 256
LARGE_SHARE = 5


@dataclass(frozen=True)
class Stage:
    """A step of a run, and the part of the whole run's time that it usually spans."""

    name: str
    start: float = 0.0
    end: float = 1.0

    def part(self, number: int, parts: int) -> "Stage":
        """One of some equal parts, counted from 1."""
        span = (self.end - self.start) / parts
        return Stage(self.name, self.start + (number - 1) * span, self.start + number * span)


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


class Memo:
    """Where measurements are kept. This one keeps none; a case file keeps them all."""

    def recall(self, key: str, measure: Callable[[], Sequence[Array]]) -> Sequence[Array]:
        """What `measure` returns. A key names the kind of measurement and the files' hashes."""
        return measure()

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        """On another machine, nothing is kept."""
        return Memo, ()


@dataclass(frozen=True)
class Work:
    """Where tasks run and who hears of them. Without an executor they run in the caller."""

    executor: Executor | None = None
    progress: Callable[[Progress], None] = lambda _: None
    cancel: Event = field(default_factory=Event)
    memo: Memo = field(default_factory=Memo)

    def __reduce__(self) -> tuple[type["Work"], tuple[()]]:
        """A task that is sent to another machine works alone there."""
        return Work, ()

    def check(self) -> None:
        """Raise `CancelledError` if the caller has asked to stop. Long tasks call this too."""
        if self.cancel.is_set():
            raise CancelledError("Cancelled")

    def map(
        self, stage: Stage, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """Run a task on each item, and return the results in the items' order."""
        results = dict(self._numbered(stage, task, items))
        return [results[number] for number in range(len(results))]

    def each(
        self, stage: Stage, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """As `map`, but the results come as they finish, and none is kept."""
        return (result for _, result in self._numbered(stage, task, items))

    def share(
        self,
        stage: Stage,
        task: Callable[[Item, "Work"], Result],
        items: Sequence[Item],
        sizes: Sequence[int],
    ) -> list[Result]:
        """As `map`, for jobs that have stages of their own, each running from 0 to 1.

        Small jobs run side by side. A large one has all the workers to itself.
        """
        total, span = max(sum(sizes), 1), stage.end - stage.start
        large = [index for index, size in enumerate(sizes) if size * LARGE_SHARE > total]
        small = sorted(set(range(len(items))) - set(large), key=lambda index: -sizes[index])
        results, start = {}, stage.start
        for index in large:
            part = Stage(stage.name, start, start := start + span * sizes[index] / total)
            results[index] = task(items[index], self._within(part))
            self.progress(Progress(part, 1, 1, results[index]))
        alone = Work(cancel=self.cancel, memo=self.memo)
        rest = self.map(replace(stage, start=start), lambda index: task(items[index], alone), small)
        results |= zip(small, rest, strict=True)
        return [results[index] for index in range(len(items))]

    def _numbered(
        self, stage: Stage, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[int, Result]]:
        def run(numbered: tuple[int, Item]) -> tuple[int, Result]:
            return numbered[0], self._run(task, numbered[1])

        numbered = list(enumerate(items))
        self.progress(Progress(stage, 0, len(numbered)))
        with closing(self._finished(run, numbered)) as finished:
            for done, (number, result) in enumerate(finished, start=1):
                yield number, result
                self.progress(Progress(stage, done, len(numbered), result))
                self.check()

    def _run(self, task: Callable[[Item], Result], item: Item) -> Result:
        self.check()
        outer = _RUNNING.set(self)
        try:
            return task(item)
        finally:
            _RUNNING.reset(outer)

    def _within(self, part: Stage) -> "Work":
        def report(progress: Progress) -> None:
            inner, span = progress.stage, part.end - part.start
            stage = Stage(
                inner.name, part.start + span * inner.start, part.start + span * inner.end
            )
            self.progress(replace(progress, stage=stage))

        return replace(self, progress=report)

    def _finished(self, task: Callable[[Item], Result], items: list[Item]) -> Generator[Result]:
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


_RUNNING = ContextVar[Work]("work")


def check_cancelled() -> None:
    """`Work.check` of the task that this thread is running, for waits deep inside it."""
    if work := _RUNNING.get(None):
        work.check()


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
