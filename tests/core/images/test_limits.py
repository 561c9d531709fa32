import io
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from PIL import Image

from phylo_core import CancelledError
from phylo_core.images import decoding, jxl
from phylo_core.images.budget import Budget
from phylo_core.images.files import File
from phylo_core.images.reader import MAX_BYTES, read
from phylo_core.work import Stage, Work


def encoded(size, kind, **options):
    Image.new("L", size, 90).save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def huge_jpeg():
    frame = b"\xff\xc0\0\x0b\x08"
    return encoded((8, 8), "JPEG").replace(frame + b"\0\x08" * 2, frame + b"\xff\0" * 2)


@pytest.mark.parametrize(
    "data",
    [
        b"P6 90000 90000 255 ",
        huge_jpeg(),
        b"GIF89a" + struct.pack("<HH3x", 65000, 65000) + b",\0\0\0\0\1\0\1\0\0\2\0;",
        b"\xff\x0a" + (2 << 1 | 89_999 << 3 | 1 << 21 | 1 << 24).to_bytes(8, "little"),
    ],
    ids=["PNM", "JPEG", "GIF", "JPEG XL"],
)
def test_a_header_that_claims_gigapixels_is_refused(read_bytes, data):
    assert "limit of 400 megapixels" in read_bytes(data).reason


def test_a_file_above_the_limit_is_refused(tmp_path):
    (path := tmp_path / "large.jpg").write_bytes(encoded((8, 8), "JPEG"))
    os.truncate(path, MAX_BYTES + 1)
    assert "limit of 2 GB" in read(File(path, path.name)).reason


@pytest.mark.parametrize("container", [False, True])
@pytest.mark.parametrize("size", [(64, 64), (40, 24), (160, 90), (601, 7), (3, 9000)])
def test_the_size_of_a_jpeg_xl_is_known_from_its_header(size, container):
    header = jxl.Header(encoded(size, "JXL", effort=1, use_container=container))
    assert (header.size, header.animated) == (size, False)


def test_a_panorama_of_200_megapixels_is_read(read_bytes):
    picture, pixels = read_bytes(encoded((40_000, 5_000), "JPEG"))
    assert (picture.size, picture.preview.shape) == ((40_000, 5_000), (40, 320, 3))
    assert pixels[-1, -1].tolist() == [90, 90, 90]


@pytest.mark.parametrize(("total", "together"), [(50, 1), (250, 2)])
def test_no_more_pictures_are_decoded_at_once_than_fit(tmp_path, monkeypatch, total, together):
    (path := tmp_path / "image").write_bytes(encoded((10, 10), "PNG"))
    flatten, meeting, busy, counts = decoding.flatten, Barrier(together, timeout=20), [], []

    def watched(image):
        busy.append(None)
        meeting.wait()
        result = flatten(image)
        counts.append(len(busy))
        meeting.wait()
        busy.pop()
        return result

    monkeypatch.setattr(decoding, "flatten", watched)
    monkeypatch.setattr(decoding, "PIXELS", Budget(total, negligible=0))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(read, [File(path, "image")] * 24))
    assert counts == [together] * 24


def test_a_small_claim_does_not_wait_and_a_failure_frees_its_claim():
    budget = Budget(10, negligible=1)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError), budget.claim(10), budget.claim(1):
            raise ZeroDivisionError


def test_waiting_for_the_budget_can_be_cancelled(tmp_path, monkeypatch):
    (path := tmp_path / "image").write_bytes(encoded((10, 10), "PNG"))
    monkeypatch.setattr(decoding, "PIXELS", budget := Budget(100, negligible=0))
    work, started = Work(), Event()

    def task(file):
        started.set()
        pytest.fail(f"Cancelling gave {read(file)}")

    with ThreadPoolExecutor(1) as pool, budget.claim(100):
        waiting = pool.submit(work.map, Stage("Reading"), task, [File(path, "image")])
        started.wait()
        work.cancel.set()
        assert isinstance(waiting.exception(timeout=20), CancelledError)
