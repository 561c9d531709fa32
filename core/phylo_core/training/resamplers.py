"""The ways in which editors and sites resize and warp: three libraries' kernels and shortcuts."""

from collections.abc import Callable
from functools import partial
from random import Random

import cv2
import numpy as np
import pyvips
from PIL import Image

from phylo_core.arrays import Affine, Array, Pixels, Size
from phylo_core.images.resize import size_of

Resizer = Callable[[Pixels, Size], Pixels]


def pick_resizer(rng: Random) -> Resizer:
    filters = Image.Resampling
    odds: list[tuple[Resizer, float]] = [
        (partial(_pillow, filters.LANCZOS), 6),
        (partial(_pillow, filters.BICUBIC), 5),
        (partial(_pillow, filters.BILINEAR), 4),
        (partial(_pillow, filters.HAMMING), 0.5),
        (partial(_pillow, filters.BOX), 0.5),
        (partial(_pillow, filters.NEAREST), 0.3),
        (partial(_opencv, cv2.INTER_LINEAR), 2),
        (partial(_opencv, cv2.INTER_CUBIC), 2),
        (partial(_opencv, cv2.INTER_AREA), 2),
        (partial(_opencv, cv2.INTER_LANCZOS4), 1),
        (partial(_vips, "lanczos3"), 2),
        (partial(_vips, "lanczos2"), 1),
        (partial(_vips, "mitchell"), 2),
        (_in_linear_light, 3),
        (_halving_first, 1.5),
    ]
    return rng.choices([resizer for resizer, _ in odds], [weight for _, weight in odds])[0]


def warp(pixels: Pixels, affine: Affine, rng: Random) -> Pixels:
    """Warp within the same frame, leaving black or white corners."""
    size, fill = size_of(pixels), rng.choice([(0, 0, 0), (0, 0, 0), (255, 255, 255)])
    if rng.random() < 0.35:
        shift = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
        backward = (shift @ np.linalg.inv(shift @ affine))[:2].ravel().tolist()
        resample = rng.choices([Image.Resampling.BICUBIC, Image.Resampling.BILINEAR], [3, 2])[0]
        image = Image.fromarray(pixels)
        return np.asarray(
            image.transform(size, Image.Transform.AFFINE, backward, resample, 1, fill)
        )
    flag = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_LANCZOS4])
    moved = cv2.warpAffine(
        pixels.astype(np.float32), affine[:2], size, flags=flag, borderValue=fill
    )
    if rng.random() < 0.4:  # area-weighted resamplers have round kernels, some soft and some sharp
        moved += rng.uniform(-0.6, 1) * (
            cv2.GaussianBlur(moved, (0, 0), rng.uniform(0.4, 0.8)) - moved
        )
    return to_bytes(moved)


def to_bytes(values: Pixels) -> Pixels:
    rounded: Pixels = (values.clip(0, 255) + 0.5).astype(np.uint8)
    return rounded


def _pillow(resample: Image.Resampling, pixels: Pixels, size: Size) -> Pixels:
    return np.asarray(Image.fromarray(pixels).resize(size, resample))


def _opencv(flag: int, pixels: Pixels, size: Size) -> Pixels:
    return cv2.resize(pixels, size, interpolation=flag)


def _vips(kernel: str, pixels: Pixels, size: Size) -> Pixels:
    across, down = np.divide(size, size_of(pixels)).tolist()
    image = pyvips.Image.new_from_array(pixels)
    return np.asarray(image.resize(across, vscale=down, kernel=kernel).numpy())


def in_linear_light(pixels: Pixels, change: Callable[[Array], Array]) -> Pixels:
    """Some editors filter the light itself rather than the levels that encode it."""
    light = change(cv2.LUT(pixels, np.linspace(0, 1, 256, dtype=np.float32) ** 2.2))
    return to_bytes(255 * cv2.pow(light.clip(0), 1 / 2.2))


def _in_linear_light(pixels: Pixels, size: Size) -> Pixels:
    def resize(light: Array) -> Array:
        if size[0] % 2:
            return cv2.resize(light, size, interpolation=cv2.INTER_AREA)
        planes = (Image.fromarray(plane) for plane in cv2.split(light))
        return np.dstack([np.asarray(p.resize(size, Image.Resampling.LANCZOS)) for p in planes])

    return in_linear_light(pixels, resize)


def _halving_first(pixels: Pixels, size: Size) -> Pixels:
    """As browsers and thumbnailers do, which decode at a half or a quarter of the size."""
    image = Image.fromarray(pixels)
    return np.asarray(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=1.0))
