"""What an analysis says about one image's place in one forest, ready to be shown."""

from collections import Counter
from dataclasses import dataclass

from phylo_core import ROOT, Analysis
from phylo_core.compare.changes import Changes
from phylo_core.forests.disputes import Dispute
from phylo_core.forests.trees import trees
from phylo_core.images.files import File, printable
from phylo_core.report.pdf_facts import WEAK
from phylo_core.report.text import percent

RUNNERS_UP = 3


@dataclass(frozen=True)
class Link:
    """A node and its parent, which may be `ROOT`."""

    node: int
    parent: int
    changes: Changes | None
    confidence: float | None
    agreement: float
    dispute: Dispute | None

    @property
    def strength(self) -> float:
        return self.agreement if self.confidence is None else self.confidence

    @property
    def weak(self) -> bool:
        return self.strength < WEAK

    @property
    def label(self) -> str:
        return self.changes.label if self.changes else "Root"


def links(analysis: Analysis, algorithm: str) -> list[Link]:
    disputes = {dispute.child: dispute for dispute in analysis.disputes}
    return [
        Link(
            node,
            parent,
            analysis.changes.get((parent, node)),
            analysis.confidence(node, algorithm),
            float(analysis.reconstruction.agreement[parent, node]),
            disputes.get(node),
        )
        for node, parent in enumerate(analysis.forests[algorithm].tolist())
    ]


def disputes_by_tree(analysis: Analysis) -> list[Dispute]:
    """Down each fused tree in turn, so that stepping through them does not jump about."""
    disputes = {dispute.child: dispute for dispute in analysis.disputes}
    order = (node for tree in trees(analysis.forests["fusion"]) for node in tree)
    return [disputes[node] for node in order if node in disputes]


def names(analysis: Analysis) -> list[str]:
    """Each node's name, with its folders only if another image has the same name."""
    uses = Counter(map(short_name, analysis.images))
    return [
        printable(i.name) if uses[short_name(i)] > 1 else short_name(i) for i in analysis.images
    ]


def short_name(file: File) -> str:
    return printable(file.name.rpartition("/")[2])


def runners_up(analysis: Analysis, link: Link) -> list[tuple[int, str]]:
    """The next best parents, each with its probability or, where there is none, its cost."""
    costs = analysis.costs.column(link.node)
    others, chances = [parent for parent in costs if parent != link.parent], analysis.probabilities
    if chances is None:
        others.sort(key=lambda parent: costs[parent])
        return [(parent, f"Cost {number(costs[parent])}") for parent in others[:RUNNERS_UP]]
    others += [] if link.parent == ROOT else [ROOT]
    others.sort(key=lambda parent: -chances[parent, link.node])
    return [(parent, chance(chances[parent, link.node])) for parent in others[:RUNNERS_UP]]


def chance(probability: float) -> str:
    return "<1%" if probability < 0.01 else percent(probability)


def number(cost: float) -> str:
    return (f"{cost:,.0f}" if abs(cost) >= 100 else f"{cost:.3g}").replace("-", "−")
