"""Running numbered jobs in helper processes, for what they leave on disk.

multiprocessing would run a user's script again in each process, unless that script guards itself.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from phylo_core.work import check_cancelled

POLL_SECONDS = 0.05


def side_by_side(job: Callable[[int], object], count: int, helpers: int) -> None:
    """Begin the jobs in order, and wait for them. Any may be left undone, without complaint."""
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return  # a bundle, or a program that embeds Python
    program = f"import {__name__} as it, {job.__module__} as jobs; it._serve(jobs.{job.__name__})"
    # With -P, nothing is imported from the current folder, which may hold evidence.
    command = [sys.executable, "-P", "-c", program]
    variables = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    queue, end = os.pipe()
    os.write(end, bytes(range(count)))
    os.close(end)
    with ExitStack() as stack, suppress(OSError):
        stack.callback(os.close, queue)
        started = []
        for _ in range(helpers):
            helper = subprocess.Popen(
                command,
                stdin=queue,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | variables,
            )
            started.append(stack.enter_context(helper))
            stack.callback(helper.kill)
        for helper in started:
            while helper.returncode is None:
                check_cancelled()
                with suppress(subprocess.TimeoutExpired):
                    helper.wait(POLL_SECONDS)


def _serve(job: Callable[[int], object]) -> None:
    """The helpers share one pipe, from which each takes a job's number whenever it is free."""
    gc.disable()
    while number := os.read(0, 1):
        job(number[0])
    os._exit(0)  # tidying up would take as long as a job
