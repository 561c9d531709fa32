"""The `phylo` command."""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from phylo_core.cli import commands
from phylo_core.cli.arguments import parse
from phylo_core.errors import PhyloError
from phylo_core.images.files import printable

OpenWindow = Callable[[Sequence[Path], bool], int]
"""Opens the window on some paths, or on the sample, and returns its exit status."""


def run(words: Sequence[str], open_window: OpenWindow) -> int:
    """Run one command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = parse(words)
    try:
        if args.command in {None, "demo"}:
            return open_window(args.paths, args.command == "demo")
        print(commands.BY_NAME[args.command](args), flush=True)
    except PhyloError as error:
        print(f"phylo: {printable(str(error))}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # a pager was closed; the files are already written
        sys.stdout = io.StringIO()
    except KeyboardInterrupt:
        return 130
    return 0
