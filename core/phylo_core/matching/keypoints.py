"""SIFT keypoints, and the affine map that most of their matches agree on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compiled import kernel
from phylo_core.images.resize import rescaling, shrink, size_of

LEAST_MATCHES = 8


@dataclass(frozen=True)
class Keypoints:
    """Positions in the full picture's pixels, and descriptors of unit length, boldest first.

    `pixel` is the size, in those pixels, of a pixel of the copy that they were found on.
    """

    points: Array
    descriptors: Array
    pixel: float

    @cached_property
    def mirrored(self) -> "Keypoints":
        """The same points, described as a mirror would show them: the bins only change places."""
        bins = self.descriptors.reshape(-1, 4, 4, 8)[:, ::-1, :, -np.arange(8)]
        return replace(self, descriptors=bins.reshape(-1, 128))


def detect(
    grey: Array,
    size: tuple[int, int],
    *,
    side: int,
    count: int,
    contrast: float = 0.04,
    choose: Callable[[Array], Array] | None = None,
    hasty: bool = False,
) -> Keypoints:
    """The strongest keypoints of a copy at most `side` long, for a picture of the given size.

    `choose` picks some from their positions, boldest first. If `hasty`, only those are described,
    and a little less exactly.
    """
    grey = shrink(grey, side)
    sift = cv2.SIFT.create(count, contrastThreshold=contrast, enable_precise_upscale=True)
    found, descriptors = (sift.detect(grey), None) if hasty else sift.detectAndCompute(grey, None)
    enlarge = rescaling(size_of(grey), size)
    if not found:
        return Keypoints(np.zeros((0, 2), np.float32), np.zeros((0, 128), np.float32), 1.0)
    order = np.argsort([-point.response * point.size for point in found], kind="stable")
    points = carry(enlarge, np.asarray(cv2.KeyPoint.convert(found))).astype(np.float32)
    if choose:
        order = order[choose(points[order])]
    rows = _hastily(grey, [found[i] for i in order]) if descriptors is None else descriptors[order]
    root_sift = np.sqrt(rows / rows.sum(axis=1, keepdims=True).clip(1))
    return Keypoints(points[order], root_sift, float(enlarge[0, 0]))


def _hastily(grey: Array, found: Sequence[cv2.KeyPoint]) -> Array:
    """Descriptors at the same blur as SIFT's own, from a quarter of the pixels."""
    # SIFT starts from a doubled picture, as octave -1 (the low byte). Here it starts undoubled.
    for point in found:
        point.octave = point.octave & ~255 | (point.octave + 1) & 255
    return np.asarray(cv2.SIFT.create(sigma=1.6 / 2).compute(grey, found)[1])


def register(source: Keypoints, target: Keypoints) -> tuple[Affine, int] | None:
    """The map from source to target and its number of inliers, or None if there is no such map."""
    pairs = _distinctive(source.descriptors @ target.descriptors.T, 0.75)
    if len(pairs) < LEAST_MATCHES:
        return None
    affine, inliers = cv2.estimateAffine2D(
        source.points[pairs[:, 0]],
        target.points[pairs[:, 1]],
        ransacReprojThreshold=2 * target.pixel,
    )
    if affine is None or inliers.sum() < LEAST_MATCHES or not plausible(affine):
        return None
    return np.vstack([affine, [0, 0, 1]]), int(inliers.sum())


def plausible(affine: Affine) -> bool:
    """Whether a map keeps a picture a picture, rather than squashing it towards a line."""
    area, spread = abs(np.linalg.det(affine[:2, :2])), np.square(affine[:2, :2]).sum()
    return bool(1e-5 < area < 1e5 and spread < 6 * area)


def corners(size: tuple[int, int]) -> Array:
    """The outer corners of a frame, clockwise from the top left."""
    points: Array = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size - 0.5
    return points


def carry(affine: Affine, points: Array) -> Array:
    """Where a map takes points, given as rows of (x, y)."""
    moved: Array = points @ affine[:2, :2].T + affine[:2, 2]
    return moved


@kernel
def _distinctive(similarity: Array, ratio: float) -> Array:
    """Each row and its most similar column, where they pass Lowe's ratio test."""
    pairs, count = np.empty((len(similarity), 2), np.int64), 0
    for row in range(len(similarity)):
        nearest, best, second = 0, 0.0, 0.0
        for column in range(similarity.shape[1]):
            value = similarity[row, column]
            if value > second:
                if value > best:
                    nearest, best, second = column, value, best
                else:
                    second = value
        if 1 - best < ratio * ratio * (1 - second):
            pairs[count, 0], pairs[count, 1] = row, nearest
            count += 1
    return pairs[:count]
