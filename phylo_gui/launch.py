"""The entry point. Qt is imported only once a window is asked for."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

YOUNG_OBJECTS = 10_000
LARGE_BLOCK = 30 * 1024**2


def main() -> int:
    # On being imported, BLAS would start a thread for each core, of which Phylo uses none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make many lasting objects, and searching them for garbage is slow.
    gc.set_threshold(YOUNG_OBJECTS)
    # Having freed one large block, glibc keeps freed memory rather than faulting it in again.
    bytes(LARGE_BLOCK)
    from phylo_core import cli

    status = cli.run(sys.argv[1:], _open_window)
    gc.freeze()  # so is the last search, on the way out
    return status


def _open_window(paths: Sequence[Path], sample: bool) -> int:
    """Exits without the freeze, since Qt saves its settings when they are collected."""
    from phylo_core.stages.preparing import preparing_meanwhile
    from phylo_gui.start import run

    with preparing_meanwhile():
        sys.exit(run(paths, sample=sample))
