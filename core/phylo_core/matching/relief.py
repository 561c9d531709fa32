"""Detail at one scale and of even contrast, which edits of tone leave much the same."""

import cv2
import numpy as np

from phylo_core.arrays import Array

LEVEL = 128


def relief(grey: Array, softness: float) -> Array:
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), softness)
    reach = (5 + 4 * round(softness),) * 2
    detail = soft - cv2.blur(soft, reach)
    contrast = cv2.blur(np.abs(detail), reach) + 1
    return np.asarray(cv2.convertScaleAbs((detail / contrast).clip(-3, 3), alpha=42, beta=LEVEL))


def correlation(one: Array, other: Array, where: Array, softness: float) -> float:
    """Of two grey pictures' reliefs, within a mask. It is 0 where either has none."""
    before, after = (relief(grey, softness)[where] - float(LEVEL) for grey in (one, other))
    return float(before @ after / (np.sqrt((before @ before) * (after @ after)) + 1))
