"""The matrix as numbers to draw: ordered by tree, and scaled to colours."""

import math
from dataclasses import dataclass

import numpy as np

from phylo_core import Analysis
from phylo_core.arrays import Array
from phylo_core.forests.trees import trees

QUANTILES = 101
MOST_CELLS = 512


@dataclass(frozen=True, eq=False)
class Heat:
    """Colours follow rank, or the huge costs of unrelated pairs would hide all others' detail.

    Attributes:
        order: The node of each row and column.
        blocks: The size of each tree, in that order.
        cells: The row and column of each measured pair.
        ranks: The rank of each of their costs, from 0 to 1.
        quantiles: The costs at evenly spaced ranks.
    """

    analysis: Analysis
    algorithm: str
    order: list[int]
    blocks: list[int]
    cells: Array
    ranks: Array
    quantiles: Array

    @classmethod
    def of(cls, analysis: Analysis, algorithm: str) -> "Heat":
        found = trees(analysis.forests[algorithm])
        order = [node for tree in found for node in tree]
        table, steps = analysis.costs, np.linspace(0, 1, QUANTILES)
        edges = list(table)
        costs = np.array([table[edge] for edge in edges])
        cells = np.argsort(order)[np.array(edges, int).reshape(-1, 2)]
        cells, costs = cells[np.isfinite(costs)], costs[np.isfinite(costs)]
        quantiles = np.quantile(costs, steps) if len(costs) else costs
        ranks = np.interp(costs, quantiles, steps) if len(costs) else costs
        return cls(analysis, algorithm, order, list(map(len, found)), cells, ranks, quantiles)

    def patch(self, rows: range, columns: range) -> tuple[Array, int]:
        """The ranks in a part of the matrix, NaN where unmeasured, and the pairs to a cell's side.

        A part that is too large for a screen is coarsened, and each cell shows its least cost.
        """
        step = math.ceil(max(len(rows), len(columns), 1) / MOST_CELLS)
        shape = [math.ceil(max(len(span), 1) / step) for span in (rows, columns)]
        places = (self.cells - (rows.start, columns.start)) // step
        inside = ((places >= 0) & (places < shape)).all(axis=1)
        image = np.full(shape, np.nan, np.float32)
        np.fmin.at(image, tuple(places[inside].T), self.ranks[inside].astype(np.float32))
        return image, step
