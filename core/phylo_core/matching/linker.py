"""Choosing the pairs to align. Each cluster of copies tries its likeliest outsiders, in rounds."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from phylo_core.arrays import Array, Edge
from phylo_core.matching.likeness import Index, Offer, offers
from phylo_core.matching.links import Link, Links, link, recalled
from phylo_core.matching.views import View
from phylo_core.table import connected
from phylo_core.work import Stage, Work

ALIGNING = Stage("Aligning", 0.36, 0.45)
SCOUTS = 3
TRIES_A_ROUND = 2
PATIENCE = 3


def firm(links: Links) -> list[Edge]:
    return [pair for pair, found in links.items() if found.firm]


def clusters(size: int, links: Links) -> list[list[int]]:
    """The sets that firm links join."""
    return connected(size, firm(links))


def scouts(cluster: Sequence[int]) -> Sequence[int]:
    """The few that stand for a cluster."""
    return cluster[:: math.ceil(len(cluster) / SCOUTS)]


class Linker:
    def __init__(self, views: Sequence[View], index: Index, work: Work) -> None:
        self._views, self._index, self._work = views, index, work
        self._offers: list[list[Offer]] = [[] for _ in views]
        self._tried: set[Edge] = set()

    def run(self, known: Sequence[Edge]) -> Links:
        """A cluster stops trying after some rounds in which it has not grown.

        The `known` pairs are in one cluster from the start.
        """
        links: Links = {}
        rounds: Counter[tuple[int, ...]] = Counter()
        label, start = np.arange(len(self._views)), ALIGNING.start
        while True:
            now = [tuple(nodes) for nodes in connected(len(label), [*known, *firm(links)])]
            for nodes in now:
                label[list(nodes)] = nodes[0]
            rounds.update(now)
            active = [nodes for nodes in now if rounds[nodes] <= PATIENCE]
            if len(now) < 2 or not active:
                return links
            # The number of rounds is not known, so each takes two thirds of the span that is left.
            stage = Stage(ALIGNING.name, start, start := start + (ALIGNING.end - start) * 2 / 3)
            grown = [nodes for nodes in active if rounds[nodes] == 1]
            asking = [node for nodes in grown for node in scouts(nodes)]
            news = self._work.map(stage.part(1, 2), partial(self._scout, label), asking)
            for node, more in zip(asking, news, strict=True):
                self._offers[node] += more
            wanted = dict(chain.from_iterable(self._best(nodes, label) for nodes in active))
            found = self._work.map(stage.part(2, 2), self._attempt, wanted.items())
            self._tried.update(wanted)
            links |= {pair: one for pair, one in zip(wanted, found, strict=True) if one}

    def _scout(self, label: Array, node: int) -> list[Offer]:
        """Ask the index for pictures outside the node's cluster."""
        view, allowed = self._views[node], label != label[node]
        allowed[[offer.other for offer in self._offers[node]]] = False
        return offers(view, self._views, self._index(view, allowed))

    def _best(self, nodes: Sequence[int], label: Array) -> Iterator[tuple[Edge, bool]]:
        """The likeliest untried pairs out of a cluster, each to a different one."""
        reached = {label[nodes[0]]}
        for offer, node in sorted(((o, n) for n in nodes for o in self._offers[n]), reverse=True):
            pair = min(node, offer.other), max(node, offer.other)
            if label[offer.other] not in reached and pair not in self._tried:
                reached.add(label[offer.other])
                yield pair, offer.mirrored
                if len(reached) > TRIES_A_ROUND:
                    return

    def _attempt(self, wish: tuple[Edge, bool]) -> Link | None:
        source, target = (self._views[node] for node in wish[0])
        key = f"link {source.picture.sha256} {target.picture.sha256}"
        return recalled(self._work.memo, key, lambda: link(source, target, mirrored=wish[1]))
