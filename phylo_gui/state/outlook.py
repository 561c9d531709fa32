"""A result made ready for the views. A worker builds it, so that showing it costs little."""

from collections import defaultdict

from phylo_core import ROOT, Analysis, Reviewed
from phylo_core.arrays import Edge
from phylo_core.report import sentences
from phylo_gui.state.links import Link, disputes_by_tree, links, names, shape
from phylo_gui.state.plan import plan
from phylo_gui.state.shelves import Shelves
from phylo_gui.widgets.outlines import Mark, Outline
from phylo_gui.widgets.pixmaps import Specks


class Outlook:
    """`overruled` holds the machine's edges that the overrides did away with."""

    def __init__(
        self, analysis: Analysis, last: "Outlook | None" = None, *, provisional: bool = False
    ) -> None:
        self.provisional = provisional
        self.analysis = analysis = Reviewed.of(analysis)
        self.names = names(analysis)
        self.hashes = [image.sha256 for image in analysis.images]
        self.shapes = list(map(shape, analysis.images))
        self.links = {key: links(analysis, key) for key in analysis.forests}
        self.plans = {key: plan(analysis, key) for key in analysis.forests}
        self.shelves = {key: Shelves(groups) for key, groups in self.plans.items() if groups}
        self.disputes = disputes_by_tree(analysis)
        self.relations = sentences.relations(analysis, self.names)
        self.plain = set(analysis.plain)
        self.misdated = {found.node for found in analysis.anachronisms}
        self.overruled = [(old, node) for node, old in analysis.moved.items() if old != ROOT]
        same = last and last.hashes == self.hashes
        self.specks: Specks = last.specks if last and same else Specks(analysis.images)
        self._shared = defaultdict[int, list[Outline]](list)
        for donor in analysis.donors:
            self._shared[donor.source].append(Outline.of_box(donor.source_box, Mark.PASTED))
            self._shared[donor.target].append(Outline.of_box(donor.target_box, Mark.PASTED))
        for overlap in analysis.overlaps:
            self._shared[overlap.one].append(Outline.of_box(overlap.one_box, Mark.SHARED))
            self._shared[overlap.other].append(Outline.of_box(overlap.other_box, Mark.SHARED))

    def follow(self, last: "Outlook | None", node: int | None) -> int | None:
        """The node here of an image in an earlier outlook, if it is still present."""
        if last and node is not None and (sha256 := last.hashes[node]) in self.hashes:
            return self.hashes.index(sha256)
        return None

    def outlines(self, link: Link) -> list[Outline]:
        """What is marked on an image: what was added to it, and what it shares with others."""
        regions = link.changes.regions if link.changes else ()
        added = [Outline.of_box(region, Mark.ADDED) for region in regions]
        return added + self._shared.get(link.node, [])

    def pair_for(self, node: int | None, algorithm: str) -> Edge:
        """An image with its parent, or else with whatever is nearest to it."""
        analysis = self.analysis
        edges = [(link.parent, link.node) for link in self.links[algorithm] if link.parent != ROOT]
        if node is None:
            node = edges[0][1] if edges else 0
        pairs = [edge for edge in edges if edge[1] == node]
        pairs += [edge for edge in edges if edge[0] == node]
        for _, nodes, _ in self.relations:
            pairs += [(node, other) for other in nodes if other != node] if node in nodes else []
        return pairs[0] if pairs else (node, (node + 1) % len(analysis.images))
