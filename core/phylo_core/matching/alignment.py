"""Aligning a whole set in about n steps: link likely pairs, keep the best tree, compose maps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.matching.likeness import likeness
from phylo_core.matching.links import Link, link
from phylo_core.matching.views import View
from phylo_core.work import Stage, Work

LINKING = Stage("Aligning", 0.32, 0.42)
TRIES_A_ROUND = 2
PATIENCE = 3
SMALL_CLUSTER = 3

Pair = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    """Some pictures that can all be laid over one another.

    Attributes:
        nodes: Their indices in the whole set.
        related: Which pairs of them may be copies.
        frames: The map from each to one common frame.
    """

    nodes: Array
    related: Array
    frames: Array

    def maps(self, sources: Array, targets: Array) -> Affine:
        affines: Affine = np.linalg.inv(self.frames)[targets] @ self.frames[sources]
        return affines


def align(views: Sequence[View], work: Work) -> list[Alignment]:
    """The groups of two or more pictures that could be linked."""
    links = _find_links(views, work)
    group, frames = np.arange(len(views)), np.tile(np.eye(3), (len(views), 1, 1))
    for (source, target), found in sorted(links.items(), key=lambda item: (item[1].error, item[0])):
        if group[source] != group[target]:
            moving = group == group[source]
            across = frames[target] @ found.affine @ np.linalg.inv(frames[source])
            frames[moving], group[moving] = across @ frames[moving], group[target]
    cluster, ends = _clusters(len(views), links), np.array(list(links))
    groups = (np.flatnonzero(group == label) for label in np.flatnonzero(np.bincount(group) > 1))
    return [
        Alignment(
            nodes,
            _related(cluster[nodes], np.searchsorted(nodes, ends[np.isin(ends[:, 0], nodes)])),
            frames[nodes],
        )
        for nodes in groups
    ]


def _related(cluster: Array, links: Array) -> Array:
    """Two large clusters with only loose links are most often two shots, so few pairs are kept."""
    small = np.bincount(cluster)[cluster] <= SMALL_CLUSTER
    related: Array = (cluster[:, None] == cluster) | small
    for source, target in links:
        related[source] |= cluster == cluster[target]
        related[target] |= cluster == cluster[source]
    np.fill_diagonal(related, False)
    return related | related.T


def _find_links(views: Sequence[View], work: Work) -> dict[Pair, Link]:
    """Each cluster tries its likeliest outsiders, until several rounds join no more of them."""
    alike, mirrored = likeness(views, work)
    links: dict[Pair, Link] = {}

    def attempt(pair: Pair) -> Link | None:
        source, target = views[pair[0]], views[pair[1]]

        def measure() -> list[Array]:
            found = link(source, target, mirrored=mirrored[pair])
            return [found.affine, np.array(found.error)] if found else []

        found = work.memo.recall(f"link {source.sha256} {target.sha256}", measure)
        return Link(found[0], float(found[1])) if found else None

    cluster, patience = np.arange(len(views)), PATIENCE
    while patience and (pairs := sorted(set(_likeliest_pairs(alike, cluster)))):
        for pair, found in zip(pairs, work.map(LINKING, attempt, pairs), strict=True):
            alike[pair] = alike[pair[::-1]] = 0
            if found:
                links[pair] = found
        before, cluster = cluster, _clusters(len(views), links)
        patience -= np.array_equal(before, cluster)
    return links


def _likeliest_pairs(alike: Array, cluster: Array) -> Iterable[Pair]:
    for label in np.unique(cluster):
        members = np.flatnonzero(cluster == label)
        offers = alike[members] * (cluster != label)
        for _ in range(TRIES_A_ROUND):
            member, other = divmod(int(offers.argmax()), len(cluster))
            if offers[member, other] > 0:
                yield min(int(members[member]), other), max(int(members[member]), other)
            offers[:, cluster == cluster[other]] = 0


def _clusters(size: int, links: dict[Pair, Link]) -> Array:
    cluster = np.arange(size)
    for (source, target), found in links.items():
        if found.firm:
            cluster[cluster == cluster[source]] = cluster[target]
    return cluster
