"""The first look at a set: which pictures can be compared at all, and with which others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, pairwise

import numpy as np

from phylo_core.arrays import Array, Edge
from phylo_core.images.reader import Picture
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.alignment import Alignment, align
from phylo_core.matching.gists import Gist, too_plain
from phylo_core.matching.linker import Linker, scouts
from phylo_core.matching.links import Links
from phylo_core.matching.reposts import link_reposts
from phylo_core.matching.views import View
from phylo_core.search.neighbours import Neighbours
from phylo_core.table import connected
from phylo_core.work import Stage, Work

GLANCING = Stage("Looking at whole frames", 0.15, 0.17)
VIEWING = Stage("Finding keypoints", 0.28, 0.35)
SORTING = Stage("Finding other shots", 0.97, 0.97)


@dataclass(frozen=True)
class Survey:
    """`views` and `index` hold a few of each cluster of reposts; `viewed` says which each is."""

    pictures: Sequence[Picture]
    plain: list[int]
    viewed: Array
    views: list[View]
    index: Neighbours
    links: Links
    groups: list[Alignment]

    @classmethod
    def of(cls, pictures: Sequence[Picture], work: Work) -> "Survey":
        seen = work.map(GLANCING, lambda one: None if too_plain(one) else Gist.of(one), pictures)
        gists = {node: gist for node, gist in enumerate(seen) if gist}
        links = _renumbered(link_reposts(list(gists.values()), work), list(gists))
        chosen = [scouts(nodes) for nodes in connected(len(seen), links) if nodes[0] in gists]
        viewed = sorted(chain.from_iterable(chosen))
        views = work.map(VIEWING, lambda node: View.of(gists[node], work.memo), viewed)
        index, place = Neighbours(views, work), {node: at for at, node in enumerate(viewed)}
        known = [(place[one], place[other]) for some in chosen for one, other in pairwise(some)]
        links |= _renumbered(Linker(views, index, work).run(known), viewed)
        plain = [node for node, gist in enumerate(seen) if not gist]
        groups = align(pictures, links)
        return cls(pictures, plain, np.array(viewed, int), views, index, links, groups)

    def look_alikes(self, families: Sequence[Sequence[int]], work: Work) -> list[Edge]:
        """Pairs of pictures in different families that show one scene."""
        family = {node: number for number, members in enumerate(families) for node in members}

        def alike(pair: Edge) -> bool:
            source, target = (self.pictures[node] for node in pair)
            return Agreement.of(source, target, self.links[pair].affine).same_scene

        across = [(one, other) for one, other in self.links if family[one] != family[other]]
        return list(compress(across, work.map(SORTING, alike, across)))


def _renumbered(links: Links, nodes: Sequence[int]) -> Links:
    return {(nodes[source], nodes[target]): found for (source, target), found in links.items()}
