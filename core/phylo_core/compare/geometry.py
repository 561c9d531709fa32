"""An affine map read as the edits that make it: mirror, scale, shear, rotation and crop."""

import math
from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Affine, Box, Size
from phylo_core.matching.keypoints import carry, corners

SIDES = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class Geometry:
    """Applied in the order of the fields.

    Attributes:
        crop: The share of the parent lost at each of `SIDES`; negative where a margin was added.
        mirror: None, "left to right" or "top to bottom".
        scale: Along the parent's width and height.
        shear: The horizontal shift for each unit of height.
        rotation: Clockwise, in degrees.
    """

    crop: tuple[float, ...]
    mirror: str | None
    scale: tuple[float, float]
    shear: float
    rotation: float

    @classmethod
    def of(cls, affine: Affine, parent: tuple[int, int], child: tuple[int, int]) -> "Geometry":
        linear, mirror = affine[:2, :2], None
        if np.linalg.det(linear) < 0:
            upside_down = linear[1, 1] < -abs(linear[0, 1])
            mirror = "top to bottom" if upside_down else "left to right"
            linear = linear * ([1, -1] if upside_down else [-1, 1])
        across, down = linear.T
        x_scale = math.hypot(*across)
        y_scale = float(np.linalg.det(linear)) / x_scale
        shear = float(across @ down) / x_scale / y_scale
        # The middles of the child's sides stay put under a small turn, where its corners do not.
        middles = np.array([[0, 0.5], [0.5, 0], [1, 0.5], [0.5, 1]]) * child - 0.5
        reach = (carry(np.linalg.inv(affine), middles) + 0.5) / parent
        crop = (*reach.min(axis=0).tolist(), *(1 - reach.max(axis=0)).tolist())
        rotation = math.degrees(math.atan2(across[1], across[0]))
        return cls(crop, mirror, (x_scale, y_scale), shear, rotation)

    def rotated_by(self, angle: float) -> str:
        """The rotation in words, given its size as the caller has rounded it."""
        way = "" if angle == 180 else " clockwise" if self.rotation > 0 else " anticlockwise"
        return f"rotated {angle:g}°{way}"


def bounds(affine: Affine, source: Size, target: Size) -> Box:
    """The box around the part of the target that a map covers with the source."""
    reach = carry(affine, corners(source)) + 0.5
    (left, top), (right, bottom) = np.clip([reach.min(0), reach.max(0)], 0, target).round().tolist()
    return int(left), int(top), int(right - left), int(bottom - top)
