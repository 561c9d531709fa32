"""What the inspector says about the whole set."""

from collections.abc import Iterator

from phylo_core import ROOT
from phylo_core.report.phrases import counted
from phylo_core.settings import ALGORITHMS, METHODS
from phylo_gui.inspector.facts import decision
from phylo_gui.state.outlook import Outlook
from phylo_gui.widgets.page import Line, Section, Text, fact

LISTED = 4
ADVICE = (
    "Click an image to see it beside its parent, with what changed between them. Right-click it "
    "to compare, search or decide. Scroll to zoom, and drag to move.",
    "Each image hangs under its closest ancestor present. A root is the earliest version in "
    "this set, which need not be the original.",
)


def overview(outlook: Outlook, algorithm: str) -> Iterator[Section]:
    analysis, links = outlook.analysis, outlook.links[algorithm]
    if len(links) < 2:
        need = "It takes two different images to find which was made from which. Drop in more."
        yield Section("Only one image", [Text(need)])
        return
    lone, disputed = sum(len(kin) == 1 for kin in analysis.families), len(outlook.disputes)
    alone = f", and {counted(lone, 'lone image')}" * bool(lone)
    weak = sum(link.weak for link in links)
    yield Section(
        f"The {ALGORITHMS[algorithm]} forest",
        [
            fact("Images", f"{len(links):,}"),
            fact("Families", f"{len(analysis.families) - lone:,}{alone}"),
            fact("Links", f"{sum(link.parent != ROOT for link in links):,}"),
            fact("Disputed", counted(disputed, "image") if disputed else "All algorithms agree"),
            fact("Weak", counted(weak, "link or root", "links or roots") if weak else "None"),
            fact("Method", METHODS[analysis.settings.method]),
        ],
    )
    lines = [line for made in analysis.overrides for line in decision(outlook, made)]
    yield Section("Your decisions", lines)
    found: dict[str, list[Line]] = {}
    for title, nodes, words in (*outlook.relations, *_edits(outlook, algorithm)):
        show = Text("Show", link=("select", nodes[0]))
        found.setdefault(title, []).append([Text(f"{words} "), show])
    for title, lines in found.items():
        more = [Text(f"And {len(lines) - LISTED:,} more.", "muted")] * (len(lines) > LISTED)
        yield Section(title, [*lines[:LISTED], *more])
    yield Section("Where to start", [Text(words, "muted") for words in ADVICE])


def _edits(outlook: Outlook, algorithm: str) -> Iterator[tuple[str, list[int], str]]:
    """One changed digit is too small to be noticed in the forest."""
    for link in outlook.links[algorithm]:
        if link.changes and (regions := link.changes.regions):
            child, parent = outlook.names[link.node], outlook.names[link.parent]
            words = f"{child} differs from {parent} in {counted(len(regions), 'region')}."
            yield "Local edits", [link.node], words
