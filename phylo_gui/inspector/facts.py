"""What the inspector says, about one image or about the whole set."""

from collections.abc import Iterator

from phylo_core import ROOT, Analysis
from phylo_core.forests.trees import trees
from phylo_core.images.files import printable
from phylo_core.report.text import counted
from phylo_core.settings import ALGORITHMS, METHODS
from phylo_gui.inspector.pair import is_cropped
from phylo_gui.links import Link, chance, links, names, number, runners_up
from phylo_gui.page import Section, Text, fact


def overview(analysis: Analysis, algorithm: str) -> Iterator[Section]:
    found = trees(analysis.forests[algorithm])
    size, disputed = len(analysis.images), len(analysis.disputes)
    if size < 2:
        need = "It takes two different images to find which was made from which. Drop in more."
        yield Section("Only one image", [Text(need)])
        return
    lone = sum(len(tree) == 1 for tree in found)
    weak = sum(link.weak for link in links(analysis, algorithm))
    yield Section(
        f"The {ALGORITHMS[algorithm]} forest",
        [
            fact("Images", f"{size:,}"),
            fact(
                "Trees",
                f"{len(found):,}" + f", counting {counted(lone, 'lone image')}" * bool(lone),
            ),
            fact("Disputed", counted(disputed, "image") if disputed else "All algorithms agree"),
            fact("Weak", counted(weak, "edge or root", "edges or roots") if weak else "None"),
            fact("Method", METHODS[analysis.settings.method]),
        ],
    )
    advice = (
        "Click an image to see it beside its parent, with what changed between them. "
        "Scroll to zoom, and drag to move.",
        "Each image hangs under its closest ancestor present. A root is the earliest version in "
        "this set, which need not be the original.",
    )
    yield Section("Where to start", [Text(words, "muted") for words in advice])


def about(analysis: Analysis, algorithm: str, link: Link) -> Iterator[Section]:
    shown, picture = names(analysis), analysis.images[link.node]
    yield _changes(link, has_children=link.node in analysis.forests[algorithm])
    yield _support(analysis, link)
    if link.dispute:
        sentences = link.dispute.explain(shown)
        yield Section("The algorithms disagree", [Text(words, "disputed") for words in sentences])
    yield Section(
        "Runner-up parents",
        [
            (Text(score, "muted"), Text("No parent") if p == ROOT else Text(shown[p], node=p))
            for p, score in runners_up(analysis, link)
        ],
    )
    copies = analysis.copies[link.node]
    yield Section("Identical copies", [Text(printable(copy.name)) for copy in copies])
    yield Section(
        "File",
        [
            fact("Name", printable(picture.name)),
            fact("Size", "{} × {} px, ".format(*picture.size) + counted(picture.file_size, "byte")),
            fact("Encoding", picture.encoding),
            *(fact("Note", note) for note in picture.notes),
            (Text("SHA-256", "muted"), Text(picture.sha256, monospace=True)),
        ],
    )


def _changes(link: Link, *, has_children: bool) -> Section:
    if not (changes := link.changes):
        words = (
            "The earliest version in this set. It need not be the original."
            if has_children
            else "No other image in this set was linked to this one."
        )
        return Section("No parent", [Text(words)])
    keys = ["The dashed outline is the part that was kept."] * is_cropped(changes)
    keys += ["Yellow outlines show what was added."] * bool(changes.regions)
    return Section(
        "Changes from the parent",
        [
            *(fact(change.kind, change.sentence) for change in changes.items),
            *(Text(key, "muted") for key in keys),
        ],
    )


def _support(analysis: Analysis, link: Link) -> Section:
    section = Section("Weak support" if link.weak else "Support", [])
    if link.confidence is not None:
        claim = "it has no parent here" if link.parent == ROOT else "this is the parent"
        section.lines.append(fact("Confidence", f"{chance(link.confidence)} that {claim}"))
    section.lines.append(fact("Agreement", f"{link.agreement:.0%} of the algorithms' votes"))
    if link.confidence is None and link.parent != ROOT:
        cost = number(analysis.costs[link.parent, link.node])
        section.lines.append(fact("Cost", f"{cost} (lower is likelier)"))
    return section
