"""From a file's bytes to upright RGB pixels, within the memory that all threads share."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import simplejpeg
from PIL import ExifTags, Image, ImageFile
from PIL.JpegImagePlugin import JpegImageFile

from phylo_core.arrays import Pixels, Size
from phylo_core.images import jxl
from phylo_core.images.budget import Budget
from phylo_core.images.flattening import flatten
from phylo_core.images.formats import FORMATS, MAX_PIXELS, identify, open_image
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.profiles import Conversion, conversion
from phylo_core.images.resize import fitted, shrink, size_of
from phylo_core.images.salvage import SALVAGED, salvage
from phylo_core.images.turns import TURNS

PIXELS = Budget(120_000_000, negligible=4_000_000)


@dataclass(frozen=True, eq=False)
class Decoded:
    """`pixels` have the stored values. They may be reduced, but `size` is the full one."""

    format: str
    size: Size
    jpeg: Jpeg | None
    notes: tuple[str, ...]
    pixels: Pixels
    convert: Conversion | None

    def shown(self, side: int | None = None) -> Pixels:
        """The pixels in sRGB, shrunk to fit `side` if that is given."""
        pixels = shrink(self.pixels, side) if side else self.pixels
        return self.convert(pixels) if self.convert else pixels


def decode(data: bytes, side: int | None = None) -> Decoded:
    """With `side`, a large JPEG is decoded at a reduced size that fits it."""
    if (kind := identify(data)) == "JPEG XL":
        return _decode_jxl(data)
    image = open_image(data)
    count = math.prod(image.size)
    reducible = side and kind == "JPEG" and not image.info.get("progressive")
    try:
        with PIXELS.claim(count // 64 if reducible else count):
            return _decode_jpeg(image, data, side) if kind == "JPEG" else _finish(image, image)
    except (OSError, SyntaxError):
        if kind not in SALVAGED:
            raise
    image = open_image(data)
    with PIXELS.claim(count):
        part, note = salvage(data, kind)
        decoded = _finish(image, part)
    return replace(decoded, notes=(note, *decoded.notes))


def _decode_jxl(data: bytes) -> Decoded:
    header = jxl.Header(data)
    if (count := math.prod(header.size)) > MAX_PIXELS:
        raise Image.DecompressionBombError
    with PIXELS.claim(count):
        image = open_image(data)
        # Unless the file wraps a JPEG, the decoder has turned it, and EXIF only repeats that.
        if not getattr(image, "jpeg", False):
            image.info.pop("exif", None)
        decoded = _finish(image, image)
    frames = ["The last frame of the animation was used"] if header.animated else []
    return replace(decoded, notes=(*frames, *decoded.notes))


def _decode_jpeg(image: ImageFile.ImageFile, data: bytes, side: int | None) -> Decoded:
    whole = image.size
    if side and (drafted := image.draft(None, size := fitted(whole, side))) and image.size != whole:
        # libjpeg rounds a reduced frame up to whole pixels; the box is the picture's part.
        reduced = image.resize(size, Image.Resampling.HAMMING, drafted[1])
        return _finish(image, reduced, size=whole)
    return _finish(image, image, pixels=None if image.mode == "CMYK" else _if_sound(data))


def _if_sound(jpeg: bytes) -> Pixels | None:
    """Pillow's very pixels, without its second, padded copy. Any flaw leaves the file to Pillow."""
    with suppress(ValueError):
        return np.asarray(simplejpeg.decode_jpeg(jpeg, strict=True))
    return None


def _finish(
    opened: ImageFile.ImageFile,
    image: Image.Image,
    *,
    size: Size | None = None,
    pixels: Pixels | None = None,
) -> Decoded:
    """`image` is the file that was opened, a part of it, or a reduced copy of one of `size`.

    It is not loaded if its `pixels` are given.
    """
    pixels, notes = flatten(image) if pixels is None else (pixels, [])
    orientation, convert = _orientation(image), conversion(image)
    jpeg = Jpeg.of(opened, orientation) if isinstance(opened, JpegImageFile) else None
    notes = [*_frame_notes(opened), *notes]
    image.close()  # before turning makes another copy
    kind = FORMATS.get(opened.format or "", "JPEG")  # the JPEG reader calls some files MPO
    turn = TURNS[orientation]
    size, pixels = turn.size(size or size_of(pixels)), turn(pixels)
    pixels.flags.writeable = False
    return Decoded(kind, size, jpeg, tuple(notes), pixels, convert)


def _orientation(image: Image.Image) -> int:
    """Asked after loading, which turns a TIFF and drops its tag."""
    with suppress(Exception):  # metadata is damaged in all kinds of ways
        if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in TURNS:
            return int(orientation)
    return 1


def _frame_notes(image: Image.Image) -> list[str]:
    frame = image.tell() + 1
    try:
        frames = getattr(image, "n_frames", 1)
    except Exception:  # counting reads on through the file
        return [f"Partial: frame {frame} was used, and what follows it is cut off or damaged"]
    return [f"Frame {frame} of {frames} was used"] if frames > 1 else []
