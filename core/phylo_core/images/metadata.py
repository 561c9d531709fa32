"""What a file claims about itself. It is shown and checked, and never steers a forest."""

from contextlib import suppress
from datetime import datetime

from PIL import ExifTags, Image

from phylo_core.images.files import printable
from phylo_core.images.formats import open_image
from phylo_core.images.reader import Picture

DATES = (ExifTags.Base.DateTime, ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized)
POINTERS = (ExifTags.IFD.Exif, ExifTags.IFD.GPSInfo, ExifTags.IFD.Interop)
FIELDS = {"comment": "Comment", "xmp": "XMP", "icc_profile": "Colour profile", "dpi": "Resolution"}
SUBSAMPLING = {0: "4:4:4", 1: "4:2:2", 2: "4:2:0"}
LONGEST = 2000


def exif_tags(picture: Picture) -> dict[int, object]:
    """The file's EXIF values by tag. Tags that are damaged are left out."""
    image = open_image(picture.verified_bytes())
    tags: dict[int, object] = {}
    with suppress(Exception):  # metadata is damaged in all kinds of ways
        exif = Image.Image.getexif(image)  # the PNG reader's own would decode the pixels
        tags.update(exif)
        tags.update(exif.get_ifd(ExifTags.IFD.Exif))
    return tags


def metadata_rows(picture: Picture) -> list[tuple[str, str]]:
    """Each EXIF and GPS tag and each text field, as a name and a value fit to show."""
    image = open_image(picture.verified_bytes())
    tags = {tag: value for tag, value in exif_tags(picture).items() if tag not in POINTERS}
    rows = [(ExifTags.TAGS.get(tag, f"Tag {tag:#06x}"), value) for tag, value in tags.items()]
    with suppress(Exception):  # as in `exif_tags`
        gps = Image.Image.getexif(image).get_ifd(ExifTags.IFD.GPSInfo)
        rows += [(ExifTags.GPSTAGS.get(tag, f"GPS tag {tag}"), value) for tag, value in gps.items()]
    rows += [
        (FIELDS.get(str(key), str(key)), value)
        for key, value in image.info.items()
        if key in FIELDS or isinstance(value, str)
    ]
    return [(printable(name), _shown(value)) for name, value in rows if value not in (None, b"")]


def jpeg_rows(picture: Picture) -> list[tuple[str, str]]:
    """How a JPEG was encoded. A table is eight lines, best shown in a fixed-width font."""
    if not (jpeg := picture.jpeg):
        return []
    names = ("Y", "Cb", "Cr") if jpeg.channels == "YCbCr" else tuple(jpeg.channels)
    channels: dict[tuple[int, ...], list[str]] = {}
    for name, table in zip(names, jpeg.tables, strict=False):
        channels.setdefault(table, []).append(name)
    kind = "libjpeg's standard table" if jpeg.standard else "the nearest to the encoder's own table"
    return [
        ("Quality", f"{jpeg.quality}, {kind}"),
        ("Channels", "Grey" if jpeg.channels == "L" else jpeg.channels),
        ("Chroma subsampling", SUBSAMPLING.get(jpeg.subsampling, "none or unusual")),
        *((f"Table for {', '.join(users)}", _grid(table)) for table, users in channels.items()),
    ]


def claimed_dates(picture: Picture) -> list[datetime]:
    """When the file says that it was taken, scanned or changed, earliest first."""
    tags, dates = exif_tags(picture), []
    for tag in DATES:
        with suppress(ValueError):
            dates.append(datetime.strptime(str(tags.get(tag))[:19], "%Y:%m:%d %H:%M:%S"))
    return sorted(dates)


def _grid(table: tuple[int, ...]) -> str:
    rows = (table[start : start + 8] for start in range(0, len(table), 8))
    return "\n".join(" ".join(f"{step:3}" for step in row) for row in rows)


def _shown(value: object) -> str:
    if isinstance(value, bytes):
        text = value.decode(errors="replace").strip("\0")
        if "\ufffd" in text or not "".join(text.split()).isprintable():
            return f"{len(value):,} bytes"
        value = text
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    text = printable(" ".join(text.strip("\0").split()))
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
