"""Forests as a probability distribution: one whose edges cost c in all has odds exp(−c)."""

import numpy as np

from phylo_core.arrays import Array


def parent_probabilities(costs: Array) -> tuple[Array, float]:
    """The probability of each edge, with a last row for being a root, and the log of all odds.

    By the matrix-tree theorem (Koo et al. 2007), the odds of all forests add up to the determinant
    of a Laplacian, and its inverse gives each edge's share.
    """
    least = costs.min(axis=0, initial=0.0)
    edges, roots = np.exp(least - costs), np.exp(least)
    laplacian = np.diag(edges.sum(axis=0) + roots) - edges
    inverse = np.linalg.inv(laplacian)
    own = inverse.diagonal()
    shares = np.vstack([edges * (own - inverse.T), roots * own])
    return shares.clip(0, 1), float(np.linalg.slogdet(laplacian)[1] - least.sum())
