import io
import struct
import zlib
from random import Random

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile

from phylo_core.images.files import Skipped
from phylo_core.images.formats import FORMATS
from phylo_core.images.metadata import claimed_dates
from planted import photo

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")

PHOTO = photo("coffee", 200)
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]


def encoded(kind, image=PHOTO, **options):
    image.save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def interlaced_png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    passes = (np.asarray(PHOTO)[y::down, x::by] for x, y, by, down in [*ADAM7, (0, 1, 1, 2)])
    rows = b"".join(b"\0" + row.tobytes() for part in passes for row in part)
    header = b"IHDR" + struct.pack(">II5B", *PHOTO.size, 8, 2, 0, 0, 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(rows))


def cut(data, share=0.6):
    return data[: int(share * len(data))]


@pytest.mark.parametrize(
    ("data", "keeps"),
    [
        (encoded("JPEG"), "top"),
        (encoded("JPEG", restart_marker_rows=1), "top"),
        (encoded("JPEG", PHOTO.convert("L")), "top"),
        (encoded("JPEG", PHOTO.convert("CMYK")), "top"),
        (encoded("PNG"), "top"),
        (encoded("PNG", PHOTO.convert("RGBA")), "top"),
        (encoded("PNG", PHOTO.convert("P")), "top"),
        (encoded("GIF", interlace=False), "top"),
        (encoded("PPM"), "top"),
        (encoded("TIFF"), "top"),
        (encoded("BMP"), "bottom"),
    ],
    ids=["JPEG", "restarts", "grey", "CMYK", "PNG", "RGBA", "palette", "GIF", "PNM", "TIFF", "BMP"],
)
def test_a_cut_off_file_gives_the_very_rows_that_it_holds(read_bytes, data, keeps):
    whole = read_bytes(data)[1]
    picture, pixels = read_bytes(cut(data))
    rows = len(pixels)
    assert 0.3 < rows / len(whole) < 0.8
    # A JPEG's colour is smoothed across rows.
    same = pixels == (whole[:rows] if keeps == "top" else whole[-rows:])
    assert same[:-1].all()
    assert picture.notes == (
        f"Partial: the file is cut off or damaged, and {rows} of its {len(whole)} rows were used",
    )
    assert np.array_equal(picture.load(), pixels)
    assert read_bytes(cut(data), 40)[0].size == picture.size == (PHOTO.width, rows)
    assert not ImageFile.LOAD_TRUNCATED_IMAGES


@pytest.mark.parametrize("share", [0.2, 0.4, 0.7, 0.9])
@pytest.mark.parametrize(
    "data",
    [encoded("JPEG", progressive=True, quality=90), encoded("GIF"), interlaced_png()],
    ids=["JPEG", "GIF", "PNG"],
)
def test_a_cut_off_progressive_file_gives_the_whole_frame_in_less_detail(read_bytes, data, share):
    picture, pixels = read_bytes(cut(data, share))
    assert np.abs(pixels.astype(float) - np.asarray(PHOTO)).mean() < 27 - 20 * share
    assert picture.notes[0].startswith("Partial")
    assert np.array_equal(picture.load(), pixels)


def test_a_cut_off_jpeg_is_upright(read_bytes):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = encoded("JPEG", PHOTO.transpose(Image.Transpose.ROTATE_90), exif=exif)
    whole, part = read_bytes(data)[1], read_bytes(cut(data))[1]
    assert np.array_equal(part[:, 1:], whole[:, 1 - part.shape[1] :])


@pytest.mark.parametrize("kind", ["GIF", "PNG", "TIFF", "MPO"])
def test_the_first_frame_outlasts_the_loss_of_later_ones(read_bytes, kind):
    data = encoded(kind, save_all=True, append_images=[PHOTO.rotate(180), PHOTO.rotate(90)])
    whole, (picture, pixels) = read_bytes(data)[1], read_bytes(cut(data))
    assert np.array_equal(pixels, whole)
    assert "frame 1" in picture.notes[0].lower()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_copy_is_read_or_skipped_with_a_reason(read_bytes, kind):
    sound, random = encoded(kind, PHOTO.reduce(4)), Random(kind)
    for _ in range(40):
        data = bytearray(sound)
        for _ in range(random.randint(1, 3)):
            start = int(len(data) * random.random() ** 3)
            length = random.choice([1, 1, 1, 20, len(data)])
            data[start : start + length] = random.randbytes(random.choice([0, 1, min(length, 20)]))
        if isinstance(outcome := read_bytes(data), Skipped):
            assert outcome.reason.startswith("The ")
        else:
            picture, pixels = outcome
            assert (pixels.dtype, pixels.shape) == (np.uint8, (*picture.size[::-1], 3))
            assert np.array_equal(picture.load(), pixels)
            assert claimed_dates(picture) == []
