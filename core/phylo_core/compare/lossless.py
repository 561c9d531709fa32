"""Turns and mirrors that lose nothing, and so leave no trace of which picture came first."""

import cv2
import numpy as np

from phylo_core.arrays import Affine
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore

ROUNDING = 4
"""A JPEG that is turned without being decoded still decodes a few levels differently."""


def lossless(one: Picture, other: Picture, affine: Affine, store: PixelStore) -> bool:
    whole = affine.round()
    if (
        sorted(one.size) != sorted(other.size)
        or abs(whole[:2, :2]).sum() != 2
        or np.array_equal(whole, np.eye(3))
        or (abs(affine - whole) @ [*one.size, 1]).max() > 0.5
    ):
        return False
    turned = cv2.warpAffine(store[one], whole[:2], other.size, flags=cv2.INTER_NEAREST)
    return cv2.norm(turned, store[other], cv2.NORM_INF) <= ROUNDING
