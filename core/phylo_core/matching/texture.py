"""Whether two aligned grey pictures share their fine texture, as only copies do."""

from typing import NamedTuple

import cv2
import numpy as np

from phylo_core.arrays import Array, Pixels

SURELY_SAME = 0.012
MOST_MISMATCH = 0.04
"""Between these lie copies that were compressed hard, and some other shots from a tripod."""
NOISE = 1.0
"""The variance of detail that compression alone can make or remove."""
BOLD_EDGE = 50
LEAST_PIXELS = 400
LEAST_DISTINCTION = 0.2
SHIFTS = (4, 0), (4, 2), (3, 3), (2, 4), (0, 4), (-2, 4), (-3, 3), (-4, 2)
_RING = np.ones((3, 3), np.uint8)


def grey(pixels: Pixels) -> Array:
    return cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2GRAY)


def inkless(levels: Array) -> Array:
    """A mask that leaves out black and white, of which most lettering is made."""
    return _away_from(abs(levels - 128) > 115, 4)


def mismatch(one: Array, other: Array, mask: Array) -> float:
    """One less the local correlation of detail, in a typical place that has any.

    Logos, coloured lettering and a lone edge recur in unrelated pictures. So it is infinite unless
    the faint texture between bold edges fits too, and fits in this place only.
    """
    if not (whole := _Details.of(one, other, mask)):
        return np.inf
    bold = cv2.morphologyEx(one, cv2.MORPH_GRADIENT, _RING) > BOLD_EDGE
    calm = (_Details.of(one, other, mask & _away_from(bold, reach)) for reach in (4, 1))
    distinct = next(filter(None, calm), whole).distinction > LEAST_DISTINCTION
    return whole.mismatch if distinct else np.inf


def _away_from(marked: Array, reach: int) -> Array:
    return cv2.erode((~marked).view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8))


class _Details(NamedTuple):
    """The fine detail of two pictures, the local means of its products, and `where` they hold."""

    one: Array
    other: Array
    ours: Array
    theirs: Array
    shared: Array
    where: Array

    @classmethod
    def of(cls, one: Array, other: Array, mask: Array) -> "_Details | None":
        if np.count_nonzero(where := cv2.erode(mask, _RING, borderValue=0) > 0) < LEAST_PIXELS:
            return None
        weights = where.astype(np.float32)
        reaches = {s: cv2.GaussianBlur(weights, (0, 0), s) + 1e-6 for s in (1, 2.5, 5)}

        def blur(levels: Array, by: float) -> Array:
            return np.asarray(cv2.GaussianBlur(levels * weights, (0, 0), by) / reaches[by])

        one, other = (blur(levels, 1) - blur(levels, 2.5) for levels in (one, other))
        return cls(one, other, blur(one**2, 5), blur(other**2, 5), blur(one * other, 5), where)

    @property
    def mismatch(self) -> float:
        ours, theirs, shared = (a[self.where][::5] for a in (self.ours, self.theirs, self.shared))
        misses = 1 - (shared + NOISE) / np.sqrt((ours + NOISE) * (theirs + NOISE))
        busy = 1 - 2 * NOISE / (np.maximum(ours, theirs) + 2.001 * NOISE)
        return float(np.quantile(misses, 0.5, weights=busy, method="inverted_cdf"))

    @property
    def distinction(self) -> float:
        """How much higher the correlation is in place than a few pixels away in any direction."""
        even = self.where / (np.sqrt(np.maximum(self.ours, self.theirs)) + 0.6)
        one, other = self.one * even, self.other * even
        shifted = max(np.vdot(np.roll(one, shift, (0, 1)), other) for shift in SHIFTS)
        lengths = np.linalg.norm(one) * np.linalg.norm(other)
        return float((np.vdot(one, other) - shifted) / (lengths + 1e-6))
