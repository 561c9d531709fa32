"""Fitting one parent to one child: the edit that comes closest, and what it leaves unexplained."""

import math
from typing import NamedTuple

import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.learned import terms
from phylo_core.compare.learned.residuals import SHARPNESS, SUMMARY, summarise
from phylo_core.compare.learned.sampling import Pyramid
from phylo_core.compare.learned.solver import solve
from phylo_core.compare.learned.tiles import AREA, Tiles, dct
from phylo_core.compiled import kernel


class Effort(NamedTuple):
    """The fit is begun again, up to `attempts` times, while it moves the map by over `settled`."""

    tiles: int
    terms: int
    rounds: int
    attempts: int
    settled: float


QUICK = Effort(tiles=16, terms=terms.QUICK_TERMS, rounds=3, attempts=3, settled=0.45)
THOROUGH = Effort(tiles=72, terms=terms.ALL_TERMS, rounds=4, attempts=3, settled=0.25)


class Fit(NamedTuple):
    """`backward` maps the child onto the parent. The last three tell how each block fared."""

    backward: Affine
    features: Array
    tiles: Array
    residual: Array
    trust: Array


def fit(
    parent: Pyramid, child: Tiles, size: tuple[int, int], backward: Affine, effort: Effort
) -> Fit:
    frame = 2 / np.array(size, float)
    for _ in range(effort.attempts):
        chosen = terms.inside(backward, child.origins, parent[0].shape[1::-1], effort.tiles)
        if not len(chosen):
            nothing = np.zeros(SUMMARY + effort.terms + 1, np.float32)
            return Fit(backward, nothing, chosen, child.coefficients[:0], nothing[:0])
        values = np.empty((len(chosen), effort.terms, AREA), np.float32)
        terms.build(parent, backward, child.origins[chosen], child.channel, frame, values)
        values, target = dct(values), child.coefficients[chosen]
        weights, residual, trust = solve(values, target, child.steps, effort.rounds)
        summary = summarise(values, weights, target, child.steps, residual, trust)
        # A child with more contrast or sharpness shows the same shift more strongly.
        gain = max(weights[terms.PLAIN], 0.3) * math.exp(max(summary[SHARPNESS], 0))
        backward, shift = _moved(backward, weights / gain, child.origins[chosen], frame)
        if shift < effort.settled:
            break
    weights[terms.PLAIN] -= 1
    features = [summary, np.arcsinh(20 * weights), [np.log(shift + 0.003)]]
    return Fit(backward, np.concatenate(features, dtype=np.float32), chosen, residual, trust)


@kernel
def _moved(backward: Affine, weights: Array, origins: Array, frame: Array) -> tuple[Affine, float]:
    """The map with the fitted shifts taken in, and how far they move a typical tile."""
    moved, squares = backward.copy(), 0.0
    for axis in range(2):
        across, down, whole = weights[terms.SHIFTS + 3 * axis : terms.SHIFTS + 3 * axis + 3]
        across, down, whole = across * frame[0], down * frame[1], whole - across - down
        for row in range(2):
            moved[row, 0] += backward[row, axis] * across
            moved[row, 1] += backward[row, axis] * down
            moved[row, 2] += backward[row, axis] * whole
        for tile in range(len(origins)):
            squares += (
                across * (origins[tile, 0] + 8) + down * (origins[tile, 1] + 8) + whole
            ) ** 2
    shift = np.sqrt(squares / len(origins))
    # A few tiles cannot fix six terms, and a wild step means that the pictures do not match.
    return (moved, shift) if len(origins) >= 5 and shift < 8 else (backward, min(shift, 8.0))
