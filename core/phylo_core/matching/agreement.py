"""Whether two aligned pictures show the same photograph, and not just the same frame or paste."""

from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine
from phylo_core.images.reader import Picture
from phylo_core.images.resize import lay_over, rescaling, size_of
from phylo_core.matching.relief import correlation

SIZE = 96, 96
LEAST_SHARED = 0.4


@dataclass(frozen=True)
class Agreement:
    """Measured where either picture shows a photograph, rather than a page, a frame or lettering.

    Attributes:
        detail: The correlation of coarse detail, or NaN if there is hardly any such place.
        levels: The share of it in which the two have much the same level.
        spread: The lesser of the two pictures' standard deviations there.
        areas: The source's area over the target's, in the target's pixels.
    """

    detail: float
    levels: float
    spread: float
    areas: float

    @classmethod
    def of(cls, source: Picture, target: Picture, affine: Affine) -> "Agreement":
        areas = abs(np.linalg.det(affine)) * np.prod(source.size) / np.prod(target.size)
        one, other = (cv2.cvtColor(p.preview, cv2.COLOR_RGB2GRAY) for p in (source, target))
        onto = rescaling(target.size, SIZE) @ affine @ rescaling(size_of(one), source.size)
        one, inside = lay_over(one, onto, SIZE)
        other = cv2.resize(other, SIZE, interpolation=cv2.INTER_AREA)
        # A page is blank between its lines of text, and a photograph hardly anywhere.
        ring = np.ones((3, 3), np.uint8)
        slope = np.maximum(*(cv2.morphologyEx(a, cv2.MORPH_GRADIENT, ring) for a in (one, other)))
        busy = cv2.medianBlur(np.minimum(inside, slope), 3)
        where = cv2.erode(busy, np.ones((19, 19), np.uint8)) > 0
        if where.mean() < 0.04:
            return cls(np.nan, 1.0, 0.0, areas)
        return cls(
            detail=correlation(one, other, where, 1.4),
            levels=(cv2.absdiff(one, other)[where] < 10).mean(),
            spread=min(one[where].std(), other[where].std()),
            areas=areas,
        )

    @property
    def unrelated(self) -> bool:
        """Even a heavy edit is ruled out, such as a paste over an empty sky or a blank page."""
        apart = (self.detail < 0.4 and self.levels < 0.5) or (self.different and self.levels < 0.2)
        return apart and self.spread > 4

    @property
    def different(self) -> bool:
        return self.detail < 0.55

    @property
    def same(self) -> bool:
        return self.detail > 0.7

    @property
    def same_scene(self) -> bool:
        return self.detail > 0.55 and LEAST_SHARED < self.areas < 1 / LEAST_SHARED
