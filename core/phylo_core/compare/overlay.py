"""A small copy of a parent laid over its child's, so that whole frames can be compared."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels, Size
from phylo_core.images.resize import lay_over, rescaling, size_of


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
        rows = rows[:: 1 + len(rows) // 700]
        level = self.parent.reshape(-1, 3) / 128 - 1
        terms = np.hstack([level, level**2, level[:, 1:2] ** 3, np.ones_like(level[:, :1])])
        some, goal = terms[rows].astype(float), self.child.reshape(-1, 3)[rows]
        miss = goal - self.parent.reshape(-1, 3)[rows]
        for _ in range(3):
            squares = np.square(miss).sum(axis=1)
            weighted = some.T / (1 + squares / (6 * np.median(squares) + 6)) ** 2
            weights = np.linalg.solve(
                weighted @ some + 1e-4 * np.eye(len(weighted)), weighted @ goal
            )
            miss = goal - some @ weights
        expected = (terms @ weights.astype(np.float32)).clip(0, 255).reshape(self.child.shape)
        distance: Array = cv2.absdiff(expected, self.child) @ np.full(3, 1 / 3, np.float32)
        return distance * self.shared
