"""Asking whether another picture knows something about a child that its supposed parent does not.

All that a child has of the photograph came through its parent. So given the true parent, no other
picture adds anything, unless it was made from the child. Where the parent is really a sibling, any
other sibling helps: it points the way from that one's compression back to their common source.
"""

from typing import NamedTuple

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.learned.residuals import BAND, BANDS
from phylo_core.compare.learned.tiles import Tiles
from phylo_core.compiled import fast_kernel

_BY_BAND = np.eye(BANDS, dtype=np.float32)[BAND]
_F = np.float32
PULL = 1
"""The column that tells best whether the rival helps."""


class Rival(NamedTuple):
    """How one picture fared as a child's parent: on each block of some `tiles`, and in `misses` on
    each cell of the frame."""

    tiles: Array
    residual: Array
    trust: Array
    misses: Array


def contests(rivals: list[Rival], pairs: Array, child: Tiles, detail: Array) -> Array:
    """A row for each pair of indices: a supposed parent, and another picture."""
    by_block = np.zeros((len(pairs), 6))
    by_frequency = np.zeros((len(pairs), 9, 64), np.float32)
    for row, (ours, theirs) in enumerate(pairs.tolist()):
        fits = rivals[ours][:3], rivals[theirs][:3]
        _add_up(*fits, child.coefficients, child.steps, by_block[row], by_frequency[row])
    misses = np.array([rival.misses for rival in rivals])[pairs]
    return np.hstack([_pulls(by_frequency), _leads(by_block), _shares(misses, detail)])


def _pulls(by_frequency: Array) -> Array:
    """How far the parent's misses point towards the rival, by band and then for all detail.

    A miss counts by its excess over its cell, or whole where the child kept a coefficient.
    """
    sums = (by_frequency @ _BY_BAND).swapaxes(0, 1)
    pull, excesses, gaps, kept_pull, kept_misses, kept_gaps, misses, *_ = sums
    by_band = [
        pull / np.sqrt(excesses * gaps + 1e-8),
        kept_pull / np.sqrt(kept_misses * kept_gaps + 1e-8),
        np.arcsinh(5 * kept_pull / (kept_gaps + 1e-4)),
        np.log((gaps + 1e-4) / (misses + 1e-4)),
    ]
    pull, excesses, gaps, *_, whole_pull, pull_back = sums[:, :, 1:].sum(axis=2, keepdims=True)
    slopes = [np.arcsinh(p / (gaps + 1e-3)) for p in (30 * pull, whole_pull, 30 * pull_back)]
    correlation = np.arcsinh(10 * pull / np.sqrt(excesses * gaps + 1e-8))
    return np.hstack([*by_band, *slopes, correlation, np.log(excesses / (gaps + 1e-3) + 1e-3)])


def _leads(by_block: Array) -> Array:
    """By how much, and how steadily, the parent's residual and its missed cells are the smaller."""
    count, leads, squares = by_block[:, :1] + 1e-3, by_block[:, 1:3], by_block[:, 3:5]
    steady = leads / np.sqrt(squares + 1e-4)
    return np.hstack([np.arcsinh(30 * leads / count), np.arcsinh(steady), by_block[:, 5:] / count])


def _shares(misses: Array, detail: Array) -> Array:
    """How much of the child only one of the two explains, by area and by detail."""
    worse = (misses - misses[:, ::-1] - 2).clip(0)
    shares = np.hstack([worse.mean(axis=2), worse @ detail / len(detail)])
    return np.asarray(np.log(shares + 2e-3))


@fast_kernel
def _add_up(
    ours: tuple[Array, Array, Array],
    theirs: tuple[Array, Array, Array],
    coefficients: Array,
    steps: Array,
    by_block: Array,
    by_frequency: Array,
) -> None:
    zero, other = _F(0), 0
    for tile in range(len(ours[0])):
        while other < len(theirs[0]) - 1 and theirs[0][other] < ours[0][tile]:
            other += 1
        if not len(theirs[0]) or theirs[0][other] != ours[0][tile]:
            continue
        for block in range(4):
            a, b = ours[1][tile, 64 * block :], theirs[1][other, 64 * block :]
            values = coefficients[ours[0][tile], 64 * block :]
            a_a = b_b = apart = a_out = b_out = zero
            for at in range(1, 64):
                a_excess, b_excess = _excess(a[at], steps[at]), _excess(b[at], steps[at])
                a_a, b_b = a_a + a[at] * a[at], b_b + b[at] * b[at]
                a_out, b_out = a_out + a_excess * a_excess, b_out + b_excess * b_excess
                apart += (a[at] - b[at]) * (a[at] - b[at])
            weight = min(ours[2][4 * tile + block], theirs[2][4 * other + block])
            raw, out = np.log((a_a + 1) / (b_b + 1)), np.log((a_out + 1) / (b_out + 1))
            by_block[0] += weight
            by_block[1] += weight * raw
            by_block[2] += weight * out
            by_block[3] += weight * raw * raw
            by_block[4] += weight * out * out
            by_block[5] += weight * np.log(apart + 1)
            evenly = weight / (apart + a_out + _F(8))
            for at in range(64):
                miss, gap, excess = a[at], a[at] - b[at], _excess(a[at], steps[at])
                kept = evenly * _F(abs(values[at]) > _F(0.5) * steps[at])
                by_frequency[0, at] += evenly * excess * gap
                by_frequency[1, at] += evenly * excess * excess
                by_frequency[2, at] += evenly * gap * gap
                by_frequency[3, at] += kept * miss * gap
                by_frequency[4, at] += kept * miss * miss
                by_frequency[5, at] += kept * gap * gap
                by_frequency[6, at] += evenly * miss * miss
                by_frequency[7, at] += evenly * miss * gap
                by_frequency[8, at] -= evenly * _excess(b[at], steps[at]) * gap


@fast_kernel
def _excess(miss: np.float32, step: np.float32) -> np.float32:
    """How far a miss reaches beyond its cell."""
    half = _F(0.5) * step
    return miss - min(max(miss, -half), half)
