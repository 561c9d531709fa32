"""How tone and colour changed between two pictures that lie over one another."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import LUMA, Array
from phylo_core.compare.overlay import Overlay

GAMMAS = np.exp(np.linspace(-1, 1, 161))
LEAST_PIXELS = 60
NOISE = 0.6 / 255
LEAST_COLOUR = 3.5 / 255


@dataclass(frozen=True)
class Tone:
    """With levels from 0 to 1, child = (contrast · (parent − ½) + ½ + brightness) ^ (1 / gamma).

    Attributes:
        curve: How far the levels stray from that, as a root mean square.
        saturation: The factor on colourfulness beyond what the levels explain; 0 for greyscale.
        cast: How far the colours moved in ways that saturation does not explain.
    """

    brightness: float = 0.0
    contrast: float = 1.0
    gamma: float = 1.0
    curve: float = 0.0
    saturation: float = 1.0
    cast: float = 0.0

    @classmethod
    def of(cls, overlay: Overlay) -> "Tone":
        before, after = _calm_pixels(overlay)
        unclipped = (abs(np.hstack([before, after]) - 0.5) < 0.488) @ np.ones(6) == 6
        if np.count_nonzero(unclipped) >= LEAST_PIXELS:
            before, after = before[unclipped], after[unclipped]
        if len(before) < LEAST_PIXELS:
            return cls()
        tone = cls._given(_levels(before @ LUMA, _neutral(before, after)), before, after)
        if abs(tone.saturation - 1) < 0.15:
            # With the colours untouched, all three channels follow one curve, which is more exact.
            closer = cls._given(_levels(before.ravel(), after.ravel()), before, after)
            return closer if abs(closer.saturation - 1) < 0.04 and closer.curve < 0.01 else tone
        return tone

    @classmethod
    def _given(
        cls, levels: tuple[float, float, float, float], before: Array, after: Array
    ) -> "Tone":
        brightness, contrast, gamma, curve = levels
        toned = (contrast * (before - 0.5) + 0.5 + brightness).clip(0, 1) ** (1 / gamma)
        expected, found = (colours - (colours @ LUMA)[:, None] for colours in (toned, after))
        had, has = (float(np.square(colour).mean()) ** 0.5 for colour in (expected, found))
        saturation = 1.0
        if had > LEAST_COLOUR:
            grey = has < min(0.15 * had, 2 * NOISE)
            saturation = 0.0 if grey else max(float((expected * found).mean()) / had**2, 0.01)
        cast = float(abs((found - saturation * expected).mean(axis=0)).max())
        return cls(brightness, contrast, gamma, curve, saturation, cast)


def _neutral(before: Array, after: Array) -> Array:
    """The child's luma, less what a change of saturation did: editors differ on what grey is."""
    luma = before @ LUMA
    colour = before - luma[:, None]
    lightness = np.maximum.reduce([*colour.T]) + np.minimum.reduce([*colour.T])
    terms = np.c_[colour[:, ::2], lightness, np.vander(luma - 0.5, 5)]
    ridge = 1e-6 * len(terms) * np.diag([1, 1, 1, 1e-3, 1e-3, 1e-3, 1e-3, 0])
    weights = np.linalg.solve(terms.T @ terms + ridge, terms.T @ (after @ LUMA))
    return np.asarray((after @ LUMA - terms[:, :3] @ weights[:3]).clip(0, 1))


def _calm_pixels(overlay: Overlay) -> tuple[Array, Array]:
    """Pixels away from edges and overlays, which blur, sharpening and lettering leave alone."""
    green = cv2.extractChannel(overlay.parent, 1)
    unrest = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    rows = np.flatnonzero(overlay.shared)
    rows = rows[:: 1 + len(rows) // 4000]
    if len(rows):
        misses = overlay.unexplained.ravel()[rows]
        rows = rows[misses <= 4 * np.median(misses) + 1]
        rows = rows[unrest.ravel()[rows] <= max(np.median(unrest.ravel()[rows]), 8)]
    return overlay.parent.reshape(-1, 3)[rows] / 255, overlay.child.reshape(-1, 3)[rows] / 255


def _levels(before: Array, after: Array) -> tuple[float, float, float, float]:
    """The simplest of no change, a line, a gamma, or both, that fits about as well."""
    bins = (before * 31.99).astype(int)
    counts = np.bincount(bins)
    x, y = (
        np.bincount(bins, levels)[counts > 0] / counts[counts > 0] for levels in (before, after)
    )
    weights = np.minimum(counts[counts > 0], 30) ** 2.0
    weights /= weights.sum()
    raised, offsets = y ** GAMMAS[:, None], x - weights @ x
    # Over a narrow range of levels, a change of contrast cannot be told from one of brightness.
    contrast = (raised @ (weights * offsets) + 1e-6) / (weights @ offsets**2 + 1e-6)
    brightness = raised @ weights - contrast * (weights @ x - 0.5) - 0.5
    lines = (contrast[:, None] * (x - 0.5) + 0.5 + brightness[:, None]).clip(0, 1)
    both, alone = (np.sqrt((a ** (1 / GAMMAS[:, None]) - y) ** 2 @ weights) for a in (lines, x))
    straight, best, bent = len(GAMMAS) // 2, both.argmin(), alone.argmin()
    models = [
        (0.0, 1.0, 1.0, alone[straight]),
        *sorted(
            [
                (brightness[straight], contrast[straight], 1.0, both[straight]),
                (0.0, 1.0, GAMMAS[bent], alone[bent]),
            ],
            key=lambda model: model[-1],
        ),
        (brightness[best], contrast[best], GAMMAS[best], both[best]),
    ]
    a, b, c, d = map(
        float, next(model for model in models if model[-1] <= 1.5 * both[best] + NOISE / 2)
    )
    return a, b, c, d
