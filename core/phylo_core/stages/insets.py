"""Whole photographs that were set into a picture whose host is absent or plain, as in a collage."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import Affine, Array, Box
from phylo_core.compare.donors import could_be_pasted, mostly_within
from phylo_core.compare.geometry import bounds
from phylo_core.compare.seams import inset
from phylo_core.forests.trees import ancestors
from phylo_core.matching.linker import firm
from phylo_core.matching.links import Links

MOST_SHARE = 0.5
"""A photograph that fills more of a picture than this was framed, rather than pasted."""


def find_insets(analysis: Analysis, links: Links, family: Array) -> dict[int, dict[Box, int]]:
    """For each picture that has any, the boxes that hold the whole of another, and which.

    One alone, from the picture's own family, is left out: that is a screenshot or a margin.
    """
    found: dict[int, dict[Box, int]] = defaultdict(dict)
    maps = {pair: links[pair].affine for pair in firm(links)}
    maps |= {(target, source): np.linalg.inv(affine) for (source, target), affine in maps.items()}
    for source, holder in sorted(maps):
        if line := list(_holding(analysis, source, holder, maps[source, holder])):
            node, box = line[-1]
            taken = (*found[node], *added_to(analysis, node))
            known = any(mostly_within(box, one) or mostly_within(one, box) for one in taken)
            if not known and node not in ancestors(analysis.forests["fusion"], source):
                found[node][box] = source
    return {
        node: boxes
        for node, boxes in found.items()
        if len(boxes) > 1 or any(family[source] != family[node] for source in boxes.values())
    }


def added_to(analysis: Analysis, node: int) -> tuple[Box, ...]:
    """What a picture shows and its parent does not."""
    changes = analysis.changes.get((int(analysis.forests["fusion"][node]), node))
    return changes.regions if changes else ()


def _holding(
    analysis: Analysis, source: int, holder: int, affine: Affine
) -> Iterator[tuple[int, Box]]:
    """The holder and its ancestors, as far back as they have the source set into them."""
    images, forest = analysis.images, analysis.forests["fusion"]
    for node in (holder, *ancestors(forest, holder)):
        picture = images[node]
        area = abs(np.linalg.det(affine)) * math.prod(images[source].size)
        if area > MOST_SHARE * math.prod(picture.size):
            return
        box = bounds(affine, images[source].size, picture.size)
        if not (could_be_pasted(box, picture) and inset(picture, box)):
            return
        yield node, box
        if changes := analysis.changes.get((int(forest[node]), node)):
            affine = np.linalg.solve(changes.matrix, affine)
