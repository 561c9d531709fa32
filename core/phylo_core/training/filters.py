"""Bold filters, which the fit cannot imitate. Their children fit their true parent badly."""

from random import Random

import cv2
import numpy as np

from phylo_core.arrays import Pixels
from phylo_core.training.edits import LEVELS, log_uniform, mapped
from phylo_core.training.resamplers import to_bytes


def look(pixels: Pixels, rng: Random) -> Pixels:
    """A curve for each channel, drawn through a few points, with faded or crushed ends."""
    knots = np.linspace(0, 1, rng.randint(3, 5))
    shared = knots + [rng.gauss(0, 0.1) for _ in knots]
    heights = (np.sort(shared + [rng.gauss(0, 0.05) for _ in knots]) for _ in "rgb")
    curves = np.transpose([np.interp(LEVELS, knots, own) for own in heights])
    return mapped(pixels, cv2.blur(curves, (1, rng.choice([1, 31]))), rng)


def punch(pixels: Pixels, rng: Random) -> Pixels:
    """More contrast in luma or more colour, as video tools give it."""
    contrast, colour = rng.choice([(rng.uniform(1.2, 2), 1), (1, rng.uniform(1.3, 2.5))])
    planes = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb) - np.float32(128)
    return cv2.cvtColor(to_bytes(planes * (contrast, colour, colour) + 128), cv2.COLOR_YCrCb2RGB)


def smooth(pixels: Pixels, rng: Random) -> Pixels:
    """A beauty filter: it keeps the edges and wipes out the texture between them."""
    reach = rng.uniform(1, 3)
    return cv2.bilateralFilter(pixels, 2 * round(1.5 * reach) + 1, rng.uniform(15, 90), reach)


def relight(pixels: Pixels, rng: Random) -> Pixels:
    """Lifted shadows and tamed highlights, by the brightness around each pixel."""
    side = 2 * round(log_uniform(rng, 5, 80)) + 1
    around = cv2.stackBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (side, side))
    return to_bytes(pixels * (150 / (around[..., None] + np.float32(20))) ** rng.uniform(0.1, 0.5))


def through_video_range(pixels: Pixels) -> Pixels:
    """The same rounding in every child of one editor looks like a lost picture above them all."""
    planes = to_bytes(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb) * np.float32(219 / 255))
    return cv2.cvtColor(to_bytes(planes * np.float32(255 / 219)), cv2.COLOR_YCrCb2RGB)
