"""`phylo index` and `phylo search`. The search code is imported only when one of them runs."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path


def add_commands(command: Callable[[str, str], ArgumentParser], jobs: Callable[[str], int]) -> None:
    """`command` makes a command's parser from its name and summary; `jobs` parses a count."""
    indexing = command("index", "add folders and files to a library, or bring it up to date")
    indexing.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    searching = command("search", "find the copies of some pictures in a library")
    searching.add_argument("paths", metavar="QUERY", type=Path, nargs="+", help="files or folders")
    for parser in (indexing, searching):
        parser.add_argument("--library", metavar="FILE", type=Path, required=True)
        parser.add_argument("--jobs", metavar="N", type=jobs, help="threads; default: one a core")


def index(args: Namespace) -> str:
    raise NotImplementedError


def search(args: Namespace) -> str:
    raise NotImplementedError
