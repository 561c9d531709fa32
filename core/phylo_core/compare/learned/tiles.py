"""A child as the fit sees it: some 16×16 tiles on its own JPEG grid, as DCT coefficients."""

from typing import NamedTuple

import numpy as np

from phylo_core.arrays import LUMA, Array, Pixels
from phylo_core.compiled import fast_kernel
from phylo_core.images.jpeg import standard_tables
from phylo_core.images.reader import Picture

SIDE = 16
AREA = SIDE * SIDE
KEPT = 96
TRIED_FOR_EACH = 6
GREEN = np.array([0, 1, 0], np.float32)
_WAVES = np.cos(np.outer(np.arange(8), np.arange(8) + 0.5) * np.pi / 8)
_WAVES /= np.linalg.norm(_WAVES, axis=1, keepdims=True)
_DCT = np.ascontiguousarray(np.kron(_WAVES, _WAVES).T, np.float32)


class Tiles(NamedTuple):
    """The most telling tiles first, and in an order that keeps any first few spread out.

    Attributes:
        origins: Each tile's top left pixel.
        coefficients: For each tile, four blocks of 64.
        steps: The quantisation step of each of a tile's coefficients. All are 1 without JPEG.
        channel: The weights of red, green and blue in the channel that was quantised.
    """

    origins: Array
    coefficients: Array
    steps: Array
    channel: Array

    def only(self, chosen: Array) -> "Tiles":
        return self._replace(origins=self.origins[chosen], coefficients=self.coefficients[chosen])


def cut(picture: Picture, pixels: Pixels) -> Tiles:
    jpeg = picture.jpeg
    channel = GREEN if jpeg and jpeg.channels == "RGB" else LUMA
    origins = _choose(pixels, jpeg.origin(picture.size) if jpeg else (0, 0))
    patches = np.array([pixels[y : y + SIDE, x : x + SIDE] for x, y in origins.tolist()])
    planes = patches.reshape(-1, 3).astype(np.float32) @ channel - 128
    coefficients = dct(planes.reshape(-1, 2, 8, 2, 8).swapaxes(2, 3).reshape(-1, AREA))
    steps = jpeg.steps().ravel() if jpeg else _former_steps(coefficients.reshape(-1, 64))
    steps = np.tile(steps, 4).astype(np.float32)
    if steps.max() > 1:
        # Decoding rounded the pixels. Where that alone moved a coefficient, put it back.
        exact = np.round(coefficients / steps) * steps
        coefficients = np.where(
            (abs(exact - coefficients) < 1.5) & (steps > 2), exact, coefficients
        )
    return Tiles(origins, coefficients, steps, channel)


def dct(blocks: Array) -> Array:
    """JPEG's transform of each run of 64 values."""
    transformed: Array = (blocks.reshape(-1, 64) @ _DCT).reshape(blocks.shape)
    return transformed


def _choose(pixels: Pixels, origin: tuple[int, int]) -> Array:
    """The best tile of each patch of the frame, so that no caption or paste can hold them all."""
    columns, rows = (
        max(0, (n - start) // SIDE) for n, start in zip(pixels.shape[1::-1], origin, strict=True)
    )
    tried = np.random.default_rng(0).permutation(columns * rows)[: KEPT * TRIED_FOR_EACH]
    places = np.c_[tried % max(columns, 1), tried // max(columns, 1)]
    origins = places * SIDE + origin
    worth, as_stored = np.empty(len(tried)), np.argsort(tried)
    worth[as_stored] = _worth(pixels, origins[as_stored])
    patch = (places * 8 // [max(columns, 1), max(rows, 1)]) @ [1, 8]
    by_patch = np.lexsort((-worth, patch))
    rank = np.empty(len(tried), int)
    rank[by_patch] = np.arange(len(tried)) - np.searchsorted(patch[by_patch], patch[by_patch])
    chosen: Array = origins[np.argsort(0.6 * rank - np.round(worth), kind="stable")[:KEPT]]
    return chosen


@fast_kernel
def _worth(pixels: Pixels, origins: Array) -> Array:
    """Texture shows a parent's traces, up to a point. Clipping hides them."""
    worth = np.empty(len(origins))
    for tile in range(len(origins)):
        left, top = origins[tile]
        texture, clipped = 0.0, 0
        for y in range(top, top + SIDE - 1, 2):
            for x in range(left, left + SIDE - 1):
                red, green, blue = pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2]
                here = float(green)
                texture += min(
                    abs(pixels[y, x + 1, 1] - here) + abs(pixels[y + 1, x, 1] - here), 24
                )
                clipped += min(red, green, blue) == 0 or max(red, green, blue) == 255
        worth[tile] = np.log2(min(texture / 120, 12) + 0.05) - np.sqrt(clipped)
    return worth


def _former_steps(blocks: Array) -> Array:
    """The table of a picture that was a JPEG before it was saved without loss, or else ones."""
    tables = standard_tables()[:95]
    _, frequency = np.nonzero(telling := (abs(blocks) > 3) & (np.arange(64) > 0))
    stride = 1 + len(frequency) // 600
    values, steps = blocks[telling][::stride], tables[:, frequency[::stride]]
    miss = values - np.round(values / steps) * steps
    # The odds that a value lies this near a multiple of its step by design rather than by chance.
    odds = np.log(0.25 + 0.75 * steps * np.exp(-2 * miss**2) / 1.25).sum(axis=1)
    table: Array = tables[odds.argmax()] if odds.max() > 10 + 0.1 * len(values) else np.ones(64)
    return table
