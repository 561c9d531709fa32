"""What tells a copy from another shot of the same scene, measured on two aligned pictures."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels
from phylo_core.images.resize import size_of
from phylo_core.search.warping import Warp, grey

CELL = 4
SAMPLED = np.s_[2::CELL, 2::CELL]
# In cells.
WINDOWS = (4, 8)
PATCH = (5, 5)
SHADING = (15, 15)
LEAST_SAMPLES = 45
FITTED = 1000
POWERS = np.vander(np.arange(256) / 128 - 1, 4)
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
        whole = np.s_[: len(warp.inside) // CELL * CELL, : warp.inside.shape[1] // CELL * CELL]
        moved, fixed, mask = warp.moved[whole], warp.fixed[whole], warp.inside[whole]
        greys, inside = (grey(moved), grey(fixed)), mask[SAMPLED] > 0
        if inside.sum() < LEAST_SAMPLES:
            return None
        before, after = (_cells(plane)[inside] for plane in greys)
        first, second = (_detail(plane) * mask for plane in _toned(*greys, before, after))
        products = tuple(map(_cells, (first * first, second * second, first * second)))
        (alike, _), (broadly, sharper) = (_windows(products, inside, side) for side in WINDOWS)
        if min(len(alike), len(broadly)) < LEAST_SAMPLES:
            return None
        low, usual, high = np.quantile(
            sharper[broadly >= min(0.93, broadly.max())], [0.08, 0.5, 0.92]
        )
        usable = _usable(cv2.max(moved, fixed), cv2.min(*greys), mask)
        ways = (moved, *greys), (fixed, *greys[::-1])
        misses = min((_unexplained(*way, usable) for way in ways), key=_median)
        return cls(
            agreement=float(alike.mean()),
            bending=_median(np.hypot(*warp.strayed.T)),
            beyond=min(
                _beyond(source, target, np.linalg.inv(warp.affine)),
                _beyond(target, source, warp.affine),
            ),
            refocus=float(high - low - abs(usual)),
            exposure=abs(_median(np.log((before + 8.0) / (after + 8.0)))),
            relit=_median(misses),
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


def _cells(plane: Array) -> Array:
    """The mean of each square of `CELL` pixels a side. Halving twice is the quickest way."""
    return cv2.resize(cv2.resize(plane, None, fx=0.5, fy=0.5), None, fx=0.5, fy=0.5)


def _toned(moved: Array, fixed: Array, before: Array, after: Array) -> tuple[Array, Array]:
    """The first with the shading of the second, and the tone curve that some levels show."""
    curve = POWERS @ _robust_fit(POWERS.take(before, axis=0), after)
    toned, goal = cv2.LUT(moved, curve.clip(0).astype(np.float32)), fixed.astype(np.float32)
    has, wanted = (cv2.blur(_cells(plane), SHADING) + 8 for plane in (toned, goal))
    shading: Array = cv2.resize(cv2.divide(wanted, has), size_of(toned))
    return toned * shading, goal


def _detail(plane: Array) -> Array:
    soft = cv2.GaussianBlur(plane, (0, 0), 1.0)
    detail: Array = soft - cv2.blur(soft, (9, 9))
    return detail


def _windows(products: tuple[Array, ...], inside: Array, side: int) -> tuple[Array, Array]:
    """The correlation and the log ratio of energy, in each window that has detail."""
    a, b, both = (cv2.blur(cells, (side, side))[inside] + NOISE for cells in products)
    telling = np.maximum(a, b) > TEXTURED
    return (both / np.sqrt(a * b))[telling], np.log((a + 1) / (b + 1))[telling]


def _usable(lighter: Pixels, darker: Array, inside: Array) -> Array:
    """The patches that lie inside and are hardly clipped, or if there are too few, all inside."""
    clipped = (cv2.inRange(lighter, (0, 0, 0), (WHITE,) * 3) == 0) | (darker < BLACK)
    usable = cv2.blur(_cells(np.where(inside, clipped, np.float32(4))), PATCH) < 0.2
    return usable if usable.sum() >= LEAST_SAMPLES else inside[SAMPLED] > 0


def _unexplained(colours: Pixels, before: Array, after: Array, usable: Array) -> Array:
    """By patch, what is left after the best change of colour, tone, sharpness and vignetting."""
    places = np.flatnonzero(usable)

    def patches(plane: Array) -> Array:
        means: Array = cv2.blur(_cells(plane.astype(np.float32, copy=False)), PATCH)
        return means.reshape(usable.size, *plane.shape[2:]).take(places, axis=0)

    level = before / np.float32(128) - 1
    soft, square = cv2.blur(level, (5, 5)), level * level
    grain = cv2.absdiff(level, soft)  # sharpening that clips, or a median, shifts busy patches
    planes = square, square * level, soft, grain, grain * level
    rows, columns = np.divmod(places, usable.shape[1])
    radius = (rows / usable.shape[0] - 0.5) ** 2 + (columns / usable.shape[1] - 0.5) ** 2
    terms = np.array(
        [*patches(colours).T / 128, *map(patches, planes), radius * (patches(level) + 1), radius**0]
    ).T
    goal = patches(after)
    misses: Array = np.abs(terms @ _robust_fit(terms, goal) - goal)
    return misses


def _robust_fit(terms: Array, goal: Array) -> Array:
    """Least squares that discounts outliers, such as added lettering."""
    some = np.s_[:: 1 + len(goal) // FITTED]
    terms, goal = np.asfortranarray(terms[some]), goal[some].astype(float)
    weighted, ridge = terms.T, 1e-4 * np.eye(terms.shape[1])
    for _ in range(4):
        fit = np.linalg.solve(weighted @ terms + ridge, weighted @ goal)
        misses = np.abs(terms @ fit - goal)
        weighted = terms.T / (1 + np.square(misses / (2 * _median(misses) + 0.1))) ** 2
    return fit


def _median(values: Array) -> float:
    """The upper median, which is several times quicker than `np.median`."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _beyond(pixels: Pixels, other: Pixels, onto: Affine) -> float:
    """Flat margins, such as the corners left by a rotation, show nothing."""
    frame = np.ones(other.shape[:2], np.uint8)
    covered = cv2.warpAffine(frame, onto[:2], size_of(pixels), flags=cv2.INTER_NEAREST)
    outside = cv2.dilate(covered, np.ones((7, 7), np.uint8)) == 0
    if not outside.any():
        return 0.0
    busy = cv2.morphologyEx(grey(pixels), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) > 4
    return float(np.count_nonzero(busy & outside) / outside.size)
