"""The commands that work on a case: `verify`, `override`, `note` and `case`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import phylo_core
from phylo_core.case.records import KINDS, ON_EDGES, Details, Note
from phylo_core.case.review import Reviewed
from phylo_core.cli.progress import terminal_work
from phylo_core.errors import PhyloError
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.report import phrases, sentences, text

if TYPE_CHECKING:
    from phylo_core.case.case import Case

Record = TypeVar("Record", Details, Note)

LEAST_DIGITS = 6


def add_commands(command: Callable[[str, str], ArgumentParser], jobs: Callable[[str], int]) -> None:
    """`command` makes a command's parser from its name and summary; `jobs` parses a count."""

    def on_case(name: str, summary: str) -> ArgumentParser:
        parser = command(name, summary)
        parser.add_argument("case", metavar="CASE", type=Path)
        return parser

    add = on_case("verify", "check that a case's evidence is unchanged").add_argument
    add("--recompute", action="store_true", help="also analyse afresh and compare the forests")
    add("--jobs", metavar="N", type=jobs, help="threads; default: one a core")

    add = on_case("override", "correct a case's forest, or undo a correction").add_argument
    add("kind", choices=(*KINDS, "undo"))
    images = "PARENT CHILD for an edge, one image for root or exclude, or a number for undo"
    add("images", metavar="IMAGE", nargs="*", help=images)
    add("--reason", metavar="TEXT", default="", help="needed, except to undo")

    add = on_case("note", "show or set an image's note and where it was seen").add_argument
    add("image", metavar="IMAGE", help="its name, its path or the start of its SHA-256")
    for field in fields(Note):
        add(f"--{field.name}", metavar="TEXT")

    parser = on_case("case", "show a case's details and log, or change it")
    add = parser.add_argument
    add("--find", metavar="FOLDER", type=Path, help="look here for evidence that has moved")
    add("--remove", metavar="PATH", type=Path, nargs="+", help="take out paths that were added")
    add("--compact", action="store_true", help="drop the measurements, and keep the result")
    add_details(parser)


def add_details(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("case details, for the report")
    for field in fields(Details):
        group.add_argument(f"--{field.name}", metavar="TEXT")


def updated(record: Record, args: Namespace) -> Record:
    given = {name: getattr(args, name) for name in asdict(record)}
    return replace(record, **{name: value for name, value in given.items() if value is not None})


def verify(args: Namespace) -> str:
    with phylo_core.Case(args.case) as case, terminal_work(args.jobs) as work:
        found, versions = case.verify(work, recompute=args.recompute), case.outdated
    lines = sentences.verification(found)
    if args.recompute and found.differing is None:
        lines.append("The forests were not recomputed, since that takes all of the evidence.")
    if found.differing and versions:
        lines.append(f"Not the same as when the case was made: {', '.join(versions)}.")
    if found.missing:
        lines.append("If the files have moved, use: phylo case CASE --find FOLDER")
    if found.ok:
        return "\n".join(lines)
    print("\n".join(lines), flush=True)
    raise PhyloError(f"The case {args.case} did not pass verification")


def override(args: Namespace) -> str:
    with phylo_core.Case(args.case) as case, terminal_work(None) as work:
        if args.kind == "undo":
            if args.images[1:] or not all(map(str.isdecimal, args.images)):
                raise PhyloError("undo takes an override's number, or nothing for the latest")
            return text.analysis_text(case.undo(int(args.images[0]) if args.images else None, work))
        if len(args.images) != 1 + (args.kind in ON_EDGES):
            needed = "a parent and its child" if args.kind in ON_EDGES else "one image"
            raise PhyloError(f"{args.kind} takes {needed}")
        child, *parent = (_named(case.finished(), word)[0] for word in reversed(args.images))
        above = parent[0] if parent else None
        result = case.override(args.kind, child, above, reason=args.reason, work=work)
    return text.analysis_text(result)


def note(args: Namespace) -> str:
    with phylo_core.Case(args.case) as case:
        _, file = _named(case.finished(), args.image)
        before = case.notes.get(file.sha256, Note())
        if (after := updated(before, args)) != before:
            case.set_note(file.sha256, after)
    return "\n".join(map(printable, [file.name, *(_fields(after) or ["There is no note."])]))


def show(args: Namespace) -> str:
    lines = []
    with phylo_core.Case(args.case) as case, terminal_work(None) as work:
        if (details := updated(case.details, args)) != case.details:
            case.set_details(details)
        if args.find:
            lines.append(f"Found {phrases.counted(case.relocate(args.find, work), 'moved file')}.")
        if args.remove:
            case.remove(args.remove)
        if args.compact:
            case.compact()
        return "\n".join(map(printable, lines + _overview(case)))


def _overview(case: "Case") -> list[str]:
    lines = _fields(case.details)
    if case.result:
        lines.append(f"{phrases.tally(case.result)}.")
    if case.unfinished:
        lines.append("A run is unfinished. To finish it, use: phylo analyze --case CASE")
    lines += ["", "Sources:", *(f"  {path}" for path in case.sources), "", "Log:"]
    return lines + [
        f"  {phrases.moment(e.time)}  {e.action}  {e.detail}".rstrip() for e in case.log
    ]


def _fields(record: Details | Note) -> list[str]:
    return [f"{sentences.FIELDS[key]}: {value}" for key, value in asdict(record).items() if value]


def _named(result: Reviewed, word: str) -> tuple[int, Picture]:
    groups = enumerate(zip(result.images, result.copies, strict=True))
    files = [(node, file) for node, (first, rest) in groups for file in (first, *rest)]
    hits = [(node, file) for node, file in files if file.name == word] or [
        (node, file)
        for node, file in files
        if file.path == Path(word).absolute()
        or (len(word) >= LEAST_DIGITS and file.sha256.startswith(word.lower()))
    ]
    if len({node for node, _ in hits}) != 1:
        raise PhyloError(f"{'More than one' if hits else 'No'} image in the case is called {word}")
    return hits[0]
