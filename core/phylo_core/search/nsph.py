"""Neighbourhood structure preserving hashing: linear hash functions that keep neighbours close."""

import numpy as np

from phylo_core.arrays import Array
from phylo_core.search.kcca import squared_distances

NEIGHBOURS = 5
PHI = 1.0
GAMMA = 1e-5


def nsph(samples: Array, bits: int) -> tuple[Array, Array]:
    """W and b such that the bits of a row z are `z @ W + b > 0`.

    The relaxed codes are the smallest eigenvectors of L + φC, where the paper misprints L + φB.
    Thresholding at the training median absorbs the paper's own b.
    """
    from scipy.linalg import eigh  # here, because only training needs it and it loads slowly

    count, dimensions = samples.shape
    centred = samples - samples.mean(axis=0, dtype=float)
    regression = np.linalg.solve(centred.T @ centred + GAMMA * np.eye(dimensions), centred.T)
    misfit = np.eye(count) - 1 / count - centred @ regression
    codes = eigh(laplacian(samples) + PHI * misfit, subset_by_index=(1, bits))[1]
    weights = regression @ codes
    return weights, -np.median(samples @ weights, axis=0)


def laplacian(samples: Array) -> Array:
    """Of the graph that joins two rows if either is among the other's nearest."""
    distances = squared_distances(samples, samples)
    np.fill_diagonal(distances, np.inf)
    graph = np.zeros(distances.shape)
    np.put_along_axis(graph, distances.argpartition(NEIGHBOURS)[:, :NEIGHBOURS], 1, axis=1)
    graph = np.maximum(graph, graph.T)
    result: Array = np.diag(graph.sum(axis=1)) - graph
    return result
