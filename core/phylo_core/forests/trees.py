"""Walking a forest, and laying its trees out for drawing."""

from collections import defaultdict

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest


def root_of_each(forest: Forest) -> Array:
    above: Array = np.where(forest == ROOT, np.arange(len(forest)), forest)
    for _ in range(len(forest).bit_length()):
        above = above[above]
    return above


def ancestors(forest: Forest, node: int) -> list[int]:
    """From the node's parent up to its root."""
    line = []
    while (node := int(forest[node])) != ROOT:
        line.append(node)
    return line


def children(forest: Forest) -> dict[int, list[int]]:
    """The children of each node, and under `ROOT` the roots."""
    below = defaultdict(list)
    for child, parent in enumerate(forest.tolist()):
        below[parent].append(child)
    return below


def trees(forest: Forest) -> list[list[int]]:
    """Each tree's nodes, depth first from its root. The largest tree comes first."""
    below, found = children(forest), []
    for root in below[ROOT]:
        nodes, waiting = [], [root]
        while waiting:
            nodes.append(waiting.pop())
            waiting += reversed(below[nodes[-1]])
        found.append(nodes)
    return sorted(found, key=len, reverse=True)


def tidy_layout(forest: Forest) -> list[dict[int, tuple[float, int]]]:
    """For each of `trees`, every node's place as (offset from the tree's edge, depth).

    As in Reingold and Tilford (1981), subtrees are pushed together until neighbours are one unit
    apart, and a parent is centred on its children.
    """
    below = children(forest)
    return [_lay_out(nodes, below) for nodes in trees(forest)]


def _lay_out(nodes: list[int], below: dict[int, list[int]]) -> dict[int, tuple[float, int]]:
    outlines: dict[int, list[tuple[float, float]]] = {}
    offsets: dict[int, float] = {}
    for node in reversed(nodes):
        joint: list[tuple[float, float]] = []
        for child in below[node]:
            outline = outlines.pop(child)
            gaps = (right + 1 - left for (_, right), (left, _) in zip(joint, outline, strict=False))
            offsets[child] = shift = max(gaps, default=0.0)
            moved = [(left + shift, right + shift) for left, right in outline]
            shared = [(old[0], new[1]) for old, new in zip(joint, moved, strict=False)]
            joint = shared + joint[len(shared) :] + moved[len(shared) :]
        middle = sum(joint[0]) / 2 if joint else 0.0
        for child in below[node]:
            offsets[child] -= middle
        outlines[node] = [(0.0, 0.0)] + [(left - middle, right - middle) for left, right in joint]
    places = {nodes[0]: (-min(left for left, _ in outlines[nodes[0]]), 0)}
    for node in nodes:
        offset, depth = places[node]
        places |= {child: (offset + offsets[child], depth + 1) for child in below[node]}
    return places
