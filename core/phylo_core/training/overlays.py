"""Edits that add something: lettering, marks, frames and pieces of other pictures."""

import string
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from phylo_core.arrays import Pixels
from phylo_core.images.resize import size_of
from phylo_core.training.edits import log_uniform
from phylo_resources import FONTS

Colour = tuple[int, ...]


def lettering(pixels: Pixels, rng: Random) -> Pixels:
    """A meme's words, a time stamp or a see-through watermark."""
    image, (width, height) = Image.fromarray(pixels), size_of(pixels)
    opacity = rng.choices([255, rng.randint(60, 200)], [3, 1])[0]
    layer = Image.new("RGBA", image.size)
    for _ in range(rng.choice([1, 1, 2])):
        ImageDraw.Draw(layer).text(
            (rng.uniform(0, 0.6) * width, rng.uniform(0, 0.9) * height),
            _words(rng),
            (*_colour(rng), opacity),
            _font(rng, width * log_uniform(rng, 0.02, 0.12)),
            stroke_width=rng.choice([0, 1, 2, 3]),
            stroke_fill=(0, 0, 0, opacity),
        )
    image.paste(layer, mask=layer)
    return np.asarray(image)


def mark(pixels: Pixels, rng: Random) -> Pixels:
    """A ring around something, a bar over it, or the place blurred or painted out."""
    left, top, right, bottom = box = _box(pixels, rng, 0.04, 0.35)
    image, kind = Image.fromarray(pixels), rng.choice(["ring", "bar", "blur", "clone"])
    if kind == "ring":
        ImageDraw.Draw(image).ellipse(box, outline=_colour(rng), width=rng.randint(2, 8))
    elif kind == "bar":
        ImageDraw.Draw(image).rectangle(box, _colour(rng))
    elif kind == "blur":
        image.paste(image.crop(box).reduce(8).resize((right - left, bottom - top)), box)
    else:
        image.paste(image.crop(box), _box(pixels, rng, 0.04, 0.35)[:2])
    return np.asarray(image)


def frame(pixels: Pixels, rng: Random) -> Pixels:
    """Plain bars or a border."""
    width, height = size_of(pixels)
    across, down = rng.choice([(1, 0), (0, 1), (1, 1)])
    x, y = (round(rng.uniform(0.01, 0.25) * n) for n in (width * across, height * down))
    return cv2.copyMakeBorder(pixels, y, y, x, x, cv2.BORDER_CONSTANT, value=_colour(rng))


def screenshot(pixels: Pixels, rng: Random) -> Pixels:
    """A caption bar, or a whole page of an app around the picture."""
    (width, height), whole_page = size_of(pixels), rng.random() < 0.55
    top = round(height * rng.uniform(0.08, 0.35))
    side = round(width * rng.uniform(0, 0.12)) * whole_page
    bottom = round(height * rng.uniform(0.05, 0.6)) * whole_page
    paper, ink = rng.choice([(255, 0), (255, 0), (246, 50), (0, 255), (28, 235)])
    page = Image.new("RGB", (width + 2 * side, height + top + bottom), (paper,) * 3)
    font_size = width * rng.uniform(0.025, 0.08)
    draw, font = ImageDraw.Draw(page), _font(rng, font_size)
    for y in range(top // 6, page.height, max(8, round(font_size * rng.uniform(1.4, 3)))):
        if y + font_size < top or y > top + height:
            draw.text((side + 6, y), _words(rng), (ink,) * 3, font)
    page.paste(Image.fromarray(pixels), (side, top))
    return np.asarray(page)


def sticker(pixels: Pixels, rng: Random) -> Pixels:
    """Clip art: a few flat shapes with outlines."""
    left, top, right, bottom = _box(pixels, rng, 0.1, 0.45)
    draw = ImageDraw.Draw(image := Image.fromarray(pixels))
    for _ in range(rng.randint(1, 4)):
        corners = [(rng.randint(left, right), rng.randint(top, bottom)) for _ in range(5)]
        draw.polygon(corners, _colour(rng), _colour(rng), rng.randint(1, 4))
    return np.asarray(image)


def paste(pixels: Pixels, donor: Pixels, rng: Random) -> Pixels:
    """A part of the donor or all of it, as a rectangle or an oval, mostly in its own shape."""
    left, top, right, bottom = _box(pixels, rng, 0.12, 0.6)
    piece, size = Image.fromarray(donor), (right - left, bottom - top)
    piece = piece.crop(_box(donor, rng, 0.3, 1)) if rng.random() < 0.65 else piece
    piece = ImageOps.fit(piece, size) if rng.random() < 0.8 else piece.resize(size)
    outline = Image.new("L", size, rng.choice([0, 255, 255]))
    ImageDraw.Draw(outline).ellipse((0, 0, *size), 255)
    image = Image.fromarray(pixels)
    image.paste(piece, (left, top) if rng.random() < 0.75 else (0, 0), outline)
    return np.asarray(image)


def _box(pixels: Pixels, rng: Random, least: float, most: float) -> tuple[int, int, int, int]:
    width, height = size_of(pixels)
    across, down = (max(2, int(length * rng.uniform(least, most))) for length in (width, height))
    left, top = rng.randint(0, width - across), rng.randint(0, height - down)
    return left, top, left + across, top + down


def _words(rng: Random) -> str:
    letters = rng.choice([string.ascii_uppercase, string.ascii_lowercase, string.digits])
    words = ("".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(rng.randint(1, 4)))
    return " ".join(words)


def _colour(rng: Random) -> Colour:
    white, black, anything = (255, 255, 255), (0, 0, 0), tuple(rng.randbytes(3))
    return rng.choice([white, white, black, anything])


def _font(rng: Random, size: float) -> ImageFont.FreeTypeFont:
    name = rng.choice(["Inter-Regular.otf", "Inter-SemiBold.otf", "DejaVuSansMono.ttf"])
    return ImageFont.truetype(FONTS / name, max(8, round(size)))
