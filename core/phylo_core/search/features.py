"""Histograms of colour and of texture. Each sums to one and is then square-rooted."""

import cv2
import numpy as np

from phylo_core.arrays import Array, Pixels
from phylo_core.images.resize import shrink

SIDE = 160
RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
SCALES = (112, 56, 28)
MARGIN = 4

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_IS_UNIFORM = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
_TURNS = [np.roll(bits, step, axis=1) for bits in (_BITS, _BITS[:, ::-1]) for step in range(8)]
# The bin of each 8-bit pattern: 58 uniform ones and the rest, or 30 up to turning and mirroring.
UNIFORM = np.where(_IS_UNIFORM, _IS_UNIFORM.cumsum() - 1, 58)
INVARIANT = np.unique(np.packbits(_TURNS, axis=2).min(axis=0).ravel(), return_inverse=True)[1]


def hsv(pixels: Pixels) -> Array:
    """16 hues by 4 saturations by 4 values."""
    planes = cv2.cvtColor(shrink(pixels, SIDE), cv2.COLOR_RGB2HSV)
    return _rooted(cv2.calcHist([planes], [0, 1, 2], None, [16, 4, 4], [0, 180, 0, 256, 0, 256]))


def lbp(pixels: Pixels) -> Array:
    """Uniform local binary patterns (Ojala et al. 2002), in 59 bins."""
    return _rooted(np.bincount(UNIFORM, _patterns(_grey(pixels), 0)))


def steady_lbp(pixels: Pixels) -> Array:
    """Patterns that ignore noise, turns and mirrors, at three scales."""
    grey = _grey(pixels)
    counts = (_patterns(shrink(grey, side), MARGIN) for side in SCALES)
    return np.concatenate([_rooted(np.bincount(INVARIANT, count)) for count in counts])


def _grey(pixels: Pixels) -> Array:
    return cv2.cvtColor(shrink(pixels, SIDE), cv2.COLOR_RGB2GRAY)


def _patterns(grey: Array, margin: int) -> Array:
    """How often each set of neighbours is at least `margin` brighter than its centre."""
    height, width = grey.shape
    padded = cv2.copyMakeBorder(grey, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    level, pattern = grey.astype(np.int16) + margin, np.zeros_like(grey)
    for y, x in RING:
        pattern += pattern + (padded[y : y + height, x : x + width] >= level)
    return np.bincount(pattern.ravel(), minlength=256)


def _rooted(counts: Array) -> Array:
    shares: Array = counts.ravel().astype(np.float32) / np.float32(counts.sum())
    return np.sqrt(shares)
