"""Looking closely at two pictures in one frame. Only what a view shows is ever rendered."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from phylo_core.arrays import Affine, Box, Pixels, Size
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import rescaling, shrink, size_of
from phylo_core.matching.gists import Gist
from phylo_core.matching.keypoints import carry, corners
from phylo_core.matching.links import link
from phylo_core.matching.views import View
from phylo_core.work import Memo

SMALLEST_SIDE = 64
UNSMOOTHED_FROM = 1.5
"""From this magnification on, each pixel is a square of its own colour."""


@dataclass(frozen=True, eq=False)
class Levels:
    """A picture's pixels, then the same frame at half the size, again and again."""

    levels: tuple[Pixels, ...]

    @classmethod
    def of(cls, pixels: Pixels) -> "Levels":
        levels = [pixels]
        while max(size := size_of(levels[-1])) > SMALLEST_SIDE:
            half = max(size[0] // 2, 1), max(size[1] // 2, 1)
            levels.append(cv2.resize(levels[-1], half))
        return cls(tuple(levels))

    @property
    def size(self) -> Size:
        return size_of(self.levels[0])

    def part(self, onto: Affine, size: Size) -> tuple[Pixels, Affine]:
        """The pixels that a view of some size needs, and their own map onto that view."""
        halvings = math.floor(1e-6 - math.log2(magnification(onto)))
        level = self.levels[min(max(halvings, 0), len(self.levels) - 1)]
        onto, limit = onto @ rescaling(size_of(level), self.size), np.array(size_of(level))
        reach = carry(np.linalg.inv(onto), corners(size))
        left, top = np.clip(reach.min(axis=0) - 2, 0, limit - 1).astype(int)
        right, bottom = np.clip(reach.max(axis=0) + 3, 1, limit).astype(int)
        return level[top:bottom, left:right], onto @ _shift(left, top)

    def render(self, onto: Affine, size: Size) -> Pixels:
        """A view of some size, given the map onto it. Beyond the picture its rim is repeated."""
        return _warp(*self.part(onto, size), size, smooth=magnification(onto) < UNSMOOTHED_FROM)


@dataclass(frozen=True, eq=False)
class Aligned:
    """Two pictures in the first one's frame. Each `onto` maps that frame onto a view."""

    first: Levels
    second: Levels
    back: Affine
    """From the second picture's pixels to the first's."""

    @classmethod
    def of(cls, first: Levels, second: Levels, affine: Affine | None) -> "Aligned":
        """Without a map from the first to the second, the second is fitted into the frame."""
        if affine is not None:
            return cls(first, second, np.linalg.inv(affine))
        outer, inner = np.array(first.size), np.array(second.size)
        scale = (outer / inner).min()
        x, y = (outer - 1 - scale * (inner - 1)) / 2
        return cls(first, second, np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]))

    def views(self, onto: Affine, size: Size) -> tuple[Pixels, Pixels]:
        return self.first.render(onto, size), self.second.render(onto @ self.back, size)

    def difference(self, onto: Affine, size: Size, gain: float = 1.0) -> Pixels:
        """It is taken on the coarser picture's pixels, so that enlarging adds nothing to it."""
        sides = [(self.second, onto @ self.back), (self.first, onto)]
        if magnification(self.back) < 0.999:
            sides.reverse()
        (coarse, coarse_onto), (fine, fine_onto) = sides
        pixels, shown = coarse.part(coarse_onto, size)
        grid = size_of(pixels)
        other = _warp(*fine.part(np.linalg.inv(shown) @ fine_onto, grid), grid, smooth=True)
        apart = cv2.convertScaleAbs(cv2.absdiff(pixels, other), alpha=gain)
        return _warp(apart, shown, size, smooth=magnification(coarse_onto) < UNSMOOTHED_FROM)


Region = tuple[Picture, Levels, Box]


def align_regions(first: Region, second: Region) -> Affine | None:
    """The map between two pictures that lays a region of the first on its copy in the second."""

    def view(picture: Picture, pixels: Levels, box: Box) -> View:
        left, top, width, height = box
        part = np.ascontiguousarray(pixels.levels[0][top : top + height, left : left + width])
        piece = replace(picture, size=size_of(part), preview=shrink(part, PREVIEW_SIDE))
        return View.of(Gist.of(piece), Memo(), fine=True)

    found = link(view(*first), view(*second), mirrored=False)
    if not found or math.isinf(found.error):
        return None
    affine: Affine = _shift(*second[2][:2]) @ found.affine @ np.linalg.inv(_shift(*first[2][:2]))
    return affine


def magnification(affine: Affine) -> float:
    return math.sqrt(abs(np.linalg.det(affine[:2, :2])))


def _shift(x: int, y: int) -> Affine:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def _warp(pixels: Pixels, onto: Affine, size: Size, *, smooth: bool) -> Pixels:
    flags = cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
    return cv2.warpAffine(pixels, onto[:2], size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
