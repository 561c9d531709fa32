"""What an analysis says about one image's place in one forest, ready to be shown."""

from collections import Counter
from dataclasses import dataclass

from phylo_core import ROOT, Analysis, Reviewed
from phylo_core.compare.changes import Changes
from phylo_core.forests.disputes import Dispute
from phylo_core.forests.trees import trees
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.report.pdf_facts import WEAK
from phylo_core.report.phrases import short_name

ALONE, OPEN = "Alone", "Order unknown"


@dataclass(frozen=True)
class Link:
    """A node and its parent, which may be `ROOT`. It is `decided` if that is the analyst's word."""

    node: int
    parent: int
    changes: Changes | None
    confidence: float | None
    agreement: float
    dispute: Dispute | None
    undirected: bool
    decided: bool
    label: str

    @property
    def weak(self) -> bool:
        strength = self.agreement if self.confidence is None else self.confidence
        return strength < WEAK and not self.decided


def links(analysis: Reviewed, algorithm: str) -> list[Link]:
    disputes = {dispute.child: dispute for dispute in analysis.disputes}
    forest = analysis.forests[algorithm].tolist()
    related = {*forest, *(node for kin in analysis.families if len(kin) > 1 for node in kin)}
    tops = dict.fromkeys(related, "Root") | dict.fromkeys(analysis.plain, "Too plain")
    open_edges = {(p, c) for c, p in enumerate(forest) if p != ROOT and analysis.undirected(p, c)}
    tops |= {parent: OPEN for parent, _ in open_edges}
    tops |= dict.fromkeys(analysis.asserted, "Pinned root")
    tops |= dict.fromkeys(analysis.excluded, "Excluded")

    def link(node: int, parent: int) -> Link:
        changes = analysis.changes.get((parent, node))
        return Link(
            node,
            parent,
            changes,
            analysis.confidence(node, algorithm),
            float(analysis.reconstruction.agreement[parent, node]),
            disputes.get(node),
            undirected=(parent, node) in open_edges,
            decided=node in analysis.asserted,
            label=changes.label if changes else tops.get(node, ALONE),
        )

    return [link(node, parent) for node, parent in enumerate(forest)]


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


def shape(picture: Picture) -> str:
    return "{} × {}, {}".format(*picture.size, picture.encoding)
