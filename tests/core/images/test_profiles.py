import io
import itertools
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from planted import photo

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")

PHOTO = photo("coffee", 100)
PIXELS = np.asarray(PHOTO)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# Still named sRGB, but its red and blue have changed places.
SWAPPED = SRGB.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")


def encoded(image, kind, **options):
    image.save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def profile(spaces, tag, body):
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(body), 0x02100000, spaces, b"acsp")
    return header + struct.pack(">I4sII", 1, tag, 144, len(body)) + body


def apart(one, other):
    return np.abs(np.asarray(one, float) - other).max()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_stored_values_are_measured_and_srgb_is_shown(read_bytes, kind):
    picture, stored = read_bytes(data := encoded(PHOTO, kind, icc_profile=SWAPPED))
    assert np.abs(stored.astype(float) - PIXELS).mean() < 7
    assert np.array_equal(picture.load(), stored)
    for shown in (picture.preview, picture.load(100), picture.load_srgb()):
        assert apart(shown, stored[..., ::-1]) <= 1
    reduced, pixels = read_bytes(data, 100)
    assert np.array_equal(pixels, reduced.preview)
    assert np.array_equal(pixels, picture.preview)


def test_a_profile_does_not_change_the_digest(read_bytes):
    tagged, bare = (read_bytes(encoded(PHOTO, "PNG", icc_profile=p))[0] for p in (SWAPPED, None))
    assert tagged.pixel_digest == bare.pixel_digest


@pytest.mark.parametrize("icc", [SRGB, SWAPPED[:200], b"rubbish"], ids=["sRGB", "cut", "rubbish"])
def test_srgb_and_damaged_profiles_change_nothing(read_bytes, icc):
    picture, _ = read_bytes(encoded(PHOTO, "PNG", icc_profile=icc))
    assert np.array_equal(picture.preview, PIXELS)


def test_linear_grey_is_shown_lighter_by_its_profile_or_its_gamma(read_bytes):
    linear = profile(b"mntrGRAYXYZ ", b"kTRC", b"curv" + bytes(8))
    (gamma := PngImagePlugin.PngInfo()).add(b"gAMA", struct.pack(">I", 100_000))
    for options in ({"icc_profile": linear}, {"pnginfo": gamma}):
        picture, stored = read_bytes(encoded(Image.new("L", (4, 4), 128), "PNG", **options))
        assert (stored == 128).all()
        assert apart(picture.preview, 187) <= 1


def test_cmyk_goes_through_its_profile(read_bytes):
    ramp = bytes(range(256))
    # On this press, cyan prints black and the other inks print nothing.
    inks = b"".join(bytes([c, 128, 128]) for c, *_ in itertools.product([255, 0], repeat=4))
    table = b"mft1\0\0\0\0\4\3\2\0" + (np.eye(3) * 65536).astype(">i4").tobytes()
    press = profile(b"prtrCMYKLab ", b"A2B0", table + 4 * ramp + inks + 3 * ramp)
    cyan = Image.new("CMYK", (4, 4), (255, 0, 0, 0))
    picture, pixels = read_bytes(encoded(cyan, "TIFF", icc_profile=press))
    assert apart(pixels, 0) <= 3
    assert np.array_equal(picture.preview, pixels)
    assert apart(read_bytes(encoded(cyan, "TIFF", icc_profile=SRGB))[1], [0, 255, 255]) == 0


def test_lab_is_read_as_srgb(read_bytes):
    pixels = read_bytes(encoded(PHOTO.convert("LAB"), "TIFF"))[1]
    assert np.abs(pixels.astype(float) - PIXELS).mean() < 2
