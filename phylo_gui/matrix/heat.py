"""The matrix as numbers to draw: ordered by tree, and scaled to colours."""

from dataclasses import dataclass

import numpy as np

from phylo_core import Analysis
from phylo_core.arrays import Array
from phylo_core.forests.trees import trees

QUANTILES = 101


@dataclass(frozen=True, eq=False)
class Heat:
    """Colours follow rank, or the huge costs of unrelated pairs would hide all others' detail.

    Attributes:
        order: The node of each row and column.
        blocks: The size of each tree, in that order.
        ranks: Each cost's rank from 0 to 1, and NaN where nothing was measured.
        quantiles: The costs at evenly spaced ranks.
    """

    analysis: Analysis
    algorithm: str
    order: list[int]
    blocks: list[int]
    ranks: Array
    quantiles: Array

    @classmethod
    def of(cls, analysis: Analysis, algorithm: str) -> "Heat":
        found = trees(analysis.forests[algorithm])
        order = [node for tree in found for node in tree]
        costs = analysis.costs.among(order)
        measured, steps = np.isfinite(costs), np.linspace(0, 1, QUANTILES)
        quantiles = np.quantile(costs[measured], steps) if measured.any() else np.empty(0)
        ranks = np.full(costs.shape, np.nan, np.float32)
        if measured.any():
            ranks[measured] = np.interp(costs[measured], quantiles, steps)
        return cls(analysis, algorithm, order, [len(tree) for tree in found], ranks, quantiles)
