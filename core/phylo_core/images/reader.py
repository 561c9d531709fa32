"""The one reader: from a file to its hash, its facts and its upright RGB pixels."""

import hashlib
import math
import stat
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from phylo_core.arrays import Pixels, Size
from phylo_core.errors import CancelledError, LostFileError, PhyloError
from phylo_core.images.budget import Budget
from phylo_core.images.decoding import Decoded, decode
from phylo_core.images.files import File, Skipped
from phylo_core.images.formats import FORMATS as FORMATS
from phylo_core.images.formats import HEAD, MAX_PIXELS, identify
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.previews import PREVIEW_SIDE as PREVIEW_SIDE
from phylo_core.images.previews import Preview, pack
from phylo_core.images.resize import shrink

MAX_BYTES = 2 * 1024**3
DIGESTED_ROWS = 16
BYTES = Budget(512 * 1024**2, negligible=16 * 1024**2)


@dataclass(frozen=True, eq=False)
class Picture(File):
    """An image file that was read.

    Attributes:
        size: Upright.
        pixel_digest: Of some of its rows, so equal digests only say that the pixels may be equal.
        preview: sRGB, at most 320 a side.
    """

    sha256: str
    file_size: int
    format: str
    size: Size
    jpeg: Jpeg | None
    notes: tuple[str, ...]
    pixel_digest: bytes
    preview: Preview = Preview()  # noqa: RUF009  (a descriptor, not a default)

    def __hash__(self) -> int:
        return hash(self.path)

    @property
    def encoding(self) -> str:
        """Such as "PNG" or "JPEG 75", and "JPEG ≈75" for an encoder's own tables."""
        if not self.jpeg:
            return self.format
        return f"JPEG {'' if self.jpeg.standard else '≈'}{self.jpeg.quality}"

    def load(self, side: int | None = None) -> Pixels:
        """Decode the file again: its stored values, or with `side` an sRGB copy that fits it."""
        decoded = self._decoded(side)
        return decoded.shown(side) if side else decoded.pixels

    def load_srgb(self) -> Pixels:
        """The full pixels for display. Converting them spoils what the comparison measures."""
        return self._decoded(None).shown()

    def verified_bytes(self) -> bytes:
        """The file's bytes. Raises `LostFileError` if they are not the ones that were analysed."""
        try:
            data = self.path.read_bytes()
        except OSError as error:
            raise LostFileError(f"{self.name} can no longer be read: {error.strerror}") from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise LostFileError(f"{self.name} has changed since it was analysed")
        return data

    def _decoded(self, side: int | None) -> Decoded:
        with BYTES.claim(self.file_size):
            return decode(self.verified_bytes(), side)


def read(
    file: File, side: int | None = None, *, packed: bool = False
) -> tuple[Picture, Pixels] | Skipped:
    """Read a file by its content, whatever its name. A failure is a value with a reason.

    The pixels are those of `Picture.load(side)`. With `side`, the preview fits it too, and a large
    JPEG is decoded at reduced size. Not all pixels are seen then, so `pixel_digest` is the file's
    own hash. A `packed` picture takes under half the memory, and some time to give its preview.
    """
    try:
        length = _length(file.path)
        with file.path.open("rb") as stream:
            kind = identify(stream.read(HEAD))
        with BYTES.claim(length):
            return _read(file, file.path.read_bytes(), kind, side, packed)
    except CancelledError:
        raise
    except PhyloError as error:
        reason = str(error)
    except OSError as error:
        reason = f"The file cannot be read: {(error.strerror or str(error)).lower()}"
    except MemoryError:
        reason = "The file cannot be read: there is not enough memory"
    return Skipped(file.path, file.name, reason)


def _length(path: Path) -> int:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise PhyloError("The folder cannot be listed")
    if not stat.S_ISREG(status.st_mode):
        raise PhyloError("It is a device, pipe or socket, not a file")
    if not status.st_size:
        raise PhyloError("The file is empty")
    if status.st_size > MAX_BYTES:
        raise PhyloError(f"The file is larger than the limit of {MAX_BYTES // 1024**3} GB")
    return status.st_size


def _read(
    file: File, data: bytes, kind: str, side: int | None, packed: bool
) -> tuple[Picture, Pixels]:
    decoded = _decode_or_explain(data, kind, side)
    digest = sha256 = hashlib.sha256(data)
    if side:
        preview = shrink(pixels := decoded.shown(side), PREVIEW_SIDE)
    else:
        pixels, preview = decoded.pixels, decoded.shown(PREVIEW_SIDE)
        digest = hashlib.sha256(repr(decoded.size).encode())
        digest.update(pixels[:: math.ceil(len(pixels) / DIGESTED_ROWS)].tobytes())
    picture = Picture(
        file.path,
        file.name,
        sha256=sha256.hexdigest(),
        file_size=len(data),
        format=decoded.format,
        size=decoded.size,
        jpeg=decoded.jpeg,
        notes=decoded.notes,
        pixel_digest=digest.digest(),
        preview=_packed(preview, data, decoded.size) if packed else preview,
    )
    return picture, pixels


def _packed(preview: Pixels, data: bytes, size: Size) -> bytes:
    """A small file is the shortest form of its own preview, and as quick to decode."""
    small = max(size) <= 2 * PREVIEW_SIDE and 2 * len(data) <= preview.nbytes
    return data if small else pack(preview)


def _decode_or_explain(data: bytes, kind: str, side: int | None) -> Decoded:
    try:
        return decode(data, side)
    except (PhyloError, MemoryError):
        raise
    except Image.DecompressionBombError:
        fault = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    except UnidentifiedImageError:
        fault = "damaged or cut off, or of a kind that Phylo does not read"
    except Exception as error:  # decoders raise all kinds of errors on damaged files
        first_sentence = " ".join(str(error).split()).partition(". ")[0]
        fault = f"damaged or cut off ({first_sentence or type(error).__name__})"
    raise PhyloError(f"The {kind} image is {fault}")
