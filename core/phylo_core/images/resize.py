"""Small copies of pictures, and the maps between a picture and its copy."""

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array


def size_of(pixels: Array) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    """The size of the copy that `shrink` makes."""
    factor = min(1, side / max(size))
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def shrink(pixels: Array, side: int) -> Array:
    """The whole frame, with no side longer than `side`. Smaller pictures are left as they are."""
    if side >= max(pixels.shape[:2]):
        return pixels
    width, height = fitted(size_of(pixels), side)
    # Halving by linear interpolation averages 2×2 pixels, at a fraction of INTER_AREA's cost.
    while pixels.shape[1] >= 3 * width and pixels.shape[0] >= 3 * height:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def rescaling(source: tuple[int, int], target: tuple[int, int]) -> Affine:
    """The map from a frame of one size onto the same frame at another."""
    x, y = target[0] / source[0], target[1] / source[1]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def lay_over(pixels: Array, affine: Affine, size: tuple[int, int]) -> tuple[Array, Array]:
    """A picture carried into another frame without aliasing, and a mask of where it lies."""
    inside = cv2.warpAffine(
        np.ones(pixels.shape[:2], np.uint8), affine[:2], size, flags=cv2.INTER_NEAREST
    )
    across, down = 0.4 * np.sqrt((1 / np.square(affine[:2, :2]).sum(axis=0) - 1).clip(1e-3))
    if max(across, down) > 0.35:
        pixels = cv2.GaussianBlur(pixels, (0, 0), across, sigmaY=down)
    return cv2.warpAffine(pixels, affine[:2], size, borderMode=cv2.BORDER_REPLICATE), inside
