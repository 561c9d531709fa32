"""The published dissimilarity (Costa et al. 2014, section II-A), with SIFT in place of SURF."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from phylo_core.arrays import Affine, Pixels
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

    def measure(pair: tuple[int, int]) -> list[tuple[int, int, Affine, float]]:
        i, j = pair
        if not (found := register(keypoints[i], keypoints[j])):
            return []
        pixels = {node: store[pictures[node]] for node in pair}
        return [
            (p, c, affine, dissimilarity(pixels[p], pixels[c], affine, pictures[c].jpeg))
            for p, c, affine in ((i, j, found[0]), (j, i, np.linalg.inv(found[0])))
        ]

    keypoints = work.map(DETECTING, describe, pictures)
    costs, maps = np.full((len(pictures),) * 2, np.inf), {}
    for edges in work.map(COMPARING, measure, combinations(range(len(pictures)), 2)):
        for parent, child, affine, cost in edges:
            costs[parent, child], maps[parent, child] = cost, affine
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
