"""The part of a cut-off or damaged file that decodes.

Pillow's own switch for this is global, and does not tell whether anything was missing.
"""

from contextlib import suppress

import numpy as np
from PIL import Image

from phylo_core.arrays import Array
from phylo_core.images.formats import open_image

# The decoders of the other formats give all or nothing.
SALVAGED = {"JPEG", "PNG", "GIF", "BMP", "PNM", "TIFF"}
END_OF_JPEG = b"\xff\xd9"
JPEG_GREY = (127, 128)
JPEG_BAND = 16
PARTIAL = "Partial: the file is cut off or damaged"


def salvage(data: bytes, kind: str) -> tuple[Image.Image, str]:
    """The image without the rows that are missing, and a note that says so."""
    image = open_image(data + END_OF_JPEG if kind == "JPEG" else data)
    options = image.tile[0].args
    interlaced = options[1] if kind == "GIF" and options else image.info.get("interlace")
    upwards = kind == "BMP" and options and options[-1] == -1
    with suppress(OSError, SyntaxError):
        image.load()
    if image.im.size != image.size:
        raise OSError("only a whole TIFF can be turned upright")
    image.tile = []
    unwritten = image.info.get("transparency", 0) if kind == "GIF" else 0
    blank = JPEG_GREY if kind == "JPEG" else (unwritten, unwritten)
    pixels, (width, height) = np.asarray(image), image.size
    written = _written(pixels[::-1] if upwards else pixels, blank)
    rows = int(np.flatnonzero(written).max(initial=-1)) + 1
    if kind == "JPEG" and rows < height:
        # The last band of blocks is unfinished, and its colour bleeds into the next row.
        rows = (rows - 2) // JPEG_BAND * JPEG_BAND
    if rows <= 0:
        raise OSError("none of it decodes")
    if interlaced and rows > height - 8:
        return _from_passes(image, pixels, blank), f"{PARTIAL}, so fine detail is missing"
    if rows == height:
        return image, f"{PARTIAL}, so some detail may be missing"
    part = image.crop((0, height - rows, width, height) if upwards else (0, 0, width, rows))
    if interlaced:
        part = _enlarged(part, 8)
    return part, f"{PARTIAL}, and {rows:,} of its {height:,} rows were used"


def _written(pixels: Array, blank: tuple[int, int]) -> Array:
    rows = pixels.reshape(len(pixels), -1)
    written: Array = (rows.min(axis=1) < blank[0]) | (rows.max(axis=1) > blank[1])
    return written


def _from_passes(image: Image.Image, pixels: Array, blank: tuple[int, int]) -> Image.Image:
    """An interlaced file fills ever finer grids. This is the finest that reached the bottom."""
    whole = (s for s in (1, 2, 4) if _written(pixels[::s, s :: 2 * s][-2:], blank).all())
    return _enlarged(image, next(whole, 8))


def _enlarged(image: Image.Image, step: int) -> Image.Image:
    width, height = image.size
    grid = (-(-width // step), -(-height // step))
    shift = (1 - step) / 2
    coarse = image.transform(grid, Image.Transform.AFFINE, (step, 0, shift, 0, step, shift))
    return coarse.transform(image.size, Image.Transform.AFFINE, (1 / step, 0, 0, 0, 1 / step, 0))
