"""Aligning every pair from about n links: keep the best tree of them, and compose its maps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.images.reader import Picture
from phylo_core.matching import grouping
from phylo_core.matching.linker import clusters
from phylo_core.matching.links import Links
from phylo_core.table import spanning

SMALL_CLUSTER = 3


@dataclass(frozen=True)
class Alignment:
    """Some pictures that can all be laid over one another.

    Attributes:
        nodes: Their indices in the whole set.
        links: The pairs of them that were aligned directly.
        related: Which pairs of them may be copies.
        frames: The map from each to one common frame.
    """

    nodes: Array
    links: Array
    related: Array
    frames: Array

    def maps(self, sources: Array, targets: Array) -> Affine:
        affines: Affine = np.linalg.inv(self.frames)[targets] @ self.frames[sources]
        return affines


def align(pictures: Sequence[Picture], links: Links) -> list[Alignment]:
    """The groups of two or more pictures that links join."""
    links = {pair: found for pair, found in links.items() if math.isfinite(found.error)}
    groups = [nodes for nodes in grouping.groups(pictures, links) if len(nodes) > 1]
    place = {node: (g, i) for g, nodes in enumerate(groups) for i, node in enumerate(nodes)}
    within: list[Links] = [{} for _ in groups]
    for (source, target), found in links.items():
        if source in place and target in place and place[source][0] == place[target][0]:
            within[place[source][0]][place[source][1], place[target][1]] = found
    return [
        Alignment(
            np.array(nodes),
            np.array(list(own)),
            _related(len(nodes), own),
            _frames(len(nodes), own),
        )
        for nodes, own in zip(groups, within, strict=True)
    ]


def _frames(size: int, links: Links) -> Array:
    """Compose the maps along the spanning tree of least error."""
    tree, frames = np.arange(size), np.tile(np.eye(3), (size, 1, 1))
    for source, target in spanning(size, sorted(links, key=lambda pair: (links[pair].error, pair))):
        moving = tree == tree[source]
        across = frames[target] @ links[source, target].affine @ np.linalg.inv(frames[source])
        frames[moving], tree[moving] = across @ frames[moving], tree[target]
    return frames


def _related(size: int, links: Links) -> Array:
    """Two large clusters with only loose links are most often two shots, so few pairs are kept."""
    cluster = np.empty(size, int)
    for label, nodes in enumerate(clusters(size, links)):
        cluster[nodes] = label
    related: Array = (cluster[:, None] == cluster) | (
        np.bincount(cluster)[cluster] <= SMALL_CLUSTER
    )
    for source, target in links:
        related[source] |= cluster == cluster[target]
        related[target] |= cluster == cluster[source]
    np.fill_diagonal(related, False)
    return related | related.T
