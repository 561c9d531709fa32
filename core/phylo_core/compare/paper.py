"""The published dissimilarity (Costa et al. 2014, section II-A), with SIFT in place of SURF."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Edge, Pixels
from phylo_core.compare.comparison import Comparison
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.reader import Picture
from phylo_core.images.resize import size_of
from phylo_core.images.store import PixelStore
from phylo_core.matching.keypoints import Keypoints, detect, register
from phylo_core.table import Table
from phylo_core.work import Stage, Work

DETECTING = Stage("Finding keypoints", 0.15, 0.2)
COMPARING = Stage("Comparing every pair", 0.2, 0.87)
LEAST_OVERLAP = 0.05


def compare(pictures: Sequence[Picture], store: PixelStore, work: Work) -> Comparison:
    """Compare every pair, both ways. A pair that cannot be registered costs infinity."""

    def describe(picture: Picture) -> Keypoints:
        grey = cv2.cvtColor(store[picture], cv2.COLOR_RGB2GRAY)
        return detect(grey, picture.size, side=1600, count=1000)

    def measure(i: int, j: int) -> list[Array]:
        """The map from i to j, and the costs of both ways."""
        if not (found := register(keypoints[i], keypoints[j])):
            return []
        one, other, affine = store[pictures[i]], store[pictures[j]], found[0]
        there = dissimilarity(one, other, affine, pictures[j].jpeg)
        back = dissimilarity(other, one, np.linalg.inv(affine), pictures[i].jpeg)
        return [affine, np.array([there, back])]

    def recall(pair: Edge) -> Sequence[Array]:
        key = f"paper {pictures[pair[0]].sha256} {pictures[pair[1]].sha256}"
        return work.memo.recall(key, lambda: measure(*pair))

    keypoints = work.map(DETECTING, describe, pictures)
    pairs = list(combinations(range(len(pictures)), 2))
    costs, maps = np.full((len(pictures),) * 2, np.inf), {}
    for (i, j), found in zip(pairs, work.map(COMPARING, recall, pairs), strict=True):
        if found:
            costs[i, j], costs[j, i] = found[1]
            maps[i, j], maps[j, i] = found[0], np.linalg.inv(found[0])
    return Comparison(Table.of(costs, np.inf), maps)


def dissimilarity(parent: Pixels, child: Pixels, affine: Affine, jpeg: Jpeg | None) -> float:
    """Warp, match each channel's mean and variance, recompress, and take the mean squared error."""
    size, whole = size_of(child), np.ones(parent.shape[:2], np.uint8)
    overlap = cv2.warpAffine(whole, affine[:2], size, flags=cv2.INTER_NEAREST)
    if (area := cv2.countNonZero(overlap)) < LEAST_OVERLAP * overlap.size:
        return np.inf
    moved = cv2.warpAffine(
        parent, affine[:2], size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    mean, spread = cv2.meanStdDev(moved, mask=overlap)
    goal_mean, goal_spread = cv2.meanStdDev(child, mask=overlap)
    gain = goal_spread / np.maximum(spread, 1e-3)
    moved = cv2.transform(moved, np.hstack([np.diag(gain.ravel()), goal_mean - gain * mean]))
    if jpeg:
        moved = jpeg.replay(moved)
    return cv2.norm(moved, child, cv2.NORM_L2SQR, overlap) / (3 * area)
