"""From any of Pillow's modes to opaque 8-bit RGB."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from phylo_core.arrays import Pixels
from phylo_core.images.depths import PACKED, grey_and_alpha
from phylo_core.images.profiles import STRIP_PIXELS, from_inks

NEARLY_WHITE = 240
SENSOR_BITS = 12


def flatten(image: Image.Image) -> tuple[Pixels, list[str]]:
    """The pixels, and notes on the choices that were made."""
    image.load()
    if PACKED in image.info:
        return _scaled_on_background(*grey_and_alpha(image))
    if image.mode.startswith(("I", "F")):
        return _scaled(image)
    if image.has_transparency_data:
        return _on_background(image if image.mode == "RGBA" else image.convert("RGBA"))
    return _by_strips(image, from_inks if image.mode == "CMYK" else _rgb), []


def _scaled(image: Image.Image) -> tuple[Pixels, list[str]]:
    values = np.asarray(image)
    brightest = float(values.max(initial=0, where=np.isfinite(values)))
    # Instruments store 12 bits in 16, which would be all but black.
    full = 1 if image.mode == "F" else 2**SENSOR_BITS - 1 if brightest < 2**SENSOR_BITS else 65535
    white = max(brightest, full)

    def scale(strip: Image.Image) -> Image.Image:
        deep = np.clip(np.nan_to_num(np.asarray(strip, np.float32)), 0, white)
        return Image.fromarray((deep * (255 / white)).round().astype(np.uint8)).convert("RGB")

    return _by_strips(image, scale), [f"Values from 0 to {white:g} were scaled to 8 bits"]


def _scaled_on_background(
    grey: Image.Image, alpha: Image.Image, mode: str
) -> tuple[Pixels, list[str]]:
    scaled, scale_notes = _scaled(grey)
    both = Image.merge(mode, (Image.fromarray(scaled[..., 0]), alpha))
    pixels, notes = _on_background(both.convert("LA").convert("RGBA"))
    return pixels, scale_notes + notes


def _on_background(image: Image.Image) -> tuple[Pixels, list[str]]:
    def on(colour: str) -> tuple[Pixels, list[str]]:
        def lay(strip: Image.Image) -> Image.Image:
            return _rgb(Image.alpha_composite(Image.new("RGBA", strip.size, colour), strip))

        return _by_strips(image, lay), [f"Transparency was flattened on {colour}"]

    alphas = np.flatnonzero(image.getchannel("A").histogram())
    if alphas[0] == 255:
        return _by_strips(image, _rgb), []
    pixels, notes = on("white")
    # On white, all white line art would be the same blank picture.
    return on("black") if alphas[-1] and pixels.min() >= NEARLY_WHITE else (pixels, notes)


def _rgb(image: Image.Image) -> Image.Image:
    return image if image.mode == "RGB" else image.convert("RGB")


def _by_strips(image: Image.Image, convert: Callable[[Image.Image], Image.Image]) -> Pixels:
    """Converting a large picture whole would hold several copies of it at once."""
    width, height = image.size
    if height <= (rows := max(1, STRIP_PIXELS // width)):
        return np.asarray(convert(image))
    pixels = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        pixels[top : top + rows] = np.asarray(convert(strip))
    return pixels
