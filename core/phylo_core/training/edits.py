"""Single edits of shape, tone and detail, each of random strength."""

import math
from collections.abc import Callable
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from phylo_core.arrays import Array, Pixels
from phylo_core.images.resize import size_of
from phylo_core.training.resamplers import in_linear_light, pick_resizer, to_bytes, warp

Edit = Callable[[Pixels, Random], Pixels]
LEVELS = np.linspace(0, 1, 256)
SMALLEST = 48


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def scale(pixels: Pixels, rng: Random, across: float, down: float | None = None) -> Pixels:
    width, height = size_of(pixels)
    floor = SMALLEST / min(width, height)
    size = round(width * max(across, floor)), round(height * max(down or across, floor))
    return pick_resizer(rng)(pixels, size)


def shrink(pixels: Pixels, rng: Random) -> Pixels:
    factor = rng.choices([rng.uniform(0.5, 0.97), 0.5, log_uniform(rng, 0.08, 0.5)], [7, 1, 2])[0]
    return scale(pixels, rng, factor)


def thumbnail(pixels: Pixels, rng: Random) -> Pixels:
    return scale(pixels, rng, log_uniform(rng, 0.07, 0.35))


def enlarge(pixels: Pixels, rng: Random) -> Pixels:
    factor = rng.choices([rng.uniform(1.03, 1.7), 2, rng.uniform(1.7, 3)], [8, 1, 1])[0]
    return scale(pixels, rng, min(factor, 1800 / max(pixels.shape)))


def rescale_slightly(pixels: Pixels, rng: Random) -> Pixels:
    across = rng.uniform(0.88, 1.12)
    return scale(pixels, rng, across, rng.choice([across, rng.uniform(0.88, 1.12)]))


def squash(pixels: Pixels, rng: Random) -> Pixels:
    side = log_uniform(rng, 0.12, 1) * min(pixels.shape[:2])
    return scale(pixels, rng, side / pixels.shape[1], side / pixels.shape[0])


def crop(pixels: Pixels, rng: Random, most: float | None = None) -> Pixels:
    most = most or rng.choice([0.1, 0.35, 0.35, 0.6])
    block = rng.choices([1, 8, 16], [12, 1, 1])[0]
    for axis in (0, 1):
        length = pixels.shape[axis]
        lost = round(length * rng.uniform(0, most)) * (rng.random() < 0.9 and length > 3 * SMALLEST)
        first = rng.randint(0, lost) // block * block
        pixels = pixels.take(range(first, first + length - lost), axis)
    return pixels


