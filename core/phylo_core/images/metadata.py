"""What a file claims about itself. It is shown and checked, and never steers a forest."""

import io
from contextlib import suppress
from datetime import datetime

from PIL import ExifTags, Image

from phylo_core.images.reader import FORMATS, Picture

DATES = (ExifTags.Base.DateTime, ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized)


def exif_tags(picture: Picture) -> dict[int, object]:
    """The file's EXIF values by tag. Tags that are damaged are left out."""
    image = Image.open(io.BytesIO(picture.verified_bytes()), formats=list(FORMATS))
    tags: dict[int, object] = {}
    with suppress(Exception):  # metadata is damaged in all kinds of ways
        exif = Image.Image.getexif(image)  # the PNG reader's own would decode the pixels
        tags.update(exif)
        tags.update(exif.get_ifd(ExifTags.IFD.Exif))
    return tags


def claimed_dates(picture: Picture) -> list[datetime]:
    """When the file says that it was taken, scanned or changed, earliest first."""
    tags, dates = exif_tags(picture), []
    for tag in DATES:
        with suppress(ValueError):
            dates.append(datetime.strptime(str(tags.get(tag))[:19], "%Y:%m:%d %H:%M:%S"))
    return sorted(dates)
