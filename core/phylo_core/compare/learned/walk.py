"""Choosing the pairs to screen in a family too large for all of them.

Two copies differ more the further apart they are in their tree. So the best candidates so far
point to better ones, as in nearest-neighbour descent (Dong, Charikar and Li 2011).
"""

import numpy as np

from phylo_core.arrays import Array
from phylo_core.matching.alignment import Alignment

ALL_PAIRS_UP_TO = 64
AT_RANDOM = 4
BEST = 5
FOLLOWED = 3
ROUNDS = 6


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
    nodes = np.arange(len(misses))
    parents = np.argsort(misses, axis=0, kind="stable")[:BEST]
    # A picture's own compression adds to the misses of all its parents, so take that away.
    behind = misses - misses[parents[BEST - 1], nodes].clip(max=1e9)
    near = np.vstack([parents, np.argsort(behind.T, axis=0, kind="stable")[:FOLLOWED]])
    pairs = np.zeros_like(related)
    pairs[near[:, parents[:FOLLOWED]], nodes] = True
    pairs[parents[:FOLLOWED, near[BEST:]], nodes] = True
    return np.asarray((pairs | pairs.T) & related & np.isinf(misses))
