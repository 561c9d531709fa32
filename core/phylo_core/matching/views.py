"""What alignment needs to know of one picture. All of it comes from the preview."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels, Size
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import rescaling, size_of
from phylo_core.images.turns import TURNS
from phylo_core.matching.keypoints import Keypoints, detect
from phylo_core.work import Memo

PACKING = 600
GIST_SIDE = 16
LEAST_SIDE = 24


@dataclass(frozen=True)
class View:
    """A picture as alignment sees it. Only what is small or slow to make is kept.

    Attributes:
        points, packed, pixel: Its `keypoints`, with descriptors packed as bytes.
        gist: The whole frame as a tiny square of unit length, for pictures that lack keypoints.
    """

    picture: Picture
    points: Array
    packed: Array
    pixel: Array
    gist: Array

    @classmethod
    def of(cls, picture: Picture, memo: Memo, *, fine: bool = False) -> "View":
        """A `fine` view takes three times as long, and has keypoints in every small part."""
        side, count, contrast = (PREVIEW_SIDE, 2000, 0.002) if fine else (200, 220, 0.004)

        def measure() -> list[Array]:
            grey = stretched_grey(picture.preview)
            found = detect(grey, picture.size, side=side, count=count, contrast=contrast)
            packed = (found.descriptors * PACKING).round().clip(0, 255).astype(np.uint8)
            gist = cv2.resize(grey, (GIST_SIDE,) * 2, interpolation=cv2.INTER_AREA).astype(
                np.float32
            )
            gist -= cv2.GaussianBlur(gist, (0, 0), 3)
            gist /= max(float(np.linalg.norm(gist)), 1)
            return [found.points, packed, np.array(found.pixel), gist]

        return cls(picture, *memo.recall(f"view{side} {picture.sha256}", measure))

    def descriptors(self, count: int | None = None) -> Array:
        return np.asarray(self.packed[:count] * np.float32(1 / PACKING))

    @property
    def keypoints(self) -> Keypoints:
        return Keypoints(self.points, self.descriptors(), float(self.pixel))

    @property
    def size(self) -> Size:
        return self.picture.size

    @property
    def enlarge(self) -> Affine:
        """The map from the preview to the picture's own pixels."""
        return rescaling(size_of(self.picture.preview), self.size)


def stretched_grey(preview: Pixels) -> Array:
    grey = cv2.cvtColor(preview, cv2.COLOR_RGB2GRAY)
    return cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)


def too_plain(picture: Picture) -> bool:
    """Whether a picture is so small, or so near a flat colour or gradient, that it fits any."""
    grey = cv2.cvtColor(picture.preview, cv2.COLOR_RGB2GRAY)
    detail = cv2.absdiff(grey, cv2.blur(grey, (21, 21)))[10:-10, 10:-10]
    return min(picture.size) < LEAST_SIDE or int((detail > 3).sum()) <= 2e-4 * detail.size


def relief(grey: Array, softness: float) -> Array:
    """Detail at one scale and of even contrast, which edits of tone leave much the same."""
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), softness)
    reach = (5 + 4 * round(softness),) * 2
    detail = soft - cv2.blur(soft, reach)
    contrast = cv2.blur(np.abs(detail), reach) + 1
    return np.asarray(cv2.convertScaleAbs((detail / contrast).clip(-3, 3), alpha=42, beta=128))


def turned(square: Array) -> Array:
    """A square in each of `TURNS`, as one row each."""
    return np.array([turn(square).ravel() for turn in TURNS.values()])


def whole_frame_map(source: View, target: View, index: int) -> Affine:
    """The map that lays one whole frame on the other, after one of the turns of `turned`."""
    turn = list(TURNS.values())[index]
    return rescaling(turn.size(source.size), target.size) @ turn.affine(source.size)
