"""The eight quarter turns and mirror images of a frame, which move pixels but never mix them."""

from typing import NamedTuple

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Size


class Turn(NamedTuple):
    """Transpose, then flip the rows, then flip the columns."""

    transpose: bool = False
    flip_rows: bool = False
    flip_columns: bool = False

    @classmethod
    def undoing(
        cls, backward: Affine, source: Size, target: Size, *, within: float
    ) -> "Turn | None":
        """The turn from source to target, if a map back is that to `within` some pixels."""
        if sorted(source) != sorted(target):
            return None
        across, down = backward[:2, :2].sum(axis=0)
        turn = cls(bool(abs(backward[1, 0]) > 0.5), bool(down < 0), bool(across < 0))
        miss = abs(turn.affine(source) @ backward - np.eye(3)) @ [*target, 1]
        return turn if turn.size(source) == target and miss.max() < within else None

    @property
    def inverse(self) -> "Turn":
        return Turn(True, self.flip_columns, self.flip_rows) if self.transpose else self

    def size(self, size: Size) -> Size:
        return (size[1], size[0]) if self.transpose else size

    def affine(self, size: Size) -> Affine:
        """The map from a frame of this size onto the same frame turned."""
        (width, height), x, y = self.size(size), self.flip_columns, self.flip_rows
        flips = np.array(
            [[1 - 2 * x, 0, x * (width - 1)], [0, 1 - 2 * y, y * (height - 1)], [0, 0, 1.0]]
        )
        return flips[:, [1, 0, 2]] if self.transpose else flips

    def __call__(self, pixels: Array) -> Array:
        pixels = cv2.transpose(pixels) if self.transpose else pixels
        if self.flip_rows or self.flip_columns:
            return cv2.flip(
                pixels, -1 if self.flip_rows == self.flip_columns else int(self.flip_columns)
            )
        return pixels


TURNS = {
    1: Turn(),
    2: Turn(False, False, True),
    3: Turn(False, True, True),
    4: Turn(False, True, False),
    5: Turn(True, False, False),
    6: Turn(True, False, True),
    7: Turn(True, True, True),
    8: Turn(True, True, False),
}
"""By the EXIF orientation that asks for each."""
