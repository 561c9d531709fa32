"""The first look at a set: which pictures can be compared at all, and with which others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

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
    """`views` and `index` hold a few of each cluster of reposts; `nodes` says which each view is.

    `links` are those that were found between views.
    """

    plain: list[int]
    nodes: Array
    views: list[View]
    index: Neighbours
    links: Links
    groups: list[Alignment]

    @classmethod
    def of(cls, pictures: Sequence[Picture], work: Work) -> "Survey":
        seen = work.map(GLANCING, lambda one: None if too_plain(one) else Gist.of(one), pictures)
        gists, telling = list(filter(None, seen)), np.flatnonzero([bool(gist) for gist in seen])
        reposts = link_reposts(gists, work)
        envoys = [scouts(cluster) for cluster in connected(len(gists), reposts)]
        viewed = np.array(sorted(chain.from_iterable(envoys)), int)
        views = work.map(VIEWING, lambda node: View.of(gists[node], work.memo), viewed.tolist())
        index = Neighbours(views, work)
        known = (pairwise(np.searchsorted(viewed, some).tolist()) for some in envoys)
        links = Linker(views, index, work).run(list(chain.from_iterable(known)))
        every = reposts | {(int(viewed[a]), int(viewed[b])): one for (a, b), one in links.items()}
        aligned = align([gist.picture for gist in gists], every)
        groups = [replace(group, nodes=telling[group.nodes]) for group in aligned]
        plain = [node for node, gist in enumerate(seen) if not gist]
        return cls(plain, telling[viewed], views, index, links, groups)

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
