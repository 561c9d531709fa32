"""The straight lines along which one photograph ends and something else begins."""

from itertools import pairwise, product

import cv2
import numpy as np

from phylo_core.arrays import Array, Box, Pixels
from phylo_core.images.reader import Picture

LEAST_SEAM = 0.55
LEAST_PANEL = 16
SLACK = 4


def panels(pixels: Pixels, mask: Array) -> list[Box]:
    """The parts of a mask between the seams that run right across it."""
    columns, rows = _cuts(pixels, mask), _cuts(cv2.transpose(pixels), mask.T)
    found = []
    for (left, right), (top, bottom) in product(pairwise(columns), pairwise(rows)):
        x, y, width, height = cv2.boundingRect(mask[top:bottom, left:right])
        if min(width, height) >= LEAST_PANEL:
            found.append((left + x, top + y, width, height))
    return found


def inset(picture: Picture, box: Box) -> bool:
    """Whether seams bound a box, wherever it lies clear of the frame."""
    pixels = picture.preview
    left, top, width, height = (round(n * pixels.shape[1] / picture.size[0]) for n in box)
    if min(width, height) < LEAST_PANEL:
        return False
    across, down = pixels[top : top + height], cv2.transpose(pixels[:, left : left + width])
    sides = [
        _steps(strip)[:, at - SLACK : at + SLACK].max(axis=1).mean()
        for strip, ends in ((across, (left, left + width)), (down, (top, top + height)))
        for at in ends
        if SLACK < at < strip.shape[1] - SLACK
    ]
    return bool(sides and min(sides) > LEAST_SEAM)


def _cuts(pixels: Pixels, mask: Array) -> list[int]:
    """The ends, and the columns where most of the mask has a step or there is a gap in it."""
    heights = mask.sum(axis=0)
    seams = (_steps(pixels) * mask).sum(axis=0) >= LEAST_SEAM * heights
    return [0, *np.flatnonzero(seams).tolist(), len(heights)]


def _steps(pixels: Pixels) -> Array:
    """Where the colour changes across a row much more than it does close by."""
    slope = abs(cv2.Sobel(pixels, cv2.CV_32F, 1, 0, ksize=1)).sum(axis=2)
    around = cv2.filter2D(slope, -1, np.array([[1, 1, 0, 0, 0, 1, 1]]) / 4)
    return np.asarray(slope > 8 + 1.7 * around)
