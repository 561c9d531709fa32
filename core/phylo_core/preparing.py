"""Compiling the hot loops, which takes some seconds once after installing, as a visible stage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from phylo_core.compare.learned import rehearsal
from phylo_core.forests.fusion import reconstruct
from phylo_core.settings import Settings
from phylo_core.work import Stage, Work

PREPARING = Stage("Compiling (slow on the first run only)", 0.15, 0.15)


@contextmanager
def preparing(settings: Settings, work: Work) -> Iterator[None]:
    """Load the compiled code while the body runs, then wait for it. Each step is a tiny job."""
    steps: list[Callable[[], object]] = [lambda: reconstruct(np.eye(2), Settings(rounds=1))]
    if settings.method == "learned":
        steps += rehearsal.rehearsals()
    early = work.executor and work.executor.submit(
        Work(cancel=work.cancel).map, PREPARING, _run, steps
    )
    try:
        yield
        work.map(PREPARING, _run, steps)
    finally:
        if early and not early.cancel():
            early.exception()


def _run(step: Callable[[], object]) -> None:
    step()
