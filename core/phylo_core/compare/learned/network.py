"""The scorer: a small network that turns an edge's inputs into its log odds against a root."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from phylo_core.arrays import Array

SUREST = 20.0
"""Beyond such log odds, adding up the odds of all forests would run out of digits."""


@dataclass(frozen=True)
class Network:
    """Networks of two hidden layers, stacked on the first axis, whose scores are averaged."""

    mean: Array
    spread: Array
    first: Array
    first_bias: Array
    second: Array
    second_bias: Array
    last: Array
    last_bias: Array

    @classmethod
    def unpack(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        return cls(*(arrays[f"{name}.{field.name}"].astype(np.float32) for field in fields(cls)))

    def pack(self, name: str) -> dict[str, Array]:
        return {f"{name}.{key}": array.astype(np.float16) for key, array in vars(self).items()}

    def standardise(self, inputs: Array) -> Array:
        """Values far outside those of training count for no more than the most extreme of them."""
        standard: Array = ((inputs - self.mean) / self.spread).clip(-6, 6)
        return standard

    def layers(self, standard: Array) -> tuple[Array, Array, Array]:
        first = np.maximum(standard @ self.first + self.first_bias, 0)
        second = np.maximum(first @ self.second + self.second_bias, 0)
        return first, second, SUREST * np.tanh((second @ self.last + self.last_bias) / SUREST)

    def __call__(self, inputs: Array) -> Array:
        scores: Array = self.layers(self.standardise(inputs))[-1].mean(axis=0)[:, 0]
        return scores
