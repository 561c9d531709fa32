"""From the colours that a file stores to sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache, partial

import cv2
import numpy as np
from PIL import Image, ImageCms

from phylo_core.arrays import Pixels
from phylo_core.images.depths import PACKED

Conversion = Callable[[Pixels], Pixels]

SAME_WITHIN = 2
STRIP_PIXELS = 1 << 20
PROBE = np.moveaxis(np.mgrid[:256:17, :256:17, :256:17], 0, -1).astype(np.uint8).reshape(64, 64, 3)


def conversion(image: Image.Image) -> Conversion | None:
    """What takes the flattened pixels of an RGB or grey image to sRGB, if they need it."""
    if image.mode in {"CMYK", "LAB"}:
        return None
    if profile := _profile(image):
        grey = Image.getmodebase(image.mode) == "L" or PACKED in image.info
        return _from_profile(profile, grey=grey)
    gamma = 2.2 * image.info.get("gamma", 0) if "srgb" not in image.info else 0
    if gamma and abs(gamma - 1) > 0.02:
        return partial(_look_up, (255 * np.linspace(0, 1, 256) ** (1 / gamma)).round())
    return None


def from_inks(image: Image.Image) -> Image.Image:
    """A CMYK image in sRGB, or in the plain inverse of its inks if it has no sound profile."""
    transform = _transform(_profile(image), "CMYK")
    return transform.apply(image) if transform else image.convert("RGB")


def _profile(image: Image.Image) -> bytes:
    profile = image.info.get("icc_profile")
    return profile if isinstance(profile, bytes) else b""


@lru_cache(32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None


@lru_cache(32)
def _from_profile(profile: bytes, *, grey: bool) -> Conversion | None:
    if not (transform := _transform(profile, "L" if grey else "RGB")):
        return None
    if grey:
        ramp = Image.frombytes("L", (256, 1), bytes(range(256)))
        convert = partial(_look_up, np.asarray(transform.apply(ramp))[0, :, 1])
    else:
        convert = partial(_apply, transform)
    # sRGB goes by many names, so it is known by what it does.
    return convert if cv2.norm(convert(PROBE), PROBE, cv2.NORM_INF) > SAME_WITHIN else None


def _look_up(table: Pixels, pixels: Pixels) -> Pixels:
    return cv2.LUT(pixels, table.astype(np.uint8))


def _apply(transform: ImageCms.ImageCmsTransform, pixels: Pixels) -> Pixels:
    converted, rows = np.empty_like(pixels), max(1, STRIP_PIXELS // pixels.shape[1])
    for top in range(0, len(pixels), rows):
        converted[top : top + rows] = transform.apply(Image.fromarray(pixels[top : top + rows]))
    return converted
