"""The one reader: from a file to its hash, its facts and its upright RGB pixels."""

import hashlib
import io
import stat
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  (importing it registers the format)
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from phylo_core.arrays import Pixels
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Skipped
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.resize import fitted, shrink, size_of
from phylo_core.images.turns import TURNS

MAX_PIXELS = 400_000_000
MAX_BYTES = 2 * 1024**3
PREVIEW_SIDE = 320
# Named, because Pillow would hand some other formats to outside programs.
FORMATS = {
    "JPEG": "JPEG",
    "PNG": "PNG",
    "GIF": "GIF",
    "BMP": "BMP",
    "PPM": "PNM",
    "HEIF": "HEIF",
    "JXL": "JPEG XL",
    "WEBP": "WebP",
    "TIFF": "TIFF",
    "AVIF": "AVIF",
    "JPEG2000": "JPEG 2000",
}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses at twice this
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, which is never used


@dataclass(frozen=True, eq=False)
class Picture(File):
    """An image file that was read. `size` is upright; `preview` is at most 320 pixels a side."""

    sha256: str
    file_size: int
    format: str
    size: tuple[int, int]
    jpeg: Jpeg | None
    notes: tuple[str, ...]
    pixel_digest: bytes
    preview: Pixels

    def __hash__(self) -> int:
        return hash(self.path)

    @property
    def encoding(self) -> str:
        """Such as "PNG" or "JPEG 75", and "JPEG ≈75" for an encoder's own tables."""
        if not self.jpeg:
            return self.format
        return f"JPEG {'' if self.jpeg.standard else '≈'}{self.jpeg.quality}"

    def load(self, side: int | None = None) -> Pixels:
        """Decode the file again, shrunk to fit `side` if that is given."""
        data = self.verified_bytes()
        pixels = _to_rgb(_upright(_open(data)))
        return shrink(pixels, side) if side else pixels

    def verified_bytes(self) -> bytes:
        """The file's bytes. Raises `PhyloError` if they are not the ones that were analysed."""
        try:
            data = self.path.read_bytes()
        except OSError as error:
            raise PhyloError(f"{self.name} can no longer be read: {error.strerror}") from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise PhyloError(f"{self.name} has changed since it was analysed")
        return data


def read(file: File, side: int | None = None) -> tuple[Picture, Pixels] | Skipped:
    """Read a file by its content, whatever its name. A failure is a value with a reason.

    With `side`, the pixels and the preview are shrunk to fit it, and a large JPEG is decoded at
    reduced size. Not all pixels are seen then, so `pixel_digest` is the file's own hash.
    """
    try:
        return _decode(file, _read_bytes(file.path), side)
    except PhyloError as error:
        reason = str(error)
    except UnidentifiedImageError:
        reason = "The file is not an image in a format that Phylo reads"
    except Image.DecompressionBombError:
        reason = f"The image is larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    except Exception as error:  # decoders raise all kinds of errors on damaged files
        if isinstance(error, OSError) and error.strerror:
            reason = f"The file cannot be read: {error.strerror.lower()}"
        else:
            reason = f"The image is damaged or cut off ({str(error).strip() or repr(error)})"
    return Skipped(file.path, file.name, reason)


def _read_bytes(path: Path) -> bytes:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise PhyloError("The folder cannot be listed")
    if not stat.S_ISREG(status.st_mode):
        raise PhyloError("It is a device, pipe or socket, not a file")
    if not status.st_size:
        raise PhyloError("The file is empty")
    if status.st_size > MAX_BYTES:
        raise PhyloError(f"The file is larger than the limit of {MAX_BYTES // 1024**3} GB")
    return path.read_bytes()


def _open(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=list(FORMATS))


def _decode(file: File, data: bytes, side: int | None) -> tuple[Picture, Pixels]:
    image, jpeg, notes = _open(data), None, []
    kind = FORMATS.get(image.format or "", "JPEG")  # the JPEG reader calls some files MPO
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        jpeg = Jpeg.of(image, orientation if orientation in TURNS else 1)
    if (frames := getattr(image, "n_frames", 1)) > 1:
        notes.append(f"Frame {image.tell() + 1} of {frames} was used")
    if image.has_transparency_data:
        notes.append("Transparency was flattened on white")
    if side and jpeg:
        size = image.size[::-1] if TURNS[jpeg.orientation][0] else image.size
        pixels = _to_rgb(_upright(_reduced(image, side)))
    else:
        size = size_of(pixels := _to_rgb(_upright(image)))
    digest = sha256 = hashlib.sha256(data)
    if side:
        pixels = shrink(pixels, side)
    else:
        digest = hashlib.sha256(repr(size).encode())
        digest.update(pixels.data)
    picture = Picture(
        file.path,
        file.name,
        sha256=sha256.hexdigest(),
        file_size=len(data),
        format=kind,
        size=size,
        jpeg=jpeg,
        notes=tuple(notes),
        pixel_digest=digest.digest(),
        preview=shrink(pixels, PREVIEW_SIDE),
    )
    return picture, pixels


def _reduced(image: Image.Image, side: int) -> Image.Image:
    """libjpeg rounds a reduced frame up to whole pixels; the box is the part that is picture."""
    whole, size = image.size, fitted(image.size, side)
    drafted = image.draft(None, size)
    if not drafted or image.size == whole:
        return image
    return image.resize(size, Image.Resampling.HAMMING, drafted[1])


def _upright(image: Image.Image) -> Image.Image:
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _to_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        deep = np.nan_to_num(np.asarray(image, np.float32))
        white = max(deep.max(), 1 if image.mode == "F" else 65535)
        image = Image.fromarray(np.clip(deep * (255 / white), 0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
