"""Which linked pictures are compared together.

Each piece of a collage links it to another photograph, so in a large set such links chain
thousands of unrelated pictures, whose matrices would fit in no memory.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from phylo_core.arrays import Affine, Size
from phylo_core.errors import PhyloError
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import carry, corners
from phylo_core.matching.links import Links
from phylo_core.table import connected

UNCUT_UP_TO = 300
MAX_GROUP = 2_000
MOSTLY = 0.5
FEW_CORES = 4


def groups(pictures: Sequence[Picture], links: Links) -> list[list[int]]:
    """The sets that links join, with the large ones cut apart where they are only chained.

    A core is a set of plain copies, and is never cut. Other links are taken widest first. They may
    add a few cores to a group, such as a small crop, but never join two groups of many.
    """
    size = len(pictures)
    large = {node for nodes in connected(size, links) if len(nodes) > UNCUT_UP_TO for node in nodes}
    shares = {
        (source, target): _shared(found.affine, pictures[source].size, pictures[target].size)
        for (source, target), found in links.items()
        if source in large
    }
    kept = [p for p in links if p not in shares or (links[p].firm and shares[p] >= MOSTLY)]
    cores = connected(size, kept)
    if len(largest := max(cores, key=len, default=[])) > MAX_GROUP:
        raise PhyloError(
            f"{len(largest):,} different images are copies of {pictures[largest[0]].name}, "
            f"and one family can have at most {MAX_GROUP:,}. Analyse them in parts"
        )
    group = {node: own for own in ([core] for core in cores) for node in own[0]}
    for pair in sorted(shares, key=lambda pair: (-shares[pair], pair)):
        few, many = sorted((group[node] for node in pair), key=len)
        if few is not many and len(few) <= FEW_CORES and sum(map(len, few + many)) <= MAX_GROUP:
            many += few
            group |= {node: many for core in few for node in core}
            kept.append(pair)
    return connected(size, kept)


def _shared(affine: Affine, source: Size, target: Size) -> float:
    """The share of the larger frame that both cover."""
    frames = [f.astype(np.float32) for f in (carry(affine, corners(source)), corners(target))]
    hulls = list(map(cv2.convexHull, frames))
    return cv2.intersectConvexConvex(hulls[0], hulls[1])[0] / max(map(cv2.contourArea, hulls))
