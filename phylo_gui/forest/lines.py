"""The kinds of line on the canvas. Each has dashes of its own, so that none depends on hue."""

from collections.abc import Sequence
from enum import Enum

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from phylo_core.report.links import Link
from phylo_gui.widgets import theme


class Line(Enum):
    """A colour of the theme, a width and the dashes."""

    FIRM = "edge", 1.7, ()
    WEAK = "edge", 1.1, (1.5, 2.5)
    DISPUTED = "disputed", 2.4, (3, 1.8)
    DISPUTED_WEAK = "disputed", 1.5, (4, 3)
    MISSING = "edge", 1.2, (6, 4)
    PASTED = "pasted", 2.0, (5, 1.5, 1, 1.5)
    SHARED = "shared", 2.4, (1, 1.2)
    ANALYST = "analyst", 3.2, ()
    OVERRULED = "muted", 1.2, (6, 2, 1, 2, 1, 2)

    @classmethod
    def of(cls, link: Link) -> "Line":
        if link.decided:
            return cls.ANALYST
        if link.dispute:
            return cls.DISPUTED_WEAK if link.weak else cls.DISPUTED
        return cls.WEAK if link.weak and not link.undirected else cls.FIRM

    def pen(self, scale: float = 1.0) -> QPen:
        colour, width, dashes = self.value
        pen = QPen(QColor(getattr(theme.colours(), colour)), width * min(0.4 + scale, 1))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashes:
            pen.setDashPattern(dashes)
        return pen


def descent(above: QRectF, below: QRectF, stem: float = 0.0) -> QPainterPath:
    """From the bottom of one box to the top of another, ending straight for an arrowhead."""
    start = QPointF(above.center().x(), above.bottom())
    end = QPointF(below.center().x(), below.top() - stem)
    bend = QPointF(0, (end.y() - start.y()) * 0.7)
    path = QPainterPath(start)
    path.cubicTo(start + bend, end - bend, end)
    path.lineTo(end + QPointF(0, stem / 2))
    return path


def bridge(one: QRectF, corners: Sequence[QPointF], other: QRectF) -> QPainterPath:
    """From side to side of two pictures by a route, whose corners tell it from a descent."""

    def side(frame: QRectF, beside: QPointF) -> QPointF:
        return QPointF(min(max(beside.x(), frame.left()), frame.right()), beside.y())

    path = QPainterPath()
    path.addPolygon([side(one, corners[0]), *corners, side(other, corners[-1])])
    return path


def arrowhead(tip: QPointF, behind: QPointF, length: float) -> QPolygonF:
    back = QLineF(tip, behind).unitVector()
    along, across = QPointF(back.dx(), back.dy()), QPointF(-back.dy(), back.dx())
    base = tip + along * length
    return QPolygonF([tip, base + across * length * 0.55, base - across * length * 0.55])
