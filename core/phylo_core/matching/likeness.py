"""Guessing cheaply which pictures are worth trying to align."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phylo_core.arrays import Array
from phylo_core.matching.views import View

BOLDEST = 40

Index = Callable[[View, Array], Array]
"""Given a view and a mask of the views that it may pair with, the indices of a likely few."""


class Offer(NamedTuple):
    """Another view, how much alike it looks, and whether it looks more so in a mirror."""

    likeness: float
    other: int
    mirrored: bool


def offers(view: View, views: Sequence[View], others: Array, *, whole: bool = True) -> list[Offer]:
    """Best first. Unless the view is a `whole` picture, it may show any small part of another."""
    if not len(others):
        return []
    keypoints, most = (
        view.keypoints,
        BOLDEST if whole else max(len(views[o].points) for o in others),
    )
    ours = np.array([_padded(k.descriptors, BOLDEST) for k in (keypoints, keypoints.mirrored)])
    theirs = np.array([_padded(views[other].descriptors(most), most) for other in others])
    similarity = theirs.reshape(-1, 128) @ ours.reshape(-1, 128).T
    nearest = similarity.reshape(len(others), most, 2, BOLDEST).max(axis=1, initial=0)
    shared = np.square((10 * nearest - 9).clip(0)).mean(axis=2)
    gists = np.array([views[other].gist.pattern for other in others]) @ view.gist.turned.T
    likeness = shared.max(axis=1) + 0.25 * gists.max(axis=1).clip(0) ** 4
    found = map(Offer, likeness.tolist(), others.tolist(), (shared[:, 1] > shared[:, 0]).tolist())
    return sorted(found, reverse=True)


def _padded(descriptors: Array, count: int) -> Array:
    padded = np.zeros((count, 128), np.float32)
    padded[: len(descriptors)] = descriptors[:count]
    return padded
