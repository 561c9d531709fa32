"""What was measured on the candidate edges within one group of aligned pictures."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phylo_core.arrays import Affine, Array


@dataclass(frozen=True)
class Evidence:
    """Edges among `size` pictures.

    Attributes:
        parents, children: The ends of each edge, ordered by parent and then by child.
        backward: Each edge's map from the child onto the parent.
        features: A row for each edge.
        rivals: Pairs of edges into one child, grouped by the first; `contests` has a row for each.
    """

    size: int
    parents: Array
    children: Array
    backward: Affine
    features: Array
    rivals: Array = field(default_factory=lambda: np.zeros((0, 2), int))
    contests: Array = field(default_factory=lambda: np.zeros((0, 0)))

    @cached_property
    def reverse(self) -> Array:
        """For each edge, the row of the edge that runs the other way, or its own if none does."""
        rows = np.arange(len(self.parents))
        found = self.matrix(rows, -1)[self.children, self.parents].astype(int)
        return np.where(found < 0, rows, found)

    def matrix(self, values: Array, fill: float) -> Array:
        table = np.full((self.size, self.size), fill, float)
        table[self.parents, self.children] = values
        return table
