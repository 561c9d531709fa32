"""Opening the window. Qt is imported only once the system is known to be able to load it."""

from collections.abc import Sequence
from pathlib import Path

from phylo_core import PhyloError
from phylo_gui.system import check_system


def run(paths: Sequence[Path], *, sample: bool = False) -> int:
    """Show the window on some paths, or on the sample, and return the exit status."""
    check_system()
    try:
        from phylo_gui.application import show_window
    except ImportError as error:
        raise PhyloError(f"The window cannot start: {error}") from error
    return show_window(paths, sample=sample)
