"""Compiling the hot loops, which takes some seconds once after installing, as a visible stage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from phylo_core.compare.learned import rehearsal
from phylo_core.forests.fusion import reconstruct
from phylo_core.search.postings import Postings
from phylo_core.settings import Settings
from phylo_core.work import Stage, Work

PREPARING = Stage("Compiling (slow on the first run only)", 0.15, 0.15)


@contextmanager
def preparing(settings: Settings, work: Work) -> Iterator[None]:
    """Load the compiled code while the body runs, then wait for it."""
    steps = range(len(_steps()) if settings.method == "learned" else 1)
    early = work.executor and work.executor.submit(
        Work(cancel=work.cancel).map, PREPARING, _run, steps
    )
    try:
        yield
        work.map(PREPARING, _run, steps)
    finally:
        if early and not early.cancel():
            early.exception()


@cache
def _steps() -> list[Callable[[], object]]:
    """Tiny jobs, of which the published method needs only the first."""
    return [lambda: reconstruct(np.eye(2), Settings(rounds=1)), *rehearsal.rehearsals(), _index]


def _index() -> None:
    none = np.zeros((0, 1), "<u2"), np.zeros((0, 1), "<u8")
    Postings.of([b""], [b""], 1).votes(*none, np.ones(1, np.float32))


@cache
def _run(step: int) -> None:
    _steps()[step]()
