"""Regions marked on a picture, the same way in every view."""

from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from phylo_core.arrays import Affine, Array, Box
from phylo_core.images.reader import Picture

LEAST_SIDE = 10
"""On screen. Around a smaller region, the outline would close up into a dot."""


class Mark(Enum):
    """These lie on the picture, so they are the same in light and dark."""

    KEPT = "#ffffff", Qt.PenStyle.DashLine
    ADDED = "#ffd84d", Qt.PenStyle.SolidLine
    PASTED = "#e08bff", Qt.PenStyle.SolidLine
    SHARED = "#4de1ff", Qt.PenStyle.SolidLine


@dataclass(frozen=True)
class Outline:
    """`shape` is in its picture's pixels, with (0, 0) at the picture's very corner."""

    shape: QPolygonF
    mark: Mark

    @classmethod
    def of_box(cls, box: Box, mark: Mark) -> "Outline":
        return cls(QPolygonF(QRectF(*box)), mark)

    @classmethod
    def of_points(cls, points: Array, mark: Mark) -> "Outline":
        return cls(QPolygonF([QPointF(x + 0.5, y + 0.5) for x, y in points.tolist()]), mark)

    def draw(self, painter: QPainter, onto: QTransform) -> None:
        """A dark line under a light one shows on any picture."""
        colour, style = self.mark.value
        shape = onto.map(self.shape)
        if max((box := shape.boundingRect()).width(), box.height()) < LEAST_SIDE:
            wider = QRectF(box.topLeft(), QSizeF(LEAST_SIDE, LEAST_SIDE))
            wider.moveCenter(box.center())
            shape = QPolygonF(wider)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (QPen(QColor(0, 0, 0, 170), 3), QPen(QColor(colour), 1.5, style)):
            painter.setPen(pen)
            painter.drawPolygon(shape)


def draw_outlines(
    painter: QPainter, outlines: list[Outline], picture: Picture, frame: QRectF
) -> None:
    if outlines:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(frame.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        for outline in outlines:
            outline.draw(painter, onto_frame(picture, frame))
        painter.restore()


def onto_frame(picture: Picture, frame: QRectF) -> QTransform:
    scale = frame.width() / picture.size[0]
    return QTransform(scale, 0, 0, scale, frame.left(), frame.top())


def to_transform(affine: Affine) -> QTransform:
    """The core counts from the centre of the first pixel, and Qt from its corner."""
    (a, b, x), (c, d, y), _ = affine.tolist()
    return QTransform(a, c, b, d, x + (1 - a - b) / 2, y + (1 - c - d) / 2)
