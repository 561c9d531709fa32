"""Threads for a command, and a line of progress when a terminal is watching."""

import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from phylo_core.cluster import ClusterExecutor
from phylo_core.work import Progress, Work, cores


@contextmanager
def terminal_work(jobs: int | None, scheduler: str | None = None) -> Iterator[Work]:
    watched = sys.stderr.isatty()

    def show(progress: Progress) -> None:
        if watched:
            count = f"{progress.done:,} of {progress.total:,}"
            _overwrite(f"{progress.fraction:4.0%}  {progress.stage.name}: {count}")

    with ClusterExecutor(scheduler) if scheduler else ThreadPoolExecutor(jobs or cores()) as pool:
        work = Work(pool, show)
        try:
            yield work
        finally:
            work.cancel.set()
            if watched:
                _overwrite("")


def _overwrite(line: str) -> None:
    """With spaces, since not every console of Windows reads escape codes."""
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line:{width}.{width}}\r", end="", file=sys.stderr, flush=True)
