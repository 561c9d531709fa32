"""One picture with its outlines, on which a box can be drawn."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from phylo_core.images.reader import Picture
from phylo_gui.widgets import theme
from phylo_gui.widgets.outlines import Mark, Outline, draw_outlines, onto_frame
from phylo_gui.widgets.pixmaps import draw_picture, fitted

MARGIN, LEAST_DRAG = 8, 8


class Plate(QWidget):
    boxed = Signal(object)

    def __init__(self, name: str, *, drawable: bool = False) -> None:
        super().__init__(minimumHeight=80, accessibleName=name)
        self.picture: Picture | None = None
        self.outlines: list[Outline] = []
        self._drawable, self._drag = drawable, list[QPointF]()
        if drawable:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def present(self, picture: Picture | None, outlines: list[Outline]) -> None:
        self.picture, self.outlines = picture, outlines
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(330, 220)

    def frame(self, picture: Picture) -> QRectF:
        return fitted(picture, QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().canvas))
            if picture := self.picture:
                frame, outlines = draw_picture(painter, picture, self.frame(picture)), self.outlines
                if box := self._box():
                    outlines = [Outline(QPolygonF(QRectF(box)), Mark.KEPT)]
                draw_outlines(painter, outlines, picture, frame)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawable and event.button() == Qt.MouseButton.LeftButton:
            self._drag = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag[1:] = [event.position()]
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        box, self._drag = self._box(), []
        if box:
            self.boxed.emit((box.left(), box.top(), box.width(), box.height()))

    def _box(self) -> QRect | None:
        """What has been dragged over, in the picture's pixels."""
        if not self.picture or len(self._drag) < 2:
            return None
        frame = self.frame(self.picture)
        dragged = QRectF(self._drag[0], self._drag[1]).normalized() & frame
        if min(dragged.width(), dragged.height()) < LEAST_DRAG:
            return None
        box = onto_frame(self.picture, frame).inverted()[0].mapRect(dragged)
        return box.toAlignedRect() & QRect(0, 0, *self.picture.size)
