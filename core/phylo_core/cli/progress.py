"""Threads for a command, and a line of progress when a terminal is watching."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from phylo_core.cluster import ClusterExecutor
from phylo_core.work import Progress, Work, cores

CLEAR_LINE = "\r\x1b[K"


@contextmanager
def terminal_work(jobs: int | None, scheduler: str | None = None) -> Iterator[Work]:
    watched = sys.stderr.isatty()

    def show(progress: Progress) -> None:
        if watched:
            count = f"{progress.done:,} of {progress.total:,}"
            line = f"{progress.fraction:4.0%}  {progress.stage.name}: {count}"
            print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)

    with ClusterExecutor(scheduler) if scheduler else ThreadPoolExecutor(jobs or cores()) as pool:
        work = Work(pool, show)
        try:
            yield work
        finally:
            work.cancel.set()
            if watched:
                print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
