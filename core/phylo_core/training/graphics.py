"""Originals that are not sharp photographs: drawings, pages of text, and soft backgrounds."""

from random import Random

import cv2
import numpy as np

from phylo_core.arrays import Pixels
from phylo_core.images.resize import size_of
from phylo_core.training import overlays
from phylo_core.training.resamplers import to_bytes


def drawing(photo: Pixels, rng: Random) -> Pixels:
    """Shapes and lettering on a flat colour, or on a gradient of the photo's colours."""
    wash = cv2.resize(photo, (rng.randint(1, 3), rng.randint(1, 3)), interpolation=cv2.INTER_AREA)
    pixels = cv2.resize(wash, size_of(photo)) if rng.random() < 0.6 else np.full_like(photo, 255)
    for _ in range(rng.randint(3, 12)):
        pixels = rng.choice([overlays.sticker, overlays.lettering])(pixels, rng)
    return pixels


def shallow_focus(photo: Pixels, rng: Random) -> Pixels:
    """Only a part is in focus, and the colours are strong or dark enough to clip."""
    soft = cv2.GaussianBlur(photo, (0, 0), rng.uniform(4, 14))
    near = np.array([[rng.gauss(-0.3, 1) for _ in range(4)] for _ in range(4)], np.float32)
    near = cv2.resize(near, size_of(photo), interpolation=cv2.INTER_CUBIC).clip(0, 1)[..., None]
    mixed = soft + near * (photo - soft.astype(np.float32))
    grey = mixed.mean(axis=2, keepdims=True)
    return to_bytes((grey + rng.uniform(1, 3) * (mixed - grey)) * rng.uniform(0.4, 1.1))
