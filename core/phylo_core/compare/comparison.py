"""What either method of comparing a set of pictures returns."""

from dataclasses import dataclass

from phylo_core.arrays import Affine, Array


@dataclass(frozen=True)
class Comparison:
    """`costs[parent, child]`, and the map from parent to child pixels wherever it is finite."""

    costs: Array
    maps: dict[tuple[int, int], Affine]
