"""The ways in which programs open a JPEG. They differ in how they restore its colour."""

import io
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageOps, JpegImagePlugin

from phylo_core.arrays import Pixels

TO_RGB = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]], np.float32)


def decode(data: bytes) -> Pixels:
    """As libjpeg does, and so Phylo too."""
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGB"))


def decode_otherwise(data: bytes, rng: Random) -> Pixels:
    """With another filter for chroma that was halved, and another rounding."""
    full, half = Image.open(io.BytesIO(data)), Image.open(io.BytesIO(data))
    halved = (
        isinstance(full, JpegImagePlugin.JpegImageFile) and JpegImagePlugin.get_sampling(full) == 2
    )
    if not halved or full.getexif():
        return decode(data)
    full.draft("YCbCr", full.size)
    half.draft("YCbCr", (full.width // 2, full.height // 2))
    flag = rng.choice([cv2.INTER_NEAREST, cv2.INTER_NEAREST, cv2.INTER_CUBIC, cv2.INTER_LANCZOS4])
    planes = cv2.resize(np.asarray(half), None, fx=2, fy=2, interpolation=flag)
    planes = np.dstack([np.asarray(full)[..., 0], planes[: full.height, : full.width, 1:]])
    offset = TO_RGB @ [0, -128, -128] + rng.choice([0, 0, -0.49])
    return cv2.transform(planes, np.c_[TO_RGB, offset])
