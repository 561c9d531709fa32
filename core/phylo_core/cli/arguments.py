"""The command line's grammar."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from phylo_core.cli import library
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
    analyze.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    _json_option(analyze)
    analyze.add_argument("--pdf", metavar="FILE", type=Path, help="write the report here")
    analyze.add_argument(
        "--method",
        choices=METHODS,
        default=Settings.method,
        help="paper is the published method (default: %(default)s)",
    )
    analyze.add_argument("--jobs", metavar="N", type=_positive, help="threads; default: one a core")
    _forest_options(analyze)

    reconstruct = command("reconstruct", "run the published algorithms on a matrix of your own")
    reconstruct.add_argument("matrix", type=Path, help="CSV or .npy, with a row for each parent")
    _json_option(reconstruct)
    reconstruct.set_defaults(method="paper")
    _forest_options(reconstruct)

    evaluate = command("evaluate", "score a result against the known forest")
    evaluate.add_argument("result", type=Path, help="a file written by --json")
    evaluate.add_argument("truth", type=Path, help='{"parents": {child: parent or null}}')

    library.add_commands(command, _positive)

    if words and (words[0] in commands.choices or any(word.startswith("-") for word in words)):
        return parser.parse_args(words)
    return Namespace(command=None, paths=[Path(word) for word in words])


def _json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the result here")


def _forest_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("forest settings").add_argument
    add("--gamma", type=float, help="the stop rule's jump, in standard deviations (paper: 2)")
    add("--noise", type=float, help="as a share of the matrix's standard deviation (paper: 0.015)")
    rounds = "perturbed matrices (default: %(default)s)"
    add("--rounds", metavar="N", type=int, default=Settings.rounds, help=rounds)
    add("--trees", metavar="N", type=int, help="the number of trees, if you know it")
    add("--fuse", metavar="A,B", type=_names, help="the algorithms that vote (default: all)")


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace("-", "").replace(",", " ").split())


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1 up, not {text}")
    return int(text)
