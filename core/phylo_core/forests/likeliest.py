"""The likeliest forest, when costs are negative log odds against being a root."""

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.forests.edmonds import beyond_any_forest, cheapest_branching

BISECTIONS = 50


def likeliest(costs: Array, *, trees: int | None = None) -> Forest:
    """The likeliest forest; if `trees` is given, the likeliest with that many or the fewest."""
    if trees is None:
        return cheapest_branching(costs, root_cost=0.0)
    # The dearer a root is, the fewer there are.
    high = beyond_any_forest(costs)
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
