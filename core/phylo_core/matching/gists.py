"""The whole frame of a picture at a glance, which is enough to align most reposts."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels
from phylo_core.images.reader import Picture
from phylo_core.images.resize import rescaling
from phylo_core.images.turns import TURNS, Turn

LEAST_SIDE = 24
SPECK = 0.11
THUMBNAIL = 48, 48
PATTERN = 16, 16
ALIKE = 0.7
_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3


@dataclass(frozen=True)
class Gist:
    """The frame as a small grey square, and as a tiny `pattern` of its detail, of unit length.

    `colours` is its `palette`.
    """

    picture: Picture
    thumbnail: Array
    pattern: Array
    colours: Array

    @classmethod
    def of(cls, picture: Picture) -> "Gist":
        thumbnail = cv2.resize(
            stretched_grey(picture.preview), THUMBNAIL, interpolation=cv2.INTER_AREA
        )
        pattern = cv2.resize(thumbnail.astype(np.float32), PATTERN, interpolation=cv2.INTER_AREA)
        pattern = cv2.subtract(pattern, cv2.GaussianBlur(pattern, (0, 0), 3))
        unit = pattern.ravel() / max(float(np.linalg.norm(pattern)), 1)
        return cls(picture, thumbnail, unit, palette(picture.preview))

    @property
    def turned(self) -> Array:
        """The pattern in each of `TURNS`, as one row each."""
        return np.array([turn(self.pattern.reshape(PATTERN)).ravel() for turn in TURNS.values()])

    def onto(self, other: "Gist", *, adjusted: bool, least: float = ALIKE) -> Affine | None:
        """The map onto a picture with the same frame, or if `adjusted` nearly so, in any turn."""
        likeness = self.turned @ other.pattern
        if likeness.max() < least:
            return None
        turn, size = list(TURNS.values())[likeness.argmax()], self.picture.size
        shrunk = rescaling(turn.size(size), THUMBNAIL) @ turn.affine(size)
        step = self._step(turn, other) if adjusted else np.eye(3)
        affine: Affine = rescaling(THUMBNAIL, other.picture.size) @ step @ shrunk
        return affine

    def _step(self, turn: Turn, other: "Gist") -> Affine:
        """A slight crop or tilt, by enhanced correlation (Evangelidis and Psarakis 2008)."""
        step = np.eye(3, dtype=np.float32)
        try:
            _, step[:2] = cv2.findTransformECC(
                turn(self.thumbnail), other.thumbnail, step[:2].copy(), cv2.MOTION_AFFINE, _STOP
            )
        except cv2.error:  # its way of saying that the correlation would only fall
            return np.eye(3)
        return step


def stretched_grey(preview: Pixels) -> Array:
    grey = cv2.cvtColor(preview, cv2.COLOR_RGB2GRAY)
    return cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)


def palette(pixels: Pixels, mask: Array | None = None) -> Array:
    """The share of the pixels in each of 216 colours."""
    few = None if mask is None else mask[::4, ::4].copy()
    counts = cv2.calcHist([pixels[::4, ::4].copy()], [0, 1, 2], few, [6] * 3, [0, 256] * 3).ravel()
    return np.asarray(counts / max(counts.sum(), 1), np.float16)


def too_plain(picture: Picture) -> bool:
    """Whether a picture is tiny, or a flat colour or gradient but for a speck, and so fits any."""
    grey = cv2.cvtColor(picture.preview, cv2.COLOR_RGB2GRAY)
    detail = (cv2.absdiff(grey, cv2.blur(grey, (21, 21)))[10:-10, 10:-10] > 3).view(np.uint8)
    if min(picture.size) < LEAST_SIDE or np.count_nonzero(detail) <= 2e-4 * detail.size:
        return True
    return bool(max(cv2.boundingRect(detail)[2:]) < SPECK * max(detail.shape))
