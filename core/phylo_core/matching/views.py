"""What alignment needs to know of one picture. All of it comes from the preview."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.images.reader import Picture
from phylo_core.images.resize import rescaling, size_of
from phylo_core.matching.keypoints import Keypoints, detect
from phylo_core.work import Memo

KEYPOINT_SIDE = 200
KEYPOINTS = 220
GIST_SIDE = 16
LEAST_SIDE = 24


@dataclass(frozen=True)
class View:
    """A picture as alignment sees it.

    Attributes:
        grey: The preview, with its contrast stretched.
        enlarge: The map from `grey` to the picture's own pixels.
        corneriness: How well each pixel of `grey` can be followed.
        gist: The whole frame as a tiny square of unit length, for pictures that lack keypoints.
    """

    sha256: str
    size: tuple[int, int]
    grey: Array
    enlarge: Affine
    corneriness: Array
    keypoints: Keypoints
    gist: Array

    @classmethod
    def of(cls, picture: Picture, memo: Memo) -> "View":
        grey = cv2.cvtColor(picture.preview, cv2.COLOR_RGB2GRAY)
        grey = cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)

        def describe() -> list[Array]:
            found = detect(grey, picture.size, side=KEYPOINT_SIDE, count=KEYPOINTS, contrast=0.004)
            return [found.points, found.descriptors, np.array(found.pixel)]

        points, descriptors, pixel = memo.recall(f"keypoints {picture.sha256}", describe)
        found = Keypoints(points, descriptors, float(pixel))
        gist = cv2.resize(grey, (GIST_SIDE,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)
        gist -= cv2.GaussianBlur(gist, (0, 0), 3)
        gist /= max(float(np.linalg.norm(gist)), 1)
        enlarge = rescaling(size_of(grey), picture.size)
        return cls(
            picture.sha256, picture.size, grey, enlarge, cv2.cornerMinEigenVal(grey, 7), found, gist
        )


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
    """The eight turns and mirror images of a square, each as one row."""
    return np.array([_turn(square, turn).ravel() for turn in range(8)])


def whole_frame_map(source: View, target: View, turn: int) -> Affine:
    """The map that lays one whole frame on the other, after one of the turns of `turned`."""
    came_from = np.stack([_turn(axis, turn).ravel() for axis in np.mgrid[:2, :2][::-1]])[:, :3]
    went_to = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    on_a_square = went_to @ np.linalg.inv(np.vstack([came_from, [1, 1, 1]]))
    affine: Affine = rescaling((2, 2), target.size) @ on_a_square @ rescaling(source.size, (2, 2))
    return affine


def _turn(square: Array, turn: int) -> Array:
    return np.rot90(square.T if turn > 3 else square, turn)
