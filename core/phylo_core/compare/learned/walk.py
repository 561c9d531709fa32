"""Choosing the pairs to screen in a family too large for all of them.

Two copies differ more the further apart they are in their tree. So the best candidates so far
point to better ones, as in nearest-neighbour descent (Dong, Charikar and Li 2011).
"""

import numpy as np

from phylo_core.arrays import Array
from phylo_core.matching.alignment import Alignment

ALL_PAIRS_UP_TO = 64
AT_RANDOM = 4
BEST = 6
FOLLOWED = 3
ROUNDS = 12


def first_pairs(alignment: Alignment) -> Array:
    """As a symmetric mask."""
    related, size = alignment.related, len(alignment.nodes)
    if related.sum() <= ALL_PAIRS_UP_TO * size:
        return related
    pairs = np.random.default_rng(0).random((size, size), np.float32) < AT_RANDOM / size
    pairs[*alignment.links.T] = True
    return np.asarray((pairs | pairs.T) & related)


def next_pairs(misses: Array, related: Array) -> Array:
    """`misses[parent, child]` is how badly a fit did, and infinite for a pair not yet tried."""
    nodes, pairs = np.arange(len(misses)), np.zeros_like(related)
    best = np.argsort(misses, axis=0, kind="stable")[:BEST]
    # From each of a child's best candidates, step up to that one's best, and down to its children.
    pairs[best[:FOLLOWED, best], nodes] = True
    for candidate in best:
        pairs |= best[0][:, None] == candidate
    for candidate in best[:FOLLOWED]:
        pairs |= best[1][:, None] == candidate
    return np.asarray((pairs | pairs.T) & related & np.isinf(misses))
