"""The command line's grammar."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from phylo_core.cli import cases, library
from phylo_core.report.contents import Contents
from phylo_core.report.exports import EXPORTS
from phylo_core.settings import METHODS, Settings
from phylo_core.version import VERSION


def parse(words: Sequence[str]) -> Namespace:
    """`command` is None when the words are only paths for the window."""
    parser = ArgumentParser(
        prog="phylo",
        usage="phylo [PATH ...] | phylo COMMAND ...",
        description="Work out which image was made from which. "
        "Without a command, open the window on the given folders and files.",
    )
    parser.add_argument("--version", action="version", version=f"Phylo {VERSION}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="", prog="phylo")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")

    command("demo", "open the window on a sample forest").set_defaults(paths=[])

    analyze = command("analyze", "find the forests of some folders and files")
    add = analyze.add_argument
    add("paths", metavar="PATH", type=Path, nargs="*")
    add("--case", metavar="FILE", type=Path, help="keep the work here; with no PATH, reopen it")
    add(
        "--method", choices=METHODS, help=f"paper is the published one (default: {Settings.method})"
    )
    add("--jobs", metavar="N", type=_positive, help="threads; default: one a core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which shares the files")
    _export_options(analyze)
    cases.add_details(analyze)
    _forest_options(analyze)

    reconstruct = command("reconstruct", "run the published algorithms on a matrix of your own")
    reconstruct.add_argument("matrix", type=Path, help="CSV or .npy, with a row for each parent")
    _json_option(reconstruct)
    reconstruct.set_defaults(method="paper")
    _forest_options(reconstruct)

    evaluate = command("evaluate", "score a result against the known forest")
    evaluate.add_argument("result", type=Path, help="a file written by --json")
    evaluate.add_argument("truth", type=Path, help='{"parents": {child: parent or null}}')

    cases.add_commands(command, _positive)
    library.add_commands(command, _positive)

    if words and (words[0] in commands.choices or any(word.startswith("-") for word in words)):
        args = parser.parse_args(words)
        if args.command == "analyze" and not (args.paths or args.case):
            analyze.error("give a PATH, or --case to reopen a case")
        return args
    return Namespace(command=None, paths=[Path(word) for word in words])


def _json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the result here")


def _export_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exports").add_argument
    for kind, export in EXPORTS.items():
        add(f"--{kind}", metavar="FILE", type=Path, help=export.title)
    parts = f"leave out any of {', '.join(asdict(Contents()))}"
    add("--omit", metavar="A,B", type=_parts, action="extend", default=[], help=parts)


def _forest_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("forest settings").add_argument
    add("--gamma", type=float, help="the stop rule's jump, in standard deviations (paper: 2)")
    add("--noise", type=float, help="as a share of the matrix's standard deviation (paper: 0.015)")
    rounds = f"perturbed matrices (default: {Settings.rounds})"
    add("--rounds", metavar="N", type=int, help=rounds)
    add("--trees", metavar="N", type=int, help="the number of trees, if you know it")
    voters = "the algorithms that vote (default: all)"
    add("--fuse", dest="fused", metavar="A,B", type=_names, help=voters)


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace("-", "").replace(",", " ").split())


def _parts(text: str) -> tuple[str, ...]:
    known = asdict(Contents())
    if not set(parts := _names(text)) <= set(known):
        raise ArgumentTypeError(f"must be among {', '.join(known)}, not {text}")
    return parts


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1 up, not {text}")
    return int(text)
