"""Two images made ready for a close look, and what a worker renders of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPolygonF, QTransform

from phylo_core import Analysis, Work
from phylo_core.arrays import Affine, Box, Edge, Pixels
from phylo_core.images.reader import Picture
from phylo_core.inspection import Aligned, Levels, align_regions
from phylo_gui.widgets.outlines import Mark, Outline, to_transform
from phylo_gui.widgets.pixmaps import to_qimage

Marked = tuple[int, Box, Mark]


class Mode(Enum):
    SIDE_BY_SIDE = "Side by side"
    SWIPE = "Swipe"
    FLICKER = "Flicker"
    DIFFERENCE = "Difference"


@dataclass(frozen=True, eq=False)
class Study:
    """Positions are in the first picture's pixels. `onto` leads there from each picture's own.

    A side is 0 for the first picture and 1 for the second, and each outline lies on one. With
    `by_paste`, they are aligned by a pasted region alone.
    """

    pictures: tuple[Picture, Picture]
    pixels: Aligned
    aligned: bool
    by_paste: bool
    onto: tuple[QTransform, QTransform]
    outlines: list[tuple[int, Outline]]

    @classmethod
    def of(cls, analysis: Analysis, pair: Edge, last: "Study | None", work: Work) -> "Study":
        """It reads the files, bar any that the `last` study holds."""
        first, second = (analysis.images[node] for node in pair)
        held = last.levels if last else {}

        def load(picture: Picture) -> Levels:
            work.check()
            return held.get(picture.sha256) or Levels.of(picture.load_srgb())

        levels, pasted, affine = (load(first), load(second)), _pasted(analysis, pair), None
        if pasted and not {pair, pair[::-1]} & analysis.changes.keys():
            affine = align_regions(*zip((first, second), levels, pasted[0], strict=True))
        boxes = _additions(analysis, pair)
        if not (by_paste := affine is not None):
            affine = _map(analysis, pair)
            boxes += _crops(affine, first, second)
        boxes += [(side, box, Mark.PASTED) for both in pasted for side, box in enumerate(both)]
        pixels = Aligned.of(*levels, affine)
        onto = QTransform(), to_transform(pixels.back)
        outlines = [(side, Outline.of_box(box, mark)) for side, box, mark in boxes]
        return cls((first, second), pixels, affine is not None, by_paste, onto, outlines)

    @property
    def levels(self) -> dict[str, Levels]:
        first, second = self.pictures
        return {first.sha256: self.pixels.first, second.sha256: self.pixels.second}

    @property
    def bounds(self) -> QRectF:
        return self.shape(0).boundingRect() | self.shape(1).boundingRect()

    def shape(self, side: int) -> QPolygonF:
        return self.onto[side].map(QPolygonF(QRectF(0, 0, *self.pictures[side].size)))


@dataclass(frozen=True)
class Shot:
    """A request for a pane's pixels. With a `gain`, it is for the difference.

    Otherwise both sides are multiplied by `brightness`.
    """

    camera: QTransform
    size: QSize
    gain: int | None
    brightness: float

    def take(self, study: Study, _work: Work) -> tuple["Shot", list[QImage]]:
        scale, size = self.camera.m11(), (self.size.width(), self.size.height())
        x, y = self.camera.dx() + (scale - 1) / 2, self.camera.dy() + (scale - 1) / 2
        onto = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])
        if self.gain:
            return self, [to_qimage(study.pixels.difference(onto, size, self.gain))]
        return self, [to_qimage(self._lit(view)) for view in study.pixels.views(onto, size)]

    def _lit(self, view: Pixels) -> Pixels:
        shades = (np.arange(256) * self.brightness).round().clip(max=255).astype(np.uint8)
        return view if self.brightness == 1 else shades.take(view)


def _map(analysis: Analysis, pair: Edge) -> Affine | None:
    if (affine := analysis.comparison.map(*pair)) is not None:
        return affine
    reverse = analysis.comparison.map(*pair[::-1])
    return None if reverse is None else np.linalg.inv(reverse)


def _crops(affine: Affine | None, *pictures: Picture) -> Iterator[Marked]:
    """The frame of each side that does not cover the other."""
    frames = [QRectF(0, 0, *picture.size) for picture in pictures]
    for side, onto in enumerate(() if affine is None else (affine, np.linalg.inv(affine))):
        covered = to_transform(onto).mapRect(frames[side]).adjusted(-1, -1, 1, 1)
        if not covered.contains(frames[1 - side]):
            yield side, (0, 0, *pictures[side].size), Mark.KEPT


def _additions(analysis: Analysis, pair: Edge) -> list[Marked]:
    for side, edge in ((1, pair), (0, (pair[1], pair[0]))):
        if changes := analysis.changes.get(edge):
            return [(side, region, Mark.ADDED) for region in changes.regions]
    return []


def _pasted(analysis: Analysis, pair: Edge) -> list[tuple[Box, Box]]:
    """Each paste between the two, as its box on either side."""
    return [
        (d.source_box, d.target_box) if d.source == pair[0] else (d.target_box, d.source_box)
        for d in analysis.donors
        if {d.source, d.target} == set(pair)
    ]
