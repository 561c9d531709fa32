"""The entry point. Qt is imported only once a window is asked for."""

import sys
from collections.abc import Sequence
from pathlib import Path

from phylo_core import cli


def main() -> int:
    return cli.run(sys.argv[1:], _open_window)


def _open_window(paths: Sequence[Path], sample: bool) -> int:
    from phylo_gui.start import run

    return run(paths, sample=sample)
