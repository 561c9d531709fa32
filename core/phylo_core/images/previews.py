"""Previews, which large sets keep as small image files in memory. Packing loses nothing."""

import io
from functools import lru_cache

from PIL import Image

from phylo_core.arrays import Pixels
from phylo_core.images.decoding import decode

PREVIEW_SIDE = 320
AT_HAND = 512


class Preview:
    """A field that is given pixels, or the bytes of a file to make them from, and gives pixels."""

    def __get__(self, picture: object, _: type) -> Pixels:
        if picture is None:
            raise AttributeError("A preview has no default")
        held: Pixels | bytes = vars(picture)["preview"]
        return unpack(held) if isinstance(held, bytes) else held

    def __set__(self, picture: object, held: Pixels | bytes) -> None:
        vars(picture)["preview"] = held


def pack(preview: Pixels) -> bytes:
    Image.fromarray(preview).save(saved := io.BytesIO(), "WEBP", lossless=True, method=0, quality=0)
    return saved.getvalue()


@lru_cache(AT_HAND)
def unpack(packed: bytes) -> Pixels:
    preview = decode(packed).shown(PREVIEW_SIDE)
    preview.flags.writeable = False
    return preview
