"""Names for the arrays that pass between the stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = Array
"""Upright 8-bit RGB, height × width × 3."""
Affine: TypeAlias = Array
"""A 3×3 map between pixel positions, with (0, 0) the centre of the top left pixel."""
Size: TypeAlias = tuple[int, int]
"""Width and height."""
Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, width and height."""
Edge: TypeAlias = tuple[int, int]
"""The indices of a parent and its child."""
Forest: TypeAlias = Array
"""`forest[child]` is the index of its parent, or `ROOT`."""

ROOT = -1
"""Also an index: tables with a row for each parent keep their last row for "no parent"."""

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
"""The weights of red, green and blue in JPEG's luma."""


def read_only(pixels: Pixels) -> Pixels:
    """A view of the type that the reader gives, so that a kernel compiles only once."""
    view = np.ascontiguousarray(pixels).view()
    view.flags.writeable = False
    return view
