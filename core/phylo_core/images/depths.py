"""The layouts of deep samples that Pillow refuses, cuts to 8 bits or garbles."""

from itertools import product

import numpy as np
from PIL import ExifTags, Image, ImageFile, TiffImagePlugin

PACKED = "grey and alpha"
BYTE_ORDERS = {"L": "<", "B": ">", "N": "="}
ENDS = {b"II": "L", b"MM": "B"}
FROM_LIBTIFF = {"I;16BS": "I;16NS", "I;32BS": "I;32NS", "F;32BF": "F;32NF"}
"""libtiff has put these in the machine's byte order, and Pillow would swap them again."""

for (_prefix, _end), (_extra, _bands) in product(ENDS.items(), {1: "La", 2: "LA"}.items()):
    _key = _prefix, 1, (1,), 1, (16, 16), (_extra,)
    TiffImagePlugin.OPEN_INFO.setdefault(_key, ("RGBA", f"{_bands};16{_end}"))


def prepare(image: ImageFile.ImageFile) -> None:
    """Set how a file that was just opened is to be unpacked."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2
        if image.use_load_libtiff and (native := FROM_LIBTIFF.get(_layout(image.tile[0]))):
            image.tile = [_unpacking(image.tile[0], native)]
        elif tags.get(ExifTags.Base.PlanarConfiguration) != 2:
            _keep_packed(image)
        elif 16 in tags.get(ExifTags.Base.BitsPerSample, ()) and not image.use_load_libtiff:
            depth = f";16{ENDS[tags.prefix]}"  # Pillow takes every plane for one of bytes
            image.tile = [_unpacking(tile, _layout(tile) + depth) for tile in image.tile]
    elif image.format == "PNG":
        _keep_packed(image)


def grey_and_alpha(image: Image.Image) -> tuple[Image.Image, Image.Image, str]:
    """Of an image with `PACKED` in its info: 16-bit grey, 8-bit alpha, and the mode of the pair."""
    samples, mode = image.info[PACKED]
    grey, alpha = np.moveaxis(np.asarray(image).view(samples), -1, 0)
    return (
        Image.fromarray(grey.astype(np.uint16)),
        Image.fromarray((alpha >> 8).astype(np.uint8)),
        mode,
    )


def _keep_packed(image: ImageFile.ImageFile) -> None:
    """No mode holds 16-bit grey with alpha, so its four bytes are read as if they were RGBA."""
    mode, _, end = _layout(image.tile[0]).partition(";16") if image.tile else ("", "", "")
    if end and mode in {"LA", "La"}:
        image.info[PACKED] = np.dtype(f"{BYTE_ORDERS[end]}u2"), mode
        image.tile = [_unpacking(tile, "RGBA") for tile in image.tile]


def _layout(tile: ImageFile._Tile) -> str:
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _unpacking(tile: ImageFile._Tile, layout: str) -> ImageFile._Tile:
    return tile._replace(args=(layout, *tile.args[1:]) if isinstance(tile.args, tuple) else layout)
