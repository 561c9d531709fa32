"""Pasted pieces, traced to the photographs that they were cut from."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from phylo_core import analyze, to_json
from planted import photo


def saved(folder, **images):
    """The images, as they come back from JPEG files of these names."""
    for name, image in images.items():
        image.save(folder / f"{name}.jpg", quality=92)
    return [Image.open(folder / f"{name}.jpg").copy() for name in images]


def donors(folder):
    return {(d["from"][:-4], d["to"][:-4]): d for d in to_json(analyze(folder))["donors"]}


def sky(seed, contrast=1.5):
    """Faint clouds above a bold skyline."""
    noise = np.random.default_rng(seed).normal(size=(36, 48)).astype(np.float32)
    levels = np.asarray(Image.fromarray(noise).resize((640, 480)))
    image = Image.fromarray((levels[..., None] * contrast + (120, 150, 190)).astype(np.uint8))
    image.paste(photo("coffee", 640).crop((0, 150, 640, 230)), (0, 400))
    return image


def oval(size):
    ImageDraw.Draw(outline := Image.new("L", size)).ellipse((4, 4, size[0] - 4, size[1] - 4), 255)
    return outline.filter(ImageFilter.GaussianBlur(2))


@pytest.mark.parametrize("present", [True, False])
def test_a_plain_piece_is_traced_to_its_own_sky_only(tmp_path, present):
    host, donor, _ = saved(tmp_path, host=photo("astronaut", 512), donor=sky(1), other=sky(2))
    piece = ImageOps.mirror(donor.crop((200, 60, 440, 260))).resize((264, 220))
    host.paste(piece, (40, 250), oval(piece.size))
    host.save(tmp_path / "both.jpg", quality=85)
    if not present:
        (tmp_path / "donor.jpg").unlink()
    boxes = {pair: found["from_box"] for pair, found in donors(tmp_path).items()}
    planted = {("donor", "both"): pytest.approx((200, 60, 240, 200), abs=16)}
    assert boxes == (planted if present else {})


def test_each_photograph_of_a_strip_has_its_donor(tmp_path):
    names = "cat", "coffee", "rocket"
    host, *strip = saved(tmp_path, host=photo("astronaut", 512), **{n: photo(n) for n in names})
    for place, image in enumerate(strip):
        host.paste(ImageOps.fit(image, (160, 120)), (16 + 160 * place, 300))
    host.save(tmp_path / "both.jpg", quality=85)
    found = donors(tmp_path)
    assert set(found) == {(name, "both") for name in names}
    for place, name in enumerate(names):
        left, _, width, _ = found[name, "both"]["to_box"]
        assert 8 + 160 * place <= left < left + width <= 184 + 160 * place


def test_a_collage_needs_no_host(tmp_path):
    left, right = saved(tmp_path, left=photo("astronaut", 512), right=photo("coffee", 600))
    page = Image.new("RGB", (800, 480), "#3060a0")
    page.paste(left.resize((360, 360)), (20, 60))
    page.paste(right.resize((390, 260)), (395, 100))
    page.save(tmp_path / "both.jpg", quality=85)
    assert set(donors(tmp_path)) == {("left", "both"), ("right", "both")}


def test_a_logo_on_two_photographs_is_no_paste(tmp_path):
    (host,) = saved(tmp_path, host=photo("coffee", 600))
    for name, image in (("both", host), ("other", photo("cat", 600))):
        ImageDraw.Draw(image).rectangle((30, 30, 290, 170), "#b01020")
        ImageDraw.Draw(image).text((50, 50), "TV 7", "#ffd400", ImageFont.load_default(90))
        image.save(tmp_path / f"{name}.jpg", quality=80 if name == "both" else 88)
    assert not donors(tmp_path)


def test_a_smooth_host_is_found_under_a_busy_paste(tmp_path):
    (host,) = saved(tmp_path, host=sky(3, contrast=6).crop((0, 0, 520, 390)))
    host.paste(photo("astronaut", 512).resize((220, 220)), (150, 80))
    host.save(tmp_path / "both.jpg", quality=80)
    assert to_json(analyze(tmp_path))["forests"]["fusion"]["both.jpg"] == "host.jpg"
