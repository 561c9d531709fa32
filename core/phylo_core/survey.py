"""The first look at a set: which pictures can be compared at all, and with which others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phylo_core.arrays import Array, Edge
from phylo_core.images.reader import Picture
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.alignment import Alignment, align
from phylo_core.matching.linker import Linker, Links
from phylo_core.matching.views import View, too_plain
from phylo_core.search.neighbours import Neighbours
from phylo_core.work import Stage, Work

VIEWING = Stage("Finding keypoints", 0.15, 0.3)
SORTING = Stage("Finding other shots", 0.97, 0.97)


@dataclass(frozen=True)
class Survey:
    """`views` and `index` hold all but the `plain` pictures; `nodes` says which each view is."""

    plain: list[int]
    nodes: Array
    views: list[View]
    index: Neighbours
    links: Links
    groups: list[Alignment]

    @classmethod
    def of(cls, pictures: Sequence[Picture], work: Work) -> "Survey":
        def look(picture: Picture) -> View | None:
            return None if too_plain(picture) else View.of(picture, work.memo)

        seen = work.map(VIEWING, look, pictures)
        views, nodes = list(filter(None, seen)), np.flatnonzero([view is not None for view in seen])
        index = Neighbours(views, work)
        links = Linker(views, index, work).run()
        aligned = align([view.picture for view in views], links)
        groups = [replace(group, nodes=nodes[group.nodes]) for group in aligned]
        plain = [node for node, view in enumerate(seen) if not view]
        return cls(plain, nodes, views, index, links, groups)

    def view_of(self, node: int) -> View:
        return self.views[np.searchsorted(self.nodes, node)]

    def look_alikes(self, families: Sequence[Sequence[int]], work: Work) -> list[Edge]:
        """Pairs of pictures in different families that show one scene."""
        family = {node: number for number, members in enumerate(families) for node in members}

        def check(pair: Edge) -> Edge | None:
            one, other = self.nodes[list(pair)].tolist()
            source, target = (self.views[end].picture for end in pair)
            if family[one] == family[other]:
                return None
            alike = Agreement.of(source, target, self.links[pair].affine).same_scene
            return (one, other) if alike else None

        return list(filter(None, work.map(SORTING, check, self.links)))
