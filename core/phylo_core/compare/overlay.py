"""A small copy of a parent laid over its child's, so that whole frames can be compared."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels, Size
from phylo_core.compiled import fast_kernel
from phylo_core.images.resize import lay_over, rescaling, size_of

TERMS = 8
_RIDGE = 1e-4 * np.eye(TERMS)


@dataclass(frozen=True)
class Overlay:
    """Both pictures in the child's frame, as floats, and where the parent reaches."""

    parent: Array
    child: Array
    inside: Array

    @classmethod
    def of(
        cls, parent: Pixels, child: Pixels, affine: Affine, sizes: tuple[Size, Size], side: int
    ) -> "Overlay":
        """From small copies of two pictures whose full `sizes` are those that `affine` maps.

        It is at most `side` long, and coarse enough that both copies are equally sharp.
        """
        onto_child, (width, height) = affine @ rescaling(size_of(parent), sizes[0]), sizes[1]
        coarsest = max(np.linalg.norm(onto_child[:2, :2], axis=1).max(), width / child.shape[1])
        pixel = max(max(width, height) / side, 1.3 * coarsest)
        size = max(4, round(width / pixel)), max(4, round(height / pixel))
        moved, inside = lay_over(parent, rescaling(sizes[1], size) @ onto_child, size)
        own, _ = lay_over(child, rescaling(size_of(child), size), size)
        before, after = (cv2.GaussianBlur(p.astype(np.float32), (3, 3), 0.7) for p in (moved, own))
        return cls(before, after, inside)

    @cached_property
    def shared(self) -> Array:
        """Where the parent reaches, less the rim that blurring has mixed with the outside."""
        return cv2.erode(self.inside, np.ones((3, 3), np.uint8))

    @cached_property
    def unexplained(self) -> Array:
        """How far each shared pixel is from the parent's, after the best change of colour."""
        rows = np.flatnonzero(self.shared)
        if not len(rows):
            return np.zeros(self.inside.shape, np.float32)
        some = rows[:: 1 + len(rows) // 700]
        before, after = self.parent.reshape(-1, 3), self.child.reshape(-1, 3)
        terms, goal = _terms(before[some]), after[some]
        miss = goal - before[some].astype(float)
        for _ in range(3):
            squares = np.einsum("ij,ij->i", miss, miss)
            typical = np.partition(squares, len(some) // 2)[len(some) // 2]
            weighted = terms.T / (1 + squares / (6 * typical + 6)) ** 2
            weights = np.linalg.solve(weighted @ terms + _RIDGE, weighted @ goal)
            miss = goal - terms @ weights
        distances = _distances(before, after, weights.astype(np.float32))
        return np.asarray(distances.reshape(self.shared.shape) * self.shared)


@fast_kernel
def _colour_terms(colours: Array, row: int) -> tuple[np.float32, ...]:
    """A change of colour is a weighted sum of these, for each channel."""
    scale, one = np.float32(1 / 128), np.float32(1)
    r, g, b = (
        colours[row, 0] * scale - one,
        colours[row, 1] * scale - one,
        colours[row, 2] * scale - one,
    )
    return r, g, b, r * r, g * g, b * b, g * g * g, one


@fast_kernel
def _terms(colours: Array) -> Array:
    terms = np.empty((len(colours), TERMS))
    for row in range(len(colours)):
        for column, term in enumerate(_colour_terms(colours, row)):
            terms[row, column] = term
    return terms


@fast_kernel
def _distances(before: Array, after: Array, weights: Array) -> Array:
    distances = np.zeros(len(before), np.float32)
    for row in range(len(before)):
        terms = _colour_terms(before, row)
        for channel in range(3):
            expected = np.float32(0)
            for column in range(TERMS):
                expected += terms[column] * weights[column, channel]
            expected = min(max(expected, np.float32(0)), np.float32(255))
            distances[row] += abs(expected - after[row, channel]) / np.float32(3)
    return distances
