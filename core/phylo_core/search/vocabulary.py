"""Keypoints hashed to twelve bytes: a place, a visual word and a signature (Jégou et al. 2008)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylo_core.arrays import Array, Pixels
from phylo_core.images.resize import size_of
from phylo_core.matching.gists import stretched_grey
from phylo_core.matching.keypoints import Keypoints, detect
from phylo_core.search.hashing import pack

SIGNATURE_BITS = 64
SIDE = 176
KEPT = 160
GRID = 6
ROUNDS = 6


@dataclass(frozen=True)
class Vocabulary:
    """Descriptors are centred on `mean` and projected on `axes`, where `centres` are the words.

    A signature says on which side of its word's centre a descriptor lies along each axis, and
    `spread` is how far that usually is.
    """

    mean: Array
    axes: Array
    centres: Array
    spread: Array

    @classmethod
    def fit(cls, descriptors: Array, *, words: int, rng: np.random.Generator) -> "Vocabulary":
        mean = descriptors.mean(axis=0)
        principal = np.linalg.eigh(np.cov(descriptors.T))[1][:, -SIGNATURE_BITS:]
        # A random turn shares the variance out, so that every bit is worth the same.
        turn = np.linalg.qr(rng.normal(size=(SIGNATURE_BITS, SIGNATURE_BITS)))[0]
        axes = (principal @ turn).astype(np.float32)
        points = (descriptors - mean) @ axes
        centres = points[rng.permutation(len(points))[:words]]
        for _ in range(ROUNDS):
            parts, scores = np.array_split(points, 1 + len(points) // 512), _scores(centres)
            nearest = np.concatenate([_closeness(part, scores).argmax(axis=1) for part in parts])
            np.add.at(centres, nearest, points)
            centres /= 1 + np.bincount(nearest, minlength=len(centres))[:, None]
        return cls(mean, axes, centres, np.abs(points - centres[nearest]).mean(axis=0))

    def encode(self, descriptors: Array, choices: int = 1) -> tuple[Array, Array]:
        """Each descriptor's nearest words, and its signature in each of them."""
        points = (descriptors - self.mean) @ self.axes
        closeness, words = _closeness(points, self._scores), np.empty((len(points), choices), "<u2")
        for choice in range(choices):
            words[:, choice] = closeness.argmax(axis=1)
            closeness[np.arange(len(points)), words[:, choice]] = -np.inf
        return words, pack(points[:, None] > self.centres[words])[..., 0]

    def decode(self, words: Array, signatures: Array) -> Array:
        """Descriptors near enough to the ones that were encoded to be matched in their place."""
        bits = np.unpackbits(signatures.view(np.uint8)).reshape(-1, SIGNATURE_BITS)
        points = self.centres[words] + np.where(bits, self.spread, -self.spread)
        descriptors: Array = points @ self.axes.T + self.mean
        descriptors /= np.linalg.norm(descriptors, axis=1, keepdims=True)
        return descriptors

    @cached_property
    def _scores(self) -> Array:
        return _scores(self.centres)


def spread_keypoints(
    preview: Pixels, side: int = SIDE, count: int = KEPT, *, hasty: bool = True
) -> Keypoints:
    """The boldest keypoints of each cell of a grid in turn, so that any crop keeps some."""
    size = size_of(preview)

    def spread(points: Array) -> Array:
        cells = (points * GRID // size) @ [1, GRID]
        rank = np.tril(cells[:, None] == cells).sum(axis=1)
        return np.argsort(rank, kind="stable")[:count]

    grey = stretched_grey(preview)
    return detect(
        grey, size, side=side, count=3 * count, contrast=0.004, choose=spread, hasty=hasty
    )


def _scores(centres: Array) -> Array:
    """The affine map from a point to a score for each centre, which is highest for the nearest."""
    return np.vstack([centres.T, -np.square(centres).sum(axis=1) / 2])


def _closeness(points: Array, scores: Array) -> Array:
    closeness: Array = np.hstack([points, np.ones_like(points[:, :1])]) @ scores
    return closeness
