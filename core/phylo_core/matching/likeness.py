"""Guessing cheaply which pictures are worth trying to align."""

from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compiled import fast_kernel
from phylo_core.matching.views import View, turned
from phylo_core.work import Stage, Work

PAIRING = Stage("Finding look-alikes", 0.3, 0.32)
BOLDEST = 40


def likeness(views: Sequence[View], work: Work) -> tuple[Array, Array]:
    """How much alike each pair looks, and whether it looks more so in a mirror."""
    bold = np.zeros((2, len(views), BOLDEST, 128), np.float32)
    for node, view in enumerate(views):
        for side, keypoints in enumerate((view.keypoints, view.keypoints.mirrored)):
            bold[side, node, : len(keypoints.points)] = keypoints.descriptors[:BOLDEST]
    gists = np.array([view.gist.ravel() for view in views])

    def row(node: int) -> Array:
        similarity = bold[0, :node].reshape(-1, 128) @ bold[:, node].reshape(-1, 128).T
        shared = _shared(similarity.reshape(node, BOLDEST, 2 * BOLDEST))
        whole = (gists[:node] @ turned(views[node].gist).T).max(axis=1).clip(0)
        return np.pad(shared + 0.25 * whole[:, None] ** 4, [(0, len(views) - node), (0, 0)])

    both = np.reshape(work.map(PAIRING, row, range(len(views))), (len(views), len(views), 2))
    both = both + both.swapaxes(0, 1)
    return both.max(axis=2), both[..., 1] > both[..., 0]


@fast_kernel
def _shared(similarity: Array) -> Array:
    """For each other picture, plain and mirrored, the share of keypoints with a close match."""
    shared, best = np.zeros((len(similarity), 2)), np.empty(2 * BOLDEST, np.float32)
    for other in range(len(similarity)):
        best[:] = 0
        for row in similarity[other]:
            for column in range(len(best)):
                best[column] = max(best[column], row[column])
        for column in range(len(best)):
            shared[other, column // BOLDEST] += max(0.0, 10 * best[column] - 9) ** 2 / BOLDEST
    return shared


def resembling(piece: View, views: Sequence[View], count: int) -> list[tuple[int, bool]]:
    """The views that most likely hold a piece, and whether as in a mirror."""
    bold = np.zeros((2, BOLDEST, 128), np.float32)
    for side, keypoints in enumerate((piece.keypoints, piece.keypoints.mirrored)):
        bold[side, : len(keypoints.points)] = keypoints.descriptors[:BOLDEST]
    probes = bold.reshape(-1, 128).T
    shared = np.array([_shared((view.keypoints.descriptors @ probes)[None])[0] for view in views])
    best = np.argsort(-shared.max(axis=1), kind="stable")[:count].tolist()
    return [(index, bool(shared[index].argmax())) for index in best if shared[index].any()]
