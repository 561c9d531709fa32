"""Reading a fit's residual: does compression alone explain it?"""

import math

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.learned.terms import COLOURS, FILTERS, PLAIN
from phylo_core.compiled import fast_kernel

BANDS = 5
BAND = np.digitize(np.add.outer(np.arange(8), np.arange(8)).ravel(), [1, 3, 6, 9])
_MEASURES = 8
_POWERS = 4
SUMMARY = BANDS * _MEASURES + 2 * _POWERS + 4
"""By band: the residual, three measures of missed cells, two of the lattice, two of sharpness."""
MISSES, SHARPNESS = BANDS * _MEASURES + _POWERS + 1, SUMMARY - 4
_F = np.float32


def likeness(summary: Array) -> float:
    """The correlation of parent and child in the coarsest detail."""
    energies, slope = summary[6 * BANDS + 1], summary[7 * BANDS + 1]
    return math.sinh(slope) / math.exp(energies / 2)


@fast_kernel
def summarise(
    terms: Array, weights: Array, target: Array, steps: Array, residual: Array, trust: Array
) -> Array:
    """`SUMMARY` numbers, mostly logarithms."""
    sums, zero = np.zeros((11, 64), np.float32), _F(0)
    blocks = np.empty((2, len(trust)), np.float32)
    for block in range(len(trust)):
        tile, start, weight = block // 4, block % 4 * 64, trust[block]
        misses, values = residual[tile, start : start + 64], target[tile, start : start + 64]
        plains, squares, excesses = terms[tile, PLAIN, start : start + 64], zero, zero
        for at in range(64):
            step, miss, value = steps[at], misses[at], values[at]
            excess = max(abs(miss) - _F(0.5) * step, zero)
            cells = (value - miss) / step
            # A picture made from the child lies near the child's lattice; its parent does not.
            counted = weight * _F(abs(cells) > 0.5)
            sums[0, at] += weight * miss * miss
            sums[1, at] += weight * excess * excess
            sums[2, at] += weight * min(excess, _F(1))
            sums[3, at] += counted * excess
            sums[4, at] += counted * abs(cells - np.rint(cells))
            sums[5, at] += counted
            sums[6, at] += weight * value * value
            sums[7, at] += weight * plains[at] * plains[at]
            sums[8, at] += weight * plains[at] * value
            sums[9, at] += weight
            sums[10, at] += counted * miss * np.copysign(_F(1), cells) / step
            squares += miss * miss * _F(at > 0)
            excesses += excess * excess * _F(at > 0)
        blocks[0, block], blocks[1, block] = squares / 63 + 0.02, excesses / 63 + 0.002
    bands = np.zeros((BANDS, len(sums)))
    for measure in range(len(sums)):
        for at in range(64):
            bands[BAND[at], measure] += sums[measure, at]
    summary = np.zeros(SUMMARY, np.float32)
    for band in range(BANDS):
        total, out = bands[band], summary[band::BANDS]
        count, counted = total[9] + 1e-6, total[5]
        out[0], out[1] = np.log(total[0] / count + 0.01), np.log(total[1] / count + 1e-4)
        out[2], out[3] = (
            np.log(total[2] / count + 1e-4),
            np.log((total[3] + 0.1) / (counted + 2) + 1e-3),
        )
        out[4], out[5] = np.log((total[4] + 0.5) / (counted + 2)), total[10] / (counted + 2)
        out[6] = np.log((total[6] / count + 0.1) / (total[7] / count + 0.1))
        out[7] = np.arcsinh((total[8] / count + 0.1) / (total[7] / count + 0.1))
    rest = summary[BANDS * _MEASURES :]
    for kind in range(2):
        least = mean_log = mean_root = mean = 0.0
        for energy in blocks[kind]:
            least, mean_log = least + 1 / energy, mean_log + np.log(energy)
            mean_root, mean = mean_root + np.sqrt(energy), mean + energy
        out, count = rest[kind * _POWERS :], len(trust)
        out[0], out[1] = -np.log(least / count), mean_log / count
        out[2], out[3] = 2 * np.log(mean_root / count), np.log(mean / count)
    rest[-3], rest[-2] = bands[0, 9] / len(trust), np.log(len(trust))
    rest[-1] = np.log((bands[1, 5] + bands[2, 5] + bands[3, 5] + bands[4, 5] + 1) / len(trust))
    summary[SHARPNESS] = _sharpness(terms, weights, target, residual, trust)
    return summary


@fast_kernel
def _sharpness(terms: Array, weights: Array, target: Array, residual: Array, trust: Array) -> float:
    """The logarithm of the gain that the fitted filter has at middle frequencies."""
    filtered, along, whole = np.empty(target.shape[1], np.float32), 1.0, 1.0
    for tile in range(len(target)):
        filtered[:] = 0
        for term in range(FILTERS, min(COLOURS, len(weights))):
            amount, values = _F(weights[term]), terms[tile, term]
            for at in range(len(filtered)):
                filtered[at] += amount * values[at]
        for at in range(len(filtered)):
            if BAND[at & 63] == 2:
                fitted, weight = target[tile, at] - residual[tile, at], trust[4 * tile + at // 64]
                along += weight * fitted * (fitted - filtered[at])
                whole += weight * (fitted - filtered[at]) ** 2
    return float(np.log(min(max(along / whole, 0.02), 20)))
