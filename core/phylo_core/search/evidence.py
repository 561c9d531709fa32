"""What tells a copy from another shot of the same scene, measured on two aligned pictures."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels
from phylo_core.images.resize import size_of
from phylo_core.search.warping import Warp, grey

WINDOWS = (15, 31)
PATCH = (21, 21)
SHADING = (61, 61)
SAMPLED = np.s_[2::5, 2::5]
LEAST_SAMPLES = 30
TEXTURED = 1.5
NOISE = 0.25
BLACK = 3
WHITE = 248
NEW_CONTENT = 12


@dataclass(frozen=True)
class Evidence:
    """Each measure is the same whichever picture is the query.

    Attributes:
        agreement: The mean local correlation of detail, wherever either picture has some.
        bending: How far a typical spot strays from the affine map, in preview pixels.
        beyond: The lesser of the shares of each picture that show things outside the other.
        refocus: How unevenly sharpness has changed over the frame, as a log of energy.
        exposure: The change of brightness, as a log.
        relit: The typical difference in grey levels that no edit of the whole frame explains.
        altered: The share of the overlap that shows something else.
    """

    agreement: float
    bending: float
    beyond: float
    refocus: float
    exposure: float
    relit: float
    altered: float

    @classmethod
    def of(cls, source: Pixels, target: Pixels, warp: Warp) -> "Evidence | None":
        """None if the overlap has too little detail to judge by."""
        greys, inside = (grey(warp.moved), grey(warp.fixed)), warp.inside[SAMPLED] > 0
        if inside.sum() < LEAST_SAMPLES:
            return None
        first, second = (_detail(plane) * warp.inside for plane in _toned(*greys, inside))
        products = first * first, second * second, first * second
        (alike, _), (broadly, sharper) = (_windows(products, inside, side) for side in WINDOWS)
        if min(len(alike), len(broadly)) < LEAST_SAMPLES:
            return None
        low, usual, high = np.quantile(
            sharper[broadly >= min(0.93, broadly.max())], [0.08, 0.5, 0.92]
        )
        before, after = (plane[SAMPLED][inside] + 8.0 for plane in greys)
        pair = warp.moved, warp.fixed
        misses = min((_unexplained(*way, warp.inside) for way in (pair, pair[::-1])), key=np.median)
        return cls(
            agreement=float(alike.mean()),
            bending=float(np.median(np.linalg.norm(warp.strayed, axis=1))),
            beyond=min(
                _beyond(source, target, np.linalg.inv(warp.affine)),
                _beyond(target, source, warp.affine),
            ),
            refocus=float(high - low - abs(usual)),
            exposure=abs(float(np.median(np.log(before / after)))),
            relit=float(np.median(misses)),
            altered=float(np.mean(misses > NEW_CONTENT)),
        )

    @property
    def related(self) -> bool:
        return self.agreement >= 0.5

    @property
    def copy(self) -> bool:
        """A second shot differs in light, focus or viewpoint, where an edit changes all alike."""
        if self.agreement < 0.65 or self.altered > 0.3:
            return False
        if self.bending > 0.4:
            return self.beyond < 0.03 and self.relit < 0.6 and self.refocus < 0.2
        if self.beyond > 0.03:  # two crops of one picture, or a camera that turned
            return self.relit < 0.5
        if self.exposure > 0.25:
            return self.relit < 0.55 and self.refocus < 0.25
        return self.relit < 1.0 and (self.refocus < 0.75 or self.altered > 0.05)


def _toned(moved: Array, fixed: Array, inside: Array) -> tuple[Array, Array]:
    """The first with the tone curve and the shading of the second."""
    before, after = (cv2.blur(plane, (3, 3))[SAMPLED][inside] for plane in (moved, fixed))
    powers = np.vander(np.arange(256) / 128 - 1, 4)
    curve = powers @ _robust_fit(powers.take(before.astype(int), axis=0), after)
    toned, goal = cv2.LUT(moved, curve.clip(0).astype(np.float32)), fixed.astype(np.float32)
    shading = (cv2.blur(goal, SHADING) + 8) / (cv2.blur(toned, SHADING) + 8)
    return toned * shading, goal


def _detail(plane: Array) -> Array:
    soft = cv2.GaussianBlur(plane, (0, 0), 1.0)
    detail: Array = soft - cv2.blur(soft, (9, 9))
    return detail


def _windows(products: tuple[Array, ...], inside: Array, side: int) -> tuple[Array, Array]:
    """The correlation and the log ratio of energy, in each window that has detail."""
    a, b, both = (cv2.blur(plane, (side, side))[SAMPLED][inside] + NOISE for plane in products)
    telling = np.maximum(a, b) > TEXTURED
    return (both / np.sqrt(a * b))[telling], np.log((a + 1) / (b + 1))[telling]


def _unexplained(before: Pixels, after: Pixels, inside: Array) -> Array:
    """By patch, what is left after the best change of colour, tone, sharpness and vignetting."""
    clipped = cv2.inRange(cv2.max(before, after), (0, 0, 0), (WHITE,) * 3) == 0
    clipped |= cv2.min(grey(before), grey(after)) < BLACK
    usable = cv2.blur(np.where(inside, clipped, np.float32(4)), PATCH)[SAMPLED] < 0.2
    if usable.sum() < LEAST_SAMPLES:
        usable = inside[SAMPLED] > 0

    def patches(plane: Array) -> Array:
        means: Array = cv2.blur(plane.astype(np.float32, copy=False), PATCH)[SAMPLED][usable]
        return means

    level = grey(before) / np.float32(128) - 1
    soft = cv2.blur(level, (5, 5))
    grain = np.abs(level - soft)  # sharpening that clips, or a median, shifts busy patches
    planes = level * level, level * level * level, soft, grain, grain * level
    radius = np.square(np.argwhere(usable) / usable.shape - 0.5).sum(axis=1)
    terms = np.column_stack(
        [patches(before) / 128, *map(patches, planes), radius * (patches(level) + 1), radius**0]
    )
    goal = patches(grey(after))
    misses: Array = np.abs(terms @ _robust_fit(terms, goal) - goal)
    return misses


def _robust_fit(terms: Array, goal: Array) -> Array:
    """Least squares that discounts outliers, such as added lettering."""
    weights = np.ones(len(goal))
    for _ in range(4):
        weighted = terms.T * weights
        fit = np.linalg.solve(weighted @ terms + 1e-4 * np.eye(len(weighted)), weighted @ goal)
        misses = np.abs(terms @ fit - goal)
        weights = 1 / (1 + np.square(misses / (2 * np.median(misses) + 0.1))) ** 2
    return fit


def _beyond(pixels: Pixels, other: Pixels, onto: Affine) -> float:
    """Flat margins, such as the corners left by a rotation, show nothing."""
    frame = np.ones(other.shape[:2], np.uint8)
    covered = cv2.warpAffine(frame, onto[:2], size_of(pixels), flags=cv2.INTER_NEAREST)
    busy = cv2.morphologyEx(grey(pixels), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) > 4
    return float(np.mean(busy & (cv2.dilate(covered, np.ones((7, 7), np.uint8)) == 0)))
