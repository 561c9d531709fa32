"""Deep samples in layouts that Pillow cannot write, so the files are put together here."""

import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, TiffImagePlugin

from phylo_core.images.metadata import metadata_rows

Tag = ExifTags.Base
GREY = np.random.default_rng(0).integers(0, 4096, (6, 8))
SCALED = (GREY * 255 / 4095).round()
OPAQUE = np.dstack([GREY, np.full_like(GREY, 65535)])


def tiff(samples, dtype, *, deflated=False, planar=False, **named):
    samples = np.atleast_3d(samples).astype(dtype)
    height, width, bands = samples.shape
    strips = [plane.tobytes() for plane in (samples.transpose(2, 0, 1) if planar else [samples])]
    strips = [zlib.compress(strip) if deflated else strip for strip in strips]
    lengths = list(map(len, strips))
    prefix = b"MM" if dtype[0] == ">" else b"II"
    tags = TiffImagePlugin.ImageFileDirectory_v2(prefix=prefix)
    for name, value in {
        "ImageWidth": width,
        "ImageLength": height,
        "BitsPerSample": (8 * samples.itemsize,) * bands,
        "SampleFormat": (1 + "uif".index(dtype[1]),) * bands,
        "SamplesPerPixel": bands,
        "Compression": 8 if deflated else 1,
        "PhotometricInterpretation": 2 if bands > 2 else 1,
        "PlanarConfiguration": 1 + planar,
        "StripOffsets": tuple(np.cumsum([0, *lengths[:-1]]).tolist()),
        "StripByteCounts": tuple(lengths),
        **named,
    }.items():
        tags[Tag[name].value] = value
    return prefix + struct.pack(f"{dtype[0]}HI", 42, 8) + tags.tobytes(8) + b"".join(strips)


def png(samples):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">2I5B", *samples.shape[1::-1], 16, 4, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in samples.astype(">u2")))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + rows, b"IEND")))


@pytest.mark.parametrize("deflated", [False, True])
@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
@pytest.mark.parametrize("extra", [1, 2])
def test_an_opaque_alpha_channel_changes_nothing(read_bytes, dtype, deflated, extra):
    data = tiff(OPAQUE, dtype, deflated=deflated, ExtraSamples=extra, Orientation=6, Make="Zeiss")
    picture, pixels = read_bytes(data)
    assert np.array_equal(pixels[..., 0], np.rot90(SCALED, -1))
    assert picture.notes == ("Values from 0 to 4095 were scaled to 8 bits",)
    assert ("Make", "Zeiss") in metadata_rows(picture)


@pytest.mark.parametrize("write", [png, lambda samples: tiff(samples, "<u2", ExtraSamples=2)])
def test_deep_grey_is_scaled_and_then_flattened(read_bytes, write):
    samples = OPAQUE.copy()
    samples[0, :, 1] = 0
    picture, pixels = read_bytes(write(samples))
    assert (pixels[0] == 255).all() and np.array_equal(pixels[1:, :, 0], SCALED[1:])
    assert picture.notes[1] == "Transparency was flattened on white"


@pytest.mark.parametrize("deflated", [False, True])
@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
def test_planes_of_sixteen_bits_are_read_or_refused_but_never_garbled(read_bytes, dtype, deflated):
    colour = np.dstack([GREY * 16, GREY * 8, GREY])
    _, pixels = read_bytes(tiff(colour, dtype, deflated=deflated, planar=True))
    assert np.array_equal(pixels, colour >> 8)
    assert read_bytes(tiff(OPAQUE, dtype, deflated=deflated, planar=True, ExtraSamples=2)).reason


@pytest.mark.parametrize(("dtype", "unit"), [(">f4", 4095), (">i2", 1), (">i4", 1)])
def test_compressed_big_endian_samples_are_swapped_once(read_bytes, dtype, unit):
    assert np.array_equal(read_bytes(tiff(GREY / unit, dtype, deflated=True))[1][..., 0], SCALED)
