"""Finding the weights of the terms that leave the child's coefficients inside their cells.

A JPEG keeps only the cell, one quantisation step wide, in which each coefficient lay. The true
parent, rightly edited, falls inside nearly all of them. Least squares would aim for their middles,
and so take the coefficients that were rounded to zero for a blur.
"""

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.learned.terms import PLAIN
from phylo_core.compare.learned.tiles import AREA
from phylo_core.compiled import fast_kernel

BATCH = 256
MEANS_WEIGHT = 0.1


@fast_kernel
def solve(terms: Array, target: Array, steps: Array, rounds: int) -> tuple[Array, Array, Array]:
    """The weights, the residual, and how far each block is trusted not to be an overlay."""
    weights = np.zeros(terms.shape[1])
    weights[PLAIN] = 1
    residual, trust = np.empty(target.shape, np.float32), np.empty(4 * len(target), np.float32)
    for tile in range(len(terms)):
        for at in range(AREA):
            residual[tile, at] = target[tile, at] - terms[tile, PLAIN, at]
    for round_ in range(rounds):
        noise = _weigh(residual, steps, trust)
        change = _eliminate(_equations(terms, residual, steps, trust, noise, round_))
        for term in range(len(weights)):
            weights[term] += change[term]
        for tile in range(len(terms)):
            row = residual[tile]
            for term in range(len(weights)):
                amount, values = np.float32(change[term]), terms[tile, term]
                for at in range(AREA):
                    row[at] -= amount * values[at]
    _weigh(residual, steps, trust)
    return weights, residual, trust


@fast_kernel
def _weigh(residual: Array, steps: Array, trust: Array) -> float:
    """Set each block's trust, and return the noise that would explain how far cells are missed."""
    blocks, zero = residual.reshape(-1, 64), np.float32(0)
    sums, counts = np.empty(len(blocks), np.float32), np.empty(len(blocks), np.float32)
    for block in range(len(blocks)):
        energy = total = count = zero
        for at in range(64):
            excess = max(abs(blocks[block, at]) - np.float32(0.5) * steps[at], zero)
            energy += excess * excess * np.float32(1 if at else MEANS_WEIGHT)
            total += excess * np.float32(at > 0)
            count += np.float32(excess > 0) * np.float32(at > 0)
        trust[block], sums[block], counts[block] = energy, total, count
    typical = 0.0
    for energy in trust:
        typical += np.log(energy + np.float32(4))
    typical = 8 * np.exp(typical / len(trust))
    missed, misses = 0.0, 1.0
    for block in range(len(blocks)):
        trust[block] = 1 / (1 + trust[block] / typical) ** 2
        missed, misses = missed + trust[block] * sums[block], misses + trust[block] * counts[block]
    return max(missed / misses / 0.63, 0.3)


@fast_kernel
def _equations(
    terms: Array, residual: Array, steps: Array, trust: Array, noise: float, round_: int
) -> Array:
    """Newton's equations for the squared distance to the cells, each narrowed by the noise.

    A few coefficients that are inside their cells take part too, asking to stay where they are.
    """
    count = terms.shape[1]
    equations, filled = np.zeros((count + 1, count + 1)), 0
    rows = np.empty((count + 1, BATCH + AREA + 16), np.float32)
    active, scales = np.empty(AREA, np.uint64), np.empty(AREA, np.float32)
    for tile in range(len(terms)):
        taken, goals = np.uint64(0), rows[count, filled:]
        for block in range(4):
            weight = np.sqrt(trust[4 * tile + block])
            for at in range(64 * block, 64 * block + 64):
                miss = residual[tile, at]
                excess = abs(miss) - max(
                    np.float32(0.5) * steps[at] - np.float32(noise), np.float32(0)
                )
                scale = weight * (np.float32(1) if excess > 0 else np.float32(0.5))
                scale *= np.float32(1 if at & 63 else MEANS_WEIGHT**0.5)
                active[taken], scales[taken] = at, scale
                goals[taken] = scale * np.copysign(max(excess, np.float32(0)), miss)
                taken += np.uint64((excess > 0) | ((at + 3 * tile + round_) % 17 == 0))
        for term in range(count):
            values, row = terms[tile, term], rows[term, filled:]
            for index in range(taken):
                row[index] = scales[index] * values[active[index]]
        filled += int(np.int64(taken))
        if filled >= BATCH or tile == len(terms) - 1:
            _accumulate(rows, filled, equations)
            filled = 0
    return equations[:count]


@fast_kernel
def _accumulate(rows: Array, length: int, equations: Array) -> None:
    padded = np.uint64(min(-(-length // 32) * 32, rows.shape[1]))
    rows[:, length:padded] = 0
    for first in range(len(rows) - 1):
        for second in range(first, len(rows)):
            total = np.float32(0)
            for at in range(padded):
                total += rows[first, at] * rows[second, at]
            equations[first, second] += total


@fast_kernel
def _eliminate(equations: Array) -> Array:
    """Solve symmetric equations given by their upper half, with a ridge for terms that repeat."""
    count = len(equations)
    for row in range(count):
        equations[row, row] = equations[row, row] * (1 + 2e-5) + 20
    for pivot in range(count):
        for row in range(pivot + 1, count):
            factor = equations[pivot, row] / equations[pivot, pivot]
            for column in range(row, count + 1):
                equations[row, column] -= factor * equations[pivot, column]
    solution = np.empty(count)
    for row in range(count - 1, -1, -1):
        rest = equations[row, count]
        for column in range(row + 1, count):
            rest -= equations[row, column] * solution[column]
        solution[row] = rest / equations[row, row]
    return solution