def square(pixels: Pixels, rng: Random) -> Pixels:
    """The middle, as for a profile picture."""
    side = min(pixels.shape[:2])
    top, left = ((length - side) // 2 for length in pixels.shape[:2])
    return np.ascontiguousarray(pixels[top : top + side, left : left + side])


def trim(pixels: Pixels, rng: Random) -> Pixels:
    return crop(pixels, rng, 0.06)


def tilt(pixels: Pixels, rng: Random) -> Pixels:
    degrees = rng.uniform(-6, 6) * rng.choices([1, 6], [14, 1])[0]
    centre = np.array(size_of(pixels)) / 2
    linear = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    linear[0, 1] += rng.choice([0, rng.uniform(-0.06, 0.06)])
    return warp(pixels, np.vstack([np.c_[linear, centre - linear @ centre], [0, 0, 1]]), rng)


def mirror(pixels: Pixels, rng: Random) -> Pixels:
    return cv2.flip(pixels, rng.choices([1, 0], [3, 1])[0])


def turn(pixels: Pixels, rng: Random) -> Pixels:
    return np.ascontiguousarray(np.rot90(pixels, rng.randint(1, 3)))


def tone(pixels: Pixels, rng: Random, strength: float | None = None) -> Pixels:
    """Some of brightness, contrast and gamma."""
    strength = strength or rng.choice([0.1, 0.2, 0.3, 0.5])
    offset, contrast, gamma = (rng.uniform(-strength, strength) * rng.randint(0, 1) for _ in "123")
    pivot = rng.choice([0, 0.5, 0.5])
    levels = (LEVELS - pivot) * (1 + contrast) + pivot + min(0.2, max(-0.2, offset))
    return mapped(pixels, levels.clip(0, 1) ** math.exp(gamma), rng)


def tone_slightly(pixels: Pixels, rng: Random) -> Pixels:
    return tone(pixels, rng, 0.11)


def curves(pixels: Pixels, rng: Random) -> Pixels:
    """A photo filter or a change of colour space: a curve for each channel, and some mixing."""
    bend, waves = rng.uniform(-0.06, 0.14), np.sin(np.outer(LEVELS, [np.pi, 2 * np.pi]))
    bends = [[rng.gauss(0, 0.05), rng.gauss(-bend, 0.01)] for _ in "rgb"]
    mixing = np.array([[rng.gauss(0, 0.06) for _ in "rgb"] for _ in "rgb"])
    mixed = cv2.transform(pixels, np.eye(3) + mixing - np.diag(mixing.sum(axis=1)))
    return mapped(mixed, LEVELS[:, None] + waves @ np.transpose(bends), rng)


def stretch_levels(pixels: Pixels, rng: Random) -> Pixels:
    image = Image.fromarray(pixels)
    if rng.random() < 0.3:
        return np.asarray(ImageEnhance.Contrast(image).enhance(rng.uniform(1.3, 3)))
    if rng.random() < 0.25:
        return np.asarray(ImageOps.equalize(image))
    return np.asarray(ImageOps.autocontrast(image, rng.uniform(0.3, 6)))


def saturate(pixels: Pixels, rng: Random, factor: float | None = None) -> Pixels:
    if factor is None:
        factor = rng.choices([rng.uniform(0.6, 1.5), rng.uniform(1.5, 3)], [4, 1])[0]
    if rng.random() < 0.5:
        return np.asarray(ImageEnhance.Color(Image.fromarray(pixels)).enhance(factor))
    there, back, gains = rng.choices(
        [
            (cv2.COLOR_RGB2HLS, cv2.COLOR_HLS2RGB, (1, 1, factor)),
            (cv2.COLOR_RGB2HSV, cv2.COLOR_HSV2RGB, (1, factor, 1)),
        ],
        [3, 1],
    )[0]
    planes = cv2.cvtColor(pixels / np.float32(255), there) * np.array(gains, np.float32)
    planes[..., 1:] = planes[..., 1:].clip(0, 1)
    return to_bytes(255 * cv2.cvtColor(planes, back))


def grey(pixels: Pixels, rng: Random) -> Pixels:
    plain = saturate(pixels, rng, 0)
    return cv2.transform(plain, np.diag([1.1, 1, 0.8])) if rng.random() < 0.15 else plain


def vignette(pixels: Pixels, rng: Random) -> Pixels:
    down, across = (np.linspace(-1, 1, length, dtype=np.float32) for length in pixels.shape[:2])
    falloff = 1 - rng.uniform(0.05, 0.3) * (down[:, None] ** 2 + across**2)
    return to_bytes(pixels * falloff[..., None])


def blur(pixels: Pixels, rng: Random) -> Pixels:
    radius = log_uniform(rng, 0.4, 12)
    if rng.random() < 0.25:
        return cv2.blur(pixels, (2 * math.ceil(radius) + 1,) * 2)
    if rng.random() < 0.4:
        return in_linear_light(pixels, lambda light: cv2.GaussianBlur(light, (0, 0), radius))
    return cv2.GaussianBlur(pixels, (0, 0), radius)


def sharpen(pixels: Pixels, rng: Random, most: float | None = None) -> Pixels:
    most = most or rng.choices([1.5, 6], [3, 1])[0]
    radius, percent = log_uniform(rng, 0.5, 1 + most), round(100 * rng.uniform(0.2, most))
    if rng.random() < 0.25:
        return in_linear_light(
            pixels, lambda a: a + percent / 100 * (a - cv2.GaussianBlur(a, (0, 0), radius))
        )
    mask = ImageFilter.UnsharpMask(radius, percent, rng.choice([0, 0, 3, rng.randint(1, 12)]))
    return np.asarray(Image.fromarray(pixels).filter(mask))


def denoise(pixels: Pixels, rng: Random) -> Pixels:
    if rng.random() < 0.4:
        return cv2.medianBlur(pixels, 3)
    return cv2.bilateralFilter(pixels, 5, rng.uniform(8, 40), 2)


def grain(pixels: Pixels, rng: Random, spread: float | None = None) -> Pixels:
    shape = (*pixels.shape[:2], rng.choice([1, 1, 3]))
    noise: Array = np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    if rng.random() < 0.35:  # a camera's noise is smeared by demosaicing
        noise = 1.7 * cv2.GaussianBlur(noise, (0, 0), rng.uniform(0.5, 0.8)).reshape(shape)
    return to_bytes(pixels + (spread or rng.uniform(2, 12)) * noise)


def mapped(pixels: Pixels, levels: Array, rng: Random) -> Pixels:
    rounding = rng.choice([0.5, 0.5, 0.001])
    table = (255 * levels.clip(0, 1) + rounding).astype(np.uint8).reshape(256, 1, -1)
    return cv2.LUT(pixels, table)
