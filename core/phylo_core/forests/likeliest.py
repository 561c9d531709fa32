"""Forests as a probability distribution: one whose edges cost c in all has odds exp(−c)."""

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.forests.edmonds import cheapest_branching

BISECTIONS = 50


def likeliest(costs: Array, *, trees: int | None = None) -> Forest:
    """The likeliest forest; if `trees` is given, the likeliest with that many or the fewest."""
    if trees is None:
        return cheapest_branching(costs, root_cost=0.0)
    # The dearer a root is, the fewer there are.
    high = 1 + 2 * len(costs) * np.abs(costs[np.isfinite(costs)]).max(initial=0)
    low = -high
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        forest = cheapest_branching(costs, root_cost=middle)
        if (roots := np.count_nonzero(forest == ROOT)) == trees:
            return forest
        low, high = (middle, high) if roots > trees else (low, middle)
    # Tied edges come and go together, so cut the dearest one by one.
    forest = cheapest_branching(costs, root_cost=high)
    paid = np.where(forest == ROOT, np.inf, costs[forest, np.arange(len(costs))])
    forest[np.argsort(-paid, kind="stable")[:trees]] = ROOT
    return forest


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
