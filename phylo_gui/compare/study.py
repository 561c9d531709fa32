"""Two images made ready for a close look, and what a worker renders of them."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPolygonF, QTransform

from phylo_core import Analysis, Work
from phylo_core.arrays import Affine, Edge
from phylo_core.images.reader import Picture
from phylo_core.inspection import Aligned, Levels
from phylo_gui.widgets.outlines import Mark, Outline, to_transform
from phylo_gui.widgets.pixmaps import to_qimage


class Mode(Enum):
    SIDE_BY_SIDE = "Side by side"
    SWIPE = "Swipe"
    FLICKER = "Flicker"
    DIFFERENCE = "Difference"


@dataclass(frozen=True, eq=False)
class Study:
    """Positions are in the first picture's pixels. `onto` leads there from each picture's own.

    A side is 0 for the first picture and 1 for the second, and each outline lies on one.
    """

    pictures: tuple[Picture, Picture]
    pixels: Aligned
    aligned: bool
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

        affine, boxes = _relation(analysis, pair)
        pixels = Aligned.of(load(first), load(second), affine)
        onto = QTransform(), to_transform(pixels.back)
        outlines = [(side, Outline(QPolygonF(box), mark)) for side, box, mark in boxes]
        return cls((first, second), pixels, affine is not None, onto, outlines)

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
    """A request for a pane's pixels. With a `gain`, it is for the difference."""

    camera: QTransform
    size: QSize
    gain: int | None

    def take(self, study: Study, _work: Work) -> tuple["Shot", list[QImage]]:
        scale, size = self.camera.m11(), (self.size.width(), self.size.height())
        x, y = self.camera.dx() + (scale - 1) / 2, self.camera.dy() + (scale - 1) / 2
        onto = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])
        if self.gain:
            return self, [to_qimage(study.pixels.difference(onto, size, self.gain))]
        return self, [to_qimage(view) for view in study.pixels.views(onto, size)]


def _relation(
    analysis: Analysis, pair: Edge
) -> tuple[Affine | None, list[tuple[int, QRectF, Mark]]]:
    """The map from the first to the second, and the boxes to outline, each on its side."""
    affine, boxes = analysis.comparison.map(*pair), []
    if affine is None and (reverse := analysis.comparison.map(*pair[::-1])) is not None:
        affine = np.linalg.inv(reverse)
    if affine is not None:
        frames = [QRectF(0, 0, *analysis.images[node].size) for node in pair]
        for side, onto in enumerate((affine, np.linalg.inv(affine))):
            covered = to_transform(onto).mapRect(frames[side]).adjusted(-1, -1, 1, 1)
            if not covered.contains(frames[1 - side]):
                boxes.append((side, frames[side], Mark.KEPT))
    for side, edge in ((1, pair), (0, (pair[1], pair[0]))):
        if changes := analysis.changes.get(edge):
            boxes += [(side, QRectF(*region), Mark.ADDED) for region in changes.regions]
            break
    for donor in analysis.donors:
        if {donor.source, donor.target} == set(pair):
            boxes.append((pair.index(donor.source), QRectF(*donor.source_box), Mark.PASTED))
            boxes.append((pair.index(donor.target), QRectF(*donor.target_box), Mark.PASTED))
    return affine, boxes
