import hashlib
import io
import os

import numpy as np
import pytest
from PIL import ExifTags, Image

from phylo_core import PhyloError
from phylo_core.images.files import File
from phylo_core.images.reader import read
from phylo_core.images.resize import shrink
from planted import photo

PHOTO = photo("coffee", 100)
# How a camera stores the upright picture for each EXIF orientation.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def encoded(image, kind, **options):
    image.save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def turned(orientation, kind, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return encoded(PHOTO.transpose(STORED[orientation]), kind, exif=exif, **options)


def error(pixels):
    return np.abs(pixels.astype(float) - np.asarray(PHOTO)).mean()


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, kind) for kind in ("JPEG", "PNG", "GIF", "BMP", "TIFF", "HEIF", "AVIF")]
    + [("WEBP", "WebP"), ("JPEG2000", "JPEG 2000"), ("PPM", "PNM"), ("JXL", "JPEG XL")],
)
def test_each_format_is_read_by_its_content(read_bytes, kind, name):
    picture, pixels = read_bytes(data := encoded(PHOTO, kind))
    assert (picture.format, picture.size) == (name, PHOTO.size)
    assert (picture.sha256, picture.file_size) == (hashlib.sha256(data).hexdigest(), len(data))
    assert error(pixels) < 7
    assert np.array_equal(picture.load(), pixels)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_pixels_are_upright(read_bytes, orientation, kind):
    picture, pixels = read_bytes(turned(orientation, kind))
    assert picture.size == PHOTO.size
    assert error(pixels) < 7
    assert np.array_equal(picture.load(), pixels)


def test_the_same_pixels_have_the_same_digest_in_any_file(read_bytes):
    files = [encoded(PHOTO, "BMP"), turned(6, "PNG"), encoded(PHOTO, "JPEG")]
    first, same, other = (read_bytes(data)[0].pixel_digest for data in files)
    assert first == same != other


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize(
    ("mode", "options"),
    [("L", {}), ("RGB", {"keep_rgb": True}), *(("RGB", {"subsampling": s}) for s in range(3))],
)
@pytest.mark.parametrize("size", [(97, 61), (3, 2)])
def test_a_jpeg_has_the_very_pixels_that_pillow_gives(read_bytes, size, mode, options, progressive):
    data = encoded(PHOTO.resize(size).convert(mode), "JPEG", progressive=progressive, **options)
    padded = data.replace(b"\xff\xda", b"\0\0\xff\xda", 1)
    for file in (data, padded):
        assert np.array_equal(read_bytes(file)[1], Image.open(io.BytesIO(file)).convert("RGB"))


def test_sixteen_bits_are_scaled_and_not_clipped(read_bytes):
    deep = Image.fromarray(np.array([[0, 257 * 100, 65535]], np.uint16))
    assert read_bytes(encoded(deep, "PNG"))[1][0, :, 0].tolist() == [0, 100, 255]


def test_twelve_bits_stored_in_sixteen_are_not_black(read_bytes):
    picture, pixels = read_bytes(encoded(Image.fromarray(np.uint16([[0, 819, 3276]])), "TIFF"))
    assert pixels[0, :, 0].tolist() == [0, 51, 204]
    assert picture.notes == ("Values from 0 to 4095 were scaled to 8 bits",)


def test_floats_that_are_not_finite_leave_the_scale_alone(read_bytes):
    deep = Image.fromarray(np.float32([[np.nan, np.inf, -np.inf, 0.2]]))
    assert read_bytes(encoded(deep, "TIFF"))[1][0, :, 0].tolist() == [0, 255, 0, 51]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "1", "CMYK"])
def test_a_picture_converted_in_strips_has_the_same_pixels(read_bytes, mode):
    image = PHOTO.convert(mode).resize((1500, 1000), Image.Resampling.NEAREST)
    picture, pixels = read_bytes(encoded(image, "TIFF"))
    assert np.array_equal(pixels, image.convert("RGB"))
    assert picture.notes == ()


def test_damaged_exif_does_not_cost_the_picture(read_bytes):
    assert error(read_bytes(encoded(PHOTO, "PNG", exif=b"Exif\0\0rubbish!"))[1]) == 0


def test_jpeg_xl_is_turned_by_its_own_header_and_not_again_by_exif(read_bytes):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert error(read_bytes(encoded(PHOTO, "JXL", exif=exif.tobytes(), lossless=True))[1]) == 0


def test_transparency_is_flattened_on_white_with_a_note(read_bytes):
    picture, pixels = read_bytes(encoded(Image.new("RGBA", (4, 4)), "PNG"))
    assert (pixels == 255).all()
    assert picture.notes == ("Transparency was flattened on white",)


