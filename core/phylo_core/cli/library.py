"""`phylo index` and `phylo search`. The search code is imported only when one of them runs."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from phylo_core.cli.progress import terminal_work
from phylo_core.errors import PhyloError
from phylo_core.images.files import find_files
from phylo_core.report import data, output
from phylo_core.report.phrases import counted


def add_commands(command: Callable[[str, str], ArgumentParser], jobs: Callable[[str], int]) -> None:
    """`command` makes a command's parser from its name and summary; `jobs` parses a count."""
    indexing = command("index", "add folders and files to a library, or bring it up to date")
    add = indexing.add_argument
    add("paths", metavar="PATH", type=Path, nargs="+")
    add("--library", metavar="FILE", type=Path, required=True, help="created if absent")
    add("--method", choices=("verified", "paper"), help="paper keeps only the published code")
    add("--model", metavar="FILE", type=Path, help="a model of your own, for a new library")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which shares the files")
    add("--forget", action="store_true", help="drop the paths from the library instead")

    searching = command("search", "find the copies of some pictures in a library")
    add = searching.add_argument
    add("paths", metavar="QUERY", type=Path, nargs="+", help="files or folders")
    add("--library", metavar="FILE", type=Path, required=True)
    for kind in ("JSON", "CSV", "PDF"):
        add(f"--{kind.lower()}", metavar="FILE", type=Path, help=f"write the result as {kind}")
    methods = "hash and paper compare the long or the published code alone (default: verified)"
    add("--method", choices=("verified", "hash", "paper"), help=methods)
    add("--radius", metavar="BITS", type=int, help="how far codes may differ, for hash and paper")
    add(
        "--box", metavar="L,T,W,H", type=_box, help="search for this part: left, top, width, height"
    )

    for parser in (indexing, searching):
        parser.add_argument("--jobs", metavar="N", type=jobs, help="threads; default: one a core")


def index(args: Namespace) -> str:
    from phylo_core.report.search import index_text
    from phylo_core.search import indexing

    if args.forget:
        return f"Forgot {counted(indexing.forget(args.paths, args.library), 'file')}."
    with terminal_work(args.jobs, args.scheduler) as work:
        done = indexing.index(args.paths, args.library, work, method=args.method, model=args.model)
    return index_text(done)


def search(args: Namespace) -> str:
    from phylo_core.report.search import export_search_csv, search_json, search_text
    from phylo_core.report.search_pdf import export_search_pdf
    from phylo_core.search.searcher import Searcher

    targets = list(filter(None, (args.json, args.csv, args.pdf)))
    if len(set(map(os.path.realpath, targets))) < len(targets):
        raise PhyloError("--json, --csv and --pdf each need a file of their own")
    find_files(args.paths)  # a misspelt query is refused before a large library is loaded
    for target in targets:
        output.check_target(target, [args.library, *args.paths])
    with (
        terminal_work(args.jobs) as work,
        Searcher(args.library, work, method=args.method, radius=args.radius) as searcher,
    ):
        if args.radius is not None and searcher.method == "verified":
            raise PhyloError("--radius needs --method hash or --method paper")
        results = searcher.search_files(args.paths, work, args.box)
        if args.json:
            output.write(args.json, data.encode(search_json(results)), results.evidence)
        if args.csv:
            export_search_csv(results, args.csv)
        if args.pdf:
            export_search_pdf(results, searcher, args.pdf, work)
    return search_text(results)


def _box(text: str) -> tuple[int, ...]:
    parts = text.replace(",", " ").split()
    if len(parts) != 4 or not all(map(str.isdecimal, parts)):
        raise ArgumentTypeError(f"must be left, top, width and height in pixels, not {text}")
    return tuple(map(int, parts))
