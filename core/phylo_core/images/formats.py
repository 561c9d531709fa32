"""Telling what a file is from its first bytes, and opening the formats that are read."""

import io
import re
import warnings
from contextlib import suppress

import pillow_heif
import pillow_jxl  # noqa: F401  (importing it registers the format)
from PIL import ExifTags, Image, ImageFile, PngImagePlugin

from phylo_core.errors import PhyloError
from phylo_core.images import depths

MAX_PIXELS = 400_000_000
HEAD = 2048
# By Pillow's names, which are always given since it hands some other formats to outside programs.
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
RAW = "a camera's RAW file"
TEXT = rb"(?:\xef\xbb\xbf)?\s*"
# The first that matches counts.
SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{13}\0\0\0",
    "PNM": rb"P[1-6f]\s",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    RAW: rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|II....HEAPCCDR|FUJIFILMCCD|FOVb|\0MRM|....ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "a sound recording": rb"ID3|fLaC|RIFF....WAVE|....ftypM4A ",
    "a video": rb"....(?:ftyp|moov|mdat)|RIFF....AVI |\x1aE\xdf\xa3|FLV\x01|0&\xb2u|\0\0\x01\xba",
    "a PDF document": rb"%PDF-",
    "a PostScript or EPS drawing": rb"%!PS|\xc5\xd0\xd3\xc6",
    "a Windows metafile": rb"\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF",
    "a Photoshop document": rb"8BPS",
    "a GIMP document": rb"gimp xcf",
    "an OpenEXR image": rb"v/1\x01",
    "a DICOM image": rb".{128}DICM",
    "an icon": rb"\0\0\x01\0[^\0]\0|icns",
    "an archive or office document": rb"PK\x03\x04|Rar!|7z\xbc\xaf|\x1f\x8b|\xd0\xcf\x11\xe0",
    "a Mac's record of another file's attributes": rb"\0\x05\x16\x07",
    "an HTML page": TEXT + rb"(?=<).*?(?i:<(?:!doctype html|html|head|body)\b)",
    "an SVG drawing": TEXT + rb"(?=<).*?<svg\b",
    "an XML document": TEXT + rb"<\?xml",
}
COLOUR_FILTER_ARRAY = 32803

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses at twice this
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors write megabytes of XMP
warnings.filterwarnings("ignore", module=r"PIL\.|pillow_jxl\.")  # about odd metadata


def signature(data: bytes) -> str | None:
    kinds = (kind for kind, start in SIGNATURES.items() if re.match(start, data[:HEAD], re.DOTALL))
    return next(kinds, None)


def identify(data: bytes) -> str:
    """The name of a format that is read. For any other, `PhyloError` says what the file is."""
    if (kind := signature(data)) is None:
        raise PhyloError("The file is not an image in a format that Phylo reads")
    if kind == "TIFF" and _is_raw(data):
        kind = RAW
    if kind not in FORMATS.values():
        raise PhyloError(f"The file is {kind}, which Phylo does not read")
    return kind


def open_image(data: bytes) -> ImageFile.ImageFile:
    image = Image.open(io.BytesIO(data), formats=list(FORMATS))
    # In one piece, it takes the GIL once, and libjpeg cannot resume arithmetic coding anyway.
    if image.format in {"JPEG", "MPO"}:
        image.decodermaxblock = len(data)
    depths.prepare(image)
    return image


def _is_raw(data: bytes) -> bool:
    """Most RAW files are TIFFs, whose thumbnail Pillow would pass off as the picture."""
    tags, name = Image.Exif(), ExifTags.Base
    with suppress(Exception):  # decoding reports the damage
        tags.load(data)
        thumbnail = tags.get(name.NewSubfileType) == 1 and {name.Make, name.SubIFDs} <= set(tags)
        mosaic = tags.get(name.PhotometricInterpretation) == COLOUR_FILTER_ARRAY
        return thumbnail or mosaic or name.DNGVersion in tags
    return False
