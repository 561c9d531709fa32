"""Whether two aligned pictures show the same photograph, and not just the same frame or paste."""

import cv2
import numpy as np

from phylo_core.arrays import Affine
from phylo_core.images.reader import Picture
from phylo_core.images.resize import lay_over, rescaling, size_of
from phylo_core.matching.views import relief, stretched_grey

SIZE = 96, 96
UNRELATED, ALIKE = 0.25, 0.55
"""Below the first, two pictures have nothing in common. Above the second, they show one scene."""
LEAST_SHARED = 0.4


def agreement(source: Picture, target: Picture, affine: Affine, *, either: bool) -> float | None:
    """The correlation of coarse detail where both, or `either`, show a photograph.

    None if there is hardly any such place.
    """
    onto = rescaling(target.size, SIZE) @ affine @ rescaling(size_of(source.preview), source.size)
    moved, inside = lay_over(stretched_grey(source.preview), onto, SIZE)
    own = cv2.resize(stretched_grey(target.preview), SIZE, interpolation=cv2.INTER_AREA)
    slopes = (
        cv2.morphologyEx(a, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for a in (moved, own)
    )
    # An app's frame is blank between its lines of text, and a photograph hardly anywhere.
    busy = cv2.medianBlur(inside & ((np.maximum if either else np.minimum)(*slopes) > 0), 3)
    where = cv2.erode(busy, np.ones((19, 19), np.uint8)) > 0
    if where.mean() < 0.04:
        return None
    before, after = (relief(grey, 1.4)[where] - 128.0 for grey in (moved, own))
    return float(before @ after / (np.sqrt((before @ before) * (after @ after)) + 1))


def unrelated(source: Picture, target: Picture, affine: Affine) -> bool:
    """Whether even a heavy edit is ruled out, such as a large paste over an empty sky."""
    found = agreement(source, target, affine, either=False)
    return found is not None and found < UNRELATED


def differ(source: Picture, target: Picture, affine: Affine) -> bool:
    found = agreement(source, target, affine, either=True)
    return found is not None and found < ALIKE


def look_alike(source: Picture, target: Picture, affine: Affine) -> bool:
    areas = abs(np.linalg.det(affine)) * np.prod(source.size) / np.prod(target.size)
    same_extent = LEAST_SHARED < areas < 1 / LEAST_SHARED
    return bool(same_extent and (agreement(source, target, affine, either=True) or 0) > ALIKE)
