"""What an analysis says about one image's place in one forest, ready to be shown."""

from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import ROOT, Array
from phylo_core.case.review import Reviewed
from phylo_core.compare.changes import Changes
from phylo_core.forests.disputes import Dispute
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import carry, corners

WEAK = 0.8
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

    @property
    def cropped(self) -> bool:
        return bool(self.changes and any(item.kind == "Crop" for item in self.changes.items))

    def kept(self, child: Picture) -> list[Array]:
        """The outline, in the parent's pixels, of what a crop kept. There is one or none."""
        if not (self.changes and self.cropped):
            return []
        return [carry(np.linalg.inv(self.changes.matrix), corners(child.size))]


def links(analysis: Reviewed, algorithm: str = "fusion") -> list[Link]:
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
