"""Arrays and pictures as the case stores them."""

import io
import json
import zlib
from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import Array
from phylo_core.images.files import File
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.previews import pack, unpack
from phylo_core.images.reader import Picture


def pack_arrays(arrays: Sequence[Array]) -> bytes:
    """A line of JSON with each one's type and shape, then their bytes."""
    arrays = list(map(np.asarray, arrays))
    layout = json.dumps([[array.dtype.str, array.shape] for array in arrays]).encode()
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)  # measurements repeat only in runs
    whole = b"".join([layout, b"\n", *(array.tobytes() for array in arrays)])
    return packer.compress(whole) + packer.flush()


def unpack_arrays(packed: bytes) -> list[Array]:
    stream = io.BytesIO(zlib.decompress(packed))
    arrays = [np.empty(shape, kind) for kind, shape in json.loads(stream.readline())]
    for array in arrays:
        array.reshape(-1)[:] = np.frombuffer(stream.read(array.nbytes), array.dtype)
    return arrays


def pack_picture(picture: Picture) -> tuple[str, bytes]:
    jpeg = picture.jpeg
    facts = {
        "file_size": picture.file_size,
        "format": picture.format,
        "size": picture.size,
        "jpeg": jpeg and [jpeg.tables, jpeg.subsampling, jpeg.channels, int(jpeg.orientation)],
        "notes": picture.notes,
        "pixel_digest": picture.pixel_digest.hex(),
    }
    return json.dumps(facts), pack(picture.preview)


def unpack_picture(file: File, sha256: str, packed: str, preview: bytes) -> Picture:
    unpack(preview)  # so that damage shows now, and not when the picture is drawn
    facts = json.loads(packed)
    jpeg = facts["jpeg"]
    return Picture(
        file.path,
        file.name,
        sha256=sha256,
        file_size=facts["file_size"],
        format=facts["format"],
        size=tuple(facts["size"]),
        jpeg=jpeg and Jpeg(tuple(map(tuple, jpeg[0])), *jpeg[1:]),
        notes=tuple(facts["notes"]),
        pixel_digest=bytes.fromhex(facts["pixel_digest"]),
        preview=preview,
    )
