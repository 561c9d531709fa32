"""A result made ready for the views. A worker builds it, so that showing it costs little."""

from collections import Counter, defaultdict

from phylo_core import ROOT, Analysis, Reviewed
from phylo_core.arrays import Edge
from phylo_core.images.files import printable
from phylo_core.report import sentences
from phylo_core.report.layout import Layout
from phylo_core.report.links import Link, links
from phylo_core.report.phrases import short_name
from phylo_gui.state.shelves import Shelves
from phylo_gui.widgets.outlines import Mark, Outline
from phylo_gui.widgets.pixmaps import Specks


class Outlook:
    """Nodes index the lists, and an algorithm's key `links` and `shelves`.

    Attributes:
        sections: Those of the report, each with its nodes.
        disputes: Down each fused tree in turn, so that stepping through them does not jump about.
        overruled: The machine's edges that the overrides did away with.
    """

    def __init__(
        self, analysis: Analysis, last: "Outlook | None" = None, *, provisional: bool = False
    ) -> None:
        self.provisional = provisional
        self.analysis = analysis = Reviewed.of(analysis)
        self.names = _names(analysis)
        self.hashes = [image.sha256 for image in analysis.images]
        self.shapes = ["{} × {}, {}".format(*i.size, i.encoding) for i in analysis.images]
        self.links = {key: links(analysis, key) for key in analysis.forests}
        layouts = {key: Layout(analysis, key) for key in analysis.forests}
        self.shelves = {
            k: Shelves(it.groups, analysis.donors) for k, it in layouts.items() if it.groups
        }
        fused = layouts["fusion"]
        self.sections = [(section, fused.images(*section.trees)) for section in fused.sections()]
        in_order = (self.links["fusion"][node] for _, nodes in self.sections for node in nodes)
        self.disputes = [link.dispute for link in in_order if link.dispute]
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
        return self.node_of(last.hashes[node]) if last and node is not None else None

    def node_of(self, sha256: str | None) -> int | None:
        return self.hashes.index(sha256) if sha256 and sha256 in self.hashes else None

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


def _names(analysis: Analysis) -> list[str]:
    """Each node's name, with its folders only if another image has the same name."""
    uses = Counter(map(short_name, analysis.images))
    return [
        printable(i.name) if uses[short_name(i)] > 1 else short_name(i) for i in analysis.images
    ]