def test_the_first_of_several_frames_is_used_with_a_note(read_bytes):
    data = encoded(PHOTO, "TIFF", save_all=True, append_images=[PHOTO.rotate(180)])
    picture, pixels = read_bytes(data)
    assert (error(pixels), picture.notes) == (0, ("Frame 1 of 2 was used",))


@pytest.mark.parametrize("quality", [5, 30, 50, 75, 92, 100])
def test_a_jpeg_quality_is_found_exactly(read_bytes, quality):
    picture, _ = read_bytes(encoded(PHOTO, "JPEG", quality=quality))
    assert picture.encoding == f"JPEG {quality}"


def test_the_quality_of_other_tables_is_marked_as_approximate(read_bytes):
    picture, _ = read_bytes(encoded(PHOTO, "JPEG", qtables="web_high"))
    assert picture.encoding.startswith("JPEG ≈")


@pytest.mark.parametrize(
    "data",
    [
        *(encoded(PHOTO, "JPEG", quality=60, subsampling=code) for code in (0, 1, 2)),
        encoded(PHOTO, "JPEG", qtables="web_low", progressive=True),
        encoded(PHOTO, "JPEG", keep_rgb=True),
        *(encoded(PHOTO.convert(mode), "JPEG") for mode in ("L", "CMYK")),
        *(turned(orientation, "JPEG", subsampling=1) for orientation in STORED),
    ],
    ids=["444", "422", "420", "progressive", "RGB", "grey", "CMYK", *STORED],
)
def test_replaying_a_jpeg_on_its_source_gives_its_very_pixels(read_bytes, data):
    picture, pixels = read_bytes(data)
    assert np.array_equal(picture.jpeg.replay(np.asarray(PHOTO)), pixels)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "The file is empty"),
        (b"BMW service notes, January", "not an image"),
        (encoded(PHOTO, "JPEG")[:630], "The JPEG image is damaged or cut off"),
        (encoded(PHOTO, "WEBP")[:1000], "The WebP image is damaged or cut off"),
        (b"\xef\xbb\xbf\n<!DOCTYPE HTML><svg></svg>", "an HTML page"),
        (b'<?xml version="1.0"?>\n<svg xmlns="">', "an SVG drawing"),
        (b"%PDF-1.7", "a PDF document"),
        (encoded(PHOTO, "EPS"), "EPS drawing"),
        (b"\0\0\0\x18ftypmp42", "a video"),
        (b"\0\0\0\x18ftypcrx ", "RAW file"),
        (encoded(PHOTO, "TIFF", tiffinfo={ExifTags.Base.DNGVersion: b"\1\4\0\0"}), "RAW file"),
        (encoded(PHOTO, "TIFF", tiffinfo={254: 1, 271: "NIKON", 330: 8}), "RAW file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_skipped_with_the_cause(read_bytes, data, cause):
    assert cause in read_bytes(data).reason


def test_what_is_not_a_file_is_skipped_with_the_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not a file" in read(File(tmp_path / "pipe", "pipe")).reason
    assert "no such file" in read(File(tmp_path / "gone", "gone")).reason


def test_a_file_that_has_changed_or_gone_is_not_loaded_again(read_bytes):
    picture, _ = read_bytes(data := encoded(PHOTO, "PNG"))
    picture.path.write_bytes(data + b"\0")
    with pytest.raises(PhyloError, match="has changed"):
        picture.load()
    picture.path.unlink()
    with pytest.raises(PhyloError, match="can no longer be read"):
        picture.load()


@pytest.mark.parametrize("side", [23, 40, 70, 500])
@pytest.mark.parametrize(
    "data",
    [
        encoded(PHOTO, "PNG"),
        encoded(PHOTO, "JPEG", keep_rgb=True),
        encoded(PHOTO.convert("CMYK"), "JPEG"),
        *(turned(orientation, "JPEG") for orientation in STORED),
    ],
    ids=["png", "rgb", "cmyk", *map(str, STORED)],
)
def test_a_reduced_read_has_the_facts_and_the_look_of_a_full_one(tmp_path, data, side):
    (file := File(tmp_path / "image", "image")).path.write_bytes(data)
    (full, whole), (picture, pixels) = read(file), read(file, side)
    assert (picture.size, picture.sha256, picture.jpeg) == (full.size, full.sha256, full.jpeg)
    assert np.array_equal(pixels, full.load(side))
    assert np.abs(pixels.astype(float) - shrink(whole, side)).mean() < 6
