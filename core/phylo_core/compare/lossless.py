"""Turns and mirrors that lose nothing, and so leave no trace of which picture came first."""

import cv2

from phylo_core.arrays import Affine
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.images.turns import Turn

ROUNDING = 4
"""A JPEG that is turned without being decoded still decodes a few levels differently."""


def lossless(one: Picture, other: Picture, backward: Affine, store: PixelStore) -> bool:
    """`backward` maps the other picture onto the one."""
    turn = Turn.undoing(backward, one.size, other.size, within=0.5)
    if turn is None or turn == Turn():
        return False
    return cv2.norm(turn(store[one]), store[other], cv2.NORM_INF) <= ROUNDING
