"""Compiling the hot loops, which takes some seconds once after installing, as a visible stage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock, Timer

import numpy as np

from phylo_core.compare.learned import rehearsal
from phylo_core.errors import CancelledError
from phylo_core.forests.fusion import reconstruct
from phylo_core.search.postings import Postings
from phylo_core.settings import Settings
from phylo_core.stages.side_by_side import POLL_SECONDS, side_by_side
from phylo_core.work import Stage, Work, check_cancelled, cores

PREPARING = Stage("Compiling (slow on the first run only)", 0.15, 0.15)
HEAD_START_SECONDS = 1.0
MOST_HELPERS = 4  # more would only wait for the longest step
_COMPILING = Lock()


@contextmanager
def preparing(settings: Settings, work: Work) -> Iterator[None]:
    """Load the compiled code while the body runs, then wait for it."""
    early = work.executor and work.executor.submit(_prepare, settings, Work(cancel=work.cancel))
    try:
        yield
        _prepare(settings, work)
    finally:
        if early and not early.cancel():
            early.exception()


@contextmanager
def preparing_meanwhile() -> Iterator[None]:
    """Compile while the body, which has a head start, waits for a person to choose their files."""
    work = Work()

    def prepare() -> None:
        with suppress(CancelledError):
            _prepare(Settings(), work)

    (timer := Timer(HEAD_START_SECONDS, prepare)).start()
    try:
        yield
    finally:
        timer.cancel()
        work.cancel.set()
        timer.join()


def _prepare(settings: Settings, work: Work) -> None:
    if settings.method == "learned":
        work.map(PREPARING, _load, range(len(_steps())))
    else:
        work.map(PREPARING, _run, [-1])


@cache
def _steps() -> list[Callable[[], object]]:
    """Tiny jobs, of which the published method needs only the last."""
    return [*rehearsal.rehearsals(), _index, lambda: reconstruct(np.eye(2), Settings(rounds=1))]


def _index() -> None:
    none = np.zeros((0, 1), "<u2"), np.zeros((0, 1), "<u8")
    Postings.of([b""], [b""], 1).votes(*none, np.ones(1, np.float32))


@cache
def _run(step: int) -> None:
    _steps()[step]()


@cache
def _load(step: int) -> None:
    from phylo_core.compiler import run_if_cached

    if run_if_cached(_steps()[step]):
        return
    while not _COMPILING.acquire(timeout=POLL_SECONDS):
        check_cancelled()
    try:
        check_cancelled()
        _fill_cache()
        _run(step)
    finally:
        _COMPILING.release()


@cache
def _fill_cache() -> None:
    """numba compiles on one core in each process."""
    if cores() > 1:
        side_by_side(_run, len(_steps()), min(cores(), MOST_HELPERS))
