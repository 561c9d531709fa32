"""What a forest cannot say: shared regions, look-alikes, and dates that contradict it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations

import numpy as np

from phylo_core.arrays import ROOT, Box, Edge, Forest
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.geometry import bounds
from phylo_core.forests.trees import ancestors
from phylo_core.images.reader import Picture
from phylo_core.table import connected

PARTLY = 0.8
TIME_ZONES = timedelta(hours=26)


@dataclass(frozen=True)
class Overlap:
    """Two roots of one family that share a region, though each shows much that the other lacks."""

    one: int
    other: int
    one_box: Box
    other_box: Box


@dataclass(frozen=True)
class Anachronism:
    """A picture whose metadata says that it is older than one of its ancestors says it is."""

    node: int
    claimed: datetime
    ancestor: int
    ancestor_claimed: datetime


def find_overlaps(
    families: Sequence[list[int]], forest: Forest, images: Sequence[Picture], comparison: Comparison
) -> Iterator[Overlap]:
    for family in families:
        for one, other in combinations([node for node in family if forest[node] == ROOT], 2):
            if (affine := comparison.map(one, other)) is not None:
                sizes = images[one].size, images[other].size
                boxes = bounds(np.linalg.inv(affine), *sizes[::-1]), bounds(affine, *sizes)
                shares = np.prod(np.array(boxes)[:, 2:] / sizes, axis=1)
                if 0 < shares.min() <= shares.max() < PARTLY:
                    yield Overlap(one, other, *boxes)


def find_anachronisms(forest: Forest, dates: Mapping[int, list[datetime]]) -> Iterator[Anachronism]:
    """Even its latest date is before an ancestor's earliest, in whatever time zones they are."""
    for node, claims in dates.items():
        above = [other for other in ancestors(forest, node) if other in dates]
        if above:
            latest = max(above, key=lambda other: dates[other][0])
            if claims[-1] + TIME_ZONES < dates[latest][0]:
                yield Anachronism(node, claims[-1], latest, dates[latest][0])


def find_look_alikes(families: Sequence[list[int]], shots: Sequence[Edge]) -> list[list[int]]:
    """Sets of families, by their indices, that show one scene."""
    family_of = {node: index for index, family in enumerate(families) for node in family}
    sets = connected(len(families), ((family_of[one], family_of[other]) for one, other in shots))
    return [indices for indices in sets if len(indices) > 1]
