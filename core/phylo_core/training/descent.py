"""Training a scorer on the likelihood of whole forests."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.learned.network import SUREST, Network
from phylo_core.compare.odds import parent_probabilities

CASES_A_STEP = 8
LEARNING_RATE = 2e-3
DROPOUT = 0.1
WEIGHTS = [field.name for field in fields(Network)][2:]


@dataclass(frozen=True)
class Lesson:
    """A row of inputs for each edge of one group, and whether each is true.

    Given the `edges`, a parent and a child for each row, the rows compete as one forest, beside
    any other edges whose costs are `settled`. Otherwise each is a yes or no by itself.
    """

    inputs: Array
    goal: Array
    edges: Array | None = None
    settled: Array | None = None
    weight: float = 1.0

    def probabilities(self, scores: Array) -> Array:
        if self.edges is None:
            return np.asarray(1 / (1 + np.exp(-scores)))
        size = self.edges.max() + 1
        costs = np.full((size, size), np.inf) if self.settled is None else self.settled.copy()
        costs[*self.edges] = -scores
        return np.asarray(parent_probabilities(costs)[0][*self.edges])


class Recipe(NamedTuple):
    widths: tuple[int, int]
    epochs: int
    decay: float


def train(
    lessons: Sequence[Lesson], recipe: Recipe, seed: int, unseen: range = range(0)
) -> Network:
    """One network, by AdamW (Loshchilov and Hutter 2019), from all but the `unseen` lessons."""
    rng = np.random.default_rng(seed)
    network = _untrained(np.vstack([lesson.inputs[::7] for lesson in lessons]), recipe.widths, rng)
    moments = {name: np.zeros((2, *getattr(network, name).shape), np.float32) for name in WEIGHTS}
    seen = [index for index in range(len(lessons)) if index not in unseen]
    order = np.concatenate([rng.permutation(seen) for _ in range(recipe.epochs)])
    batches = np.array_split(order, -(-len(order) // CASES_A_STEP))
    for step, batch in enumerate(batches, start=1):
        slopes = _slopes(network, [lessons[index] for index in batch], rng)
        rate = LEARNING_RATE * min(step / 100, 1) * (1 - step / len(batches))
        for name, slope in zip(WEIGHTS, slopes, strict=True):
            weights, (mean, square) = getattr(network, name), moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope**2 - square)
            weights -= rate * (
                mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-6) + recipe.decay * weights
            )
    return network


def together(networks: Sequence[Network]) -> Network:
    """Networks that were trained on the same lessons, as one."""
    stacked = {name: np.concatenate([getattr(n, name) for n in networks]) for name in WEIGHTS}
    return replace(networks[0], **stacked)


def _untrained(inputs: Array, widths: tuple[int, int], rng: np.random.Generator) -> Network:
    sizes, layers = (inputs.shape[1], *widths, 1), []
    for before, after in pairwise(sizes):
        layers.append(rng.standard_normal((1, before, after), np.float32) / before**0.5)
        layers.append(np.zeros((1, 1, after), np.float32))
    return Network(inputs.mean(axis=0), inputs.std(axis=0) + 0.05, *layers)


def _slopes(network: Network, lessons: list[Lesson], rng: np.random.Generator) -> list[Array]:
    """The slope of −log P(true forest) by an edge's score is its probability less the truth."""
    standard = network.standardise(np.vstack([lesson.inputs for lesson in lessons]))
    standard *= (rng.integers(0, 256, standard.shape, np.uint8) >= 256 * DROPOUT) / np.float32(
        1 - DROPOUT
    )
    first, second, scores = (layer[0] for layer in network.layers(standard))
    shares = np.split(
        scores[:, 0], np.cumsum([len(lesson.goal) for lesson in lessons[:-1]], dtype=int)
    )
    errors = [
        lesson.weight * (lesson.probabilities(share) - lesson.goal)
        for lesson, share in zip(lessons, shares, strict=True)
    ]
    by_last = np.concatenate(errors, dtype=np.float32)[:, None] * (1 - (scores / SUREST) ** 2)
    by_second = by_last * network.last[0].T * (second > 0)
    by_first = by_second @ network.second[0].T * (first > 0)
    pairs = (standard, by_first), (first, by_second), (second, by_last)
    return [slope for below, by in pairs for slope in (below.T @ by, by.sum(axis=0))]
