"""Kernel canonical correlation analysis, centred and regularised, on Nyström landmarks."""

from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Array

RIDGE = 1e-3


@dataclass(frozen=True)
class KernelMap:
    """An affine function of the Gaussian kernel between a feature and some landmarks."""

    landmarks: Array
    width: Array
    weights: Array
    offset: Array

    def __call__(self, features: Array) -> Array:
        kernel = np.exp(-squared_distances(features, self.landmarks) / self.width)
        mapped: Array = kernel @ self.weights + self.offset
        return mapped

    def then(self, weights: Array, offset: Array | float = 0.0) -> "KernelMap":
        """This map followed by an affine one."""
        both = self.weights @ weights, self.offset @ weights + offset
        return KernelMap(self.landmarks, self.width, *(part.astype(np.float32) for part in both))


def kcca(
    x: Array, y: Array, *, dimensions: int, landmarks: int, rng: np.random.Generator
) -> tuple[KernelMap, KernelMap]:
    """Maps of two views, one row a sample, whose outputs correlate most, column by column."""
    chosen = rng.permutation(len(x))[:landmarks]
    first, second = _whitened(x, x[chosen]), _whitened(y, y[chosen])
    left, _, right = np.linalg.svd(first(x).T @ second(y))
    return first.then(left[:, :dimensions]), second.then(right[:dimensions].T)


def squared_distances(rows: Array, others: Array) -> Array:
    lengths = np.einsum("ij,ij->i", others, others)
    squares: Array = np.square(rows).sum(axis=-1, keepdims=True) + lengths - 2 * (rows @ others.T)
    return squares


def _whitened(features: Array, landmarks: Array) -> KernelMap:
    """Without the ridge, two views of pure noise would correlate perfectly."""
    width = 2 * squared_distances(features, landmarks).mean() + np.float32(1e-6)
    kernel = KernelMap(landmarks, width, np.eye(len(landmarks)), np.zeros(len(landmarks)))
    nystrom = kernel.then(_inverse_root(kernel(landmarks), 1e-4))
    mapped = nystrom(features)
    whitening = _inverse_root(np.cov(mapped.T), RIDGE)
    return nystrom.then(whitening, -mapped.mean(axis=0) @ whitening)


def _inverse_root(matrix: Array, ridge: float) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    root: Array = vectors / np.sqrt(values.clip(0) + ridge)
    return root
