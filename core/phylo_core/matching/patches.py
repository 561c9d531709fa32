"""Finding a patch of any outline in a picture by its pixels, where keypoints are too few."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Size
from phylo_core.images.reader import Picture
from phylo_core.images.resize import lay_over, rescaling, shrink, size_of
from phylo_core.images.turns import Turn
from phylo_core.matching.keypoints import plausible
from phylo_core.matching.texture import grey

SCANNED_SIDE = 32
ZOOMS = 1.1 ** np.arange(20)
MOST_PLACES = 4
MOST_STEPS = 12
MOST_PIXELS = 6000
LEAST_LIKENESS = 0.6
STAGES = (32, 2), (64, 1), (128, 1)
"""The sides at which guesses are settled, and how many of them go on from each."""
DAMPING = np.array([1e-4, 1e-4, 1e-4, 1e-4, 0.02, 0.02, 0])
"""A patch is often zoomed, turned and moved, but seldom stretched or sheared."""


@dataclass(frozen=True)
class Patch:
    """Grey `levels` and the `weights` that say where they count, for a frame of `size`."""

    levels: Array
    weights: Array
    size: Size

    def shrunk(self, side: int) -> "Patch":
        """What lies outside the outline does not bleed in."""
        levels, weights = (shrink(a, side) for a in (self.levels * self.weights, self.weights))
        return Patch(levels / weights.clip(1e-3), weights * (weights > 0.5), self.size)

    def places(self, picture: Picture) -> list[Affine]:
        """The maps from a picture onto the patch that fit best, upright or mirrored."""
        found = sorted(self.shrunk(SCANNED_SIDE)._scan(picture), key=lambda place: place[0])
        return [onto for _, onto in found[:MOST_PLACES]]

    def _scan(self, picture: Picture) -> Iterator[tuple[float, Affine]]:
        """The best place at each zoom, by masked correlation and by likeness of tone."""
        weights, own = self.weights / self.weights.sum(), size_of(self.levels)
        level = np.vdot(self.levels, weights)
        pattern = self.levels - level
        energy = np.vdot(pattern**2, weights) + 0.1
        source, least = grey(picture.preview) - level, np.divide(own, picture.size).max()
        for zoom in ZOOMS * least:
            size = round(picture.size[0] * zoom), round(picture.size[1] * zoom)
            scaled = cv2.resize(source, size, interpolation=cv2.INTER_AREA)
            for turn in (Turn(), Turn(flip_columns=True)):
                shown = turn(scaled)
                mean, square, shared = (
                    cv2.matchTemplate(one, other, cv2.TM_CCORR)
                    for one, other in (
                        (shown, weights),
                        (shown**2, weights),
                        (shown, pattern * weights),
                    )
                )
                spread = (square - mean**2).clip(0) + 0.1
                miss = 0.05 * np.log(spread / energy) ** 2 + (mean / 200) ** 2
                least_miss, _, (x, y), _ = cv2.minMaxLoc(miss - shared / np.sqrt(spread * energy))
                moved = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ turn.affine(size)
                yield least_miss, rescaling(own, self.size) @ moved @ rescaling(picture.size, size)

    def under(self, levels: Array, size: Size, onto: Affine) -> tuple[Array, Array]:
        """A copy of a picture of `size`, carried under the patch, and the weights they share."""
        own = size_of(self.levels)
        affine = rescaling(self.size, own) @ onto @ rescaling(size_of(levels), size)
        moved, inside = lay_over(levels, affine, own)
        return moved, inside * self.weights

    def best(self, picture: Picture, guesses: list[Affine]) -> Affine | None:
        """The guess that settles best on the picture's preview, if that looks like the patch."""
        levels = grey(picture.preview)
        for side, kept in STAGES:
            small = self.shrunk(side)
            fits = filter(None, (small.settled(levels, picture.size, one) for one in guesses))
            ranked = sorted(fits, key=lambda fit: -fit[0])[:kept]
            if not (guesses := [onto for likeness, onto in ranked if likeness > LEAST_LIKENESS]):
                return None
        return guesses[0]

    def settled(self, levels: Array, size: Size, onto: Affine) -> tuple[float, Affine] | None:
        """The correlation at a close guess made exact, by robust Gauss-Newton steps."""
        own = size_of(self.levels)
        reach, middle = max(own) / 2, np.divide(own, 2)
        frame = np.vstack([np.c_[np.eye(2), -middle] / reach, [0, 0, 1]]) @ rescaling(
            self.size, own
        )
        for _ in range(MOST_STEPS):
            moved, weights = self.under(levels, size, onto)
            if len(rows := np.flatnonzero(weights)) < 0.02 * weights.size + 16:
                return None
            where = np.divmod(rows[:: 1 + len(rows) // MOST_PIXELS], own[0])
            x, y = (where[1] - middle[0]) / reach, (where[0] - middle[1]) / reach
            dx, dy = (cv2.Sobel(moved, -1, k, 1 - k, scale=reach / 8)[where] for k in (1, 0))
            motions = dx * x + dy * y, dy * x - dx * y, dx, dy, dx * x - dy * y, dy * x + dx * y
            terms = np.array([*motions, moved[where], self.levels[where]])
            spread = np.cov(terms, aweights=_trust(terms[6], terms[7]))
            damping = np.diag(DAMPING * spread[2:4, 2:4].trace() + 1e-6)
            *step, gain = np.linalg.solve(spread[:7, :7] + damping, spread[:7, 7])
            if gain < 0.2:
                return None
            zoom, turn, right, down, stretch, shear = np.divide(step, gain)
            back = [[zoom + stretch, shear - turn, right], [shear + turn, zoom - stretch, down]]
            onto = np.linalg.solve(np.vstack([back, [0, 0, 0]]) @ frame + frame, frame @ onto)
            if not plausible(onto):
                return None
            if np.abs(back).max() * reach < 0.03:
                break
        return spread[6, 7] / np.sqrt(spread[6, 6] * spread[7, 7] + 1e-6), onto


def _trust(before: Array, after: Array) -> Array:
    """Little for the pixels that stray far from the line through the rest."""
    before, after = before - before.mean(), after - after.mean()
    squares = np.square(after - before * (before @ after) / (before @ before + 1e-6))
    return np.asarray(1 / (1 + squares / (4 * squares.mean() + 1)) ** 2)
