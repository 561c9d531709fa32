"""Enlargements of changes that are too small to see in a report's thumbnails."""

import numpy as np
from PIL import Image

from phylo_core.arrays import Affine, Box, Pixels
from phylo_core.compare.changes import Changes
from phylo_core.images.reader import Picture

SMALL = 1 / 8
"""A region is small if its longer side is under this share of the picture's."""
SURROUNDINGS = 3
SIDE = 200
LOADED_SIDE = 4096


def _small_region(child: Picture, changes: Changes) -> Box | None:
    """The largest of the small ones."""
    small = (box for box in changes.regions if max(box[2:]) < SMALL * max(child.size))
    return max(small, key=lambda box: box[2] * box[3], default=None)


def views(parent: Picture, child: Picture, changes: Changes) -> list[Pixels]:
    """The square around a small region in the parent and in the child, both as the child lies."""
    if not (box := _small_region(child, changes)):
        return []
    left, top, width, height = box
    span = SURROUNDINGS * max(width, height)
    to_child = _scaling(span / SIDE, span / SIDE)
    to_child[:2, 2] += left + (width - span) / 2, top + (height - span) / 2
    return [_view(parent, np.linalg.inv(changes.matrix) @ to_child), _view(child, to_child)]


def _view(picture: Picture, to_picture: Affine) -> Pixels:
    image = Image.fromarray(picture.load(LOADED_SIDE))
    to_image = _scaling(*np.divide(image.size, picture.size)) @ to_picture
    to_image[:2, 2] += 0.5 - to_image[:2, :2].sum(axis=1) / 2  # Pillow counts from pixels' corners
    terms, smooth = to_image[:2].ravel().tolist(), Image.Resampling.BICUBIC
    view = image.transform((SIDE, SIDE), Image.Transform.AFFINE, terms, smooth, fillcolor="white")
    return np.asarray(view)


def _scaling(x: float, y: float) -> Affine:
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
