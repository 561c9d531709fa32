"""An image beside its parent, with the part that was kept and the added regions outlined."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from phylo_core.compare.changes import Changes
from phylo_core.images.reader import Picture
from phylo_gui import theme
from phylo_gui.links import short_name
from phylo_gui.pixmaps import draw_picture
from phylo_gui.widgets import draw_text

MARGIN, GAP, CAPTION = 12, 18, 22
ADDED, KEPT = "#ffd84d", "#ffffff"


class Pair(QWidget):
    parent_clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.pictures: list[Picture] = []
        self.changes: Changes | None = None

    def present(self, pictures: list[Picture], changes: Changes | None) -> None:
        """Show a root alone, or a parent and its child."""
        self.pictures, self.changes = pictures, changes
        self.update()

    def heightForWidth(self, width: int) -> int:
        return min(round(width * 0.42), 300) + 2 * CAPTION + MARGIN

    def sizeHint(self) -> QSize:
        return QSize(330, self.heightForWidth(330))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.changes and self._boxes()[0].contains(event.position()):
            self.parent_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, frames = theme.colours(), []
        roles = ["Parent", "This image"] if self.changes else ["Root"]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for picture, role, box in zip(self.pictures, roles, self._boxes(), strict=False):
                painter.fillRect(box, QColor(colours.canvas))
                frames.append(draw_picture(painter, picture, box))
                line = QRectF(box.left(), box.top() - CAPTION, box.width(), CAPTION)
                draw_text(painter, line, role, theme.font(12, bold=True), colours.muted)
                line.moveTop(box.bottom())
                draw_text(painter, line, short_name(picture), theme.font(12), colours.ink)
            if self.changes:
                between = QRectF(self.width() / 2 - GAP, box.top(), 2 * GAP, box.height())
                draw_text(painter, between, "→", theme.font(), colours.muted)
                self._outline_changes(painter, self.changes, *frames)

    def _boxes(self) -> list[QRectF]:
        room = QRectF(self.rect()).adjusted(MARGIN, CAPTION + MARGIN / 2, -MARGIN, -CAPTION - 6)
        if not self.changes:
            return [room]
        step = (room.width() + GAP) / 2
        return [room.adjusted(0, 0, -step, 0), room.adjusted(step, 0, 0, 0)]

    def _outline_changes(
        self, painter: QPainter, changes: Changes, left: QRectF, right: QRectF
    ) -> None:
        parent, child = self.pictures
        if is_cropped(changes):
            (a, b, x), (c, d, y), _ = np.linalg.pinv(changes.matrix).tolist()
            back = QTransform(a, c, b, d, x + 0.5, y + 0.5) * _onto(parent, left)
            _outline(painter, back.map(QPolygonF(QRectF(-0.5, -0.5, *child.size))), left, KEPT)
        for region in changes.regions:
            _outline(painter, _onto(child, right).map(QPolygonF(QRectF(*region))), right, ADDED)


def is_cropped(changes: Changes) -> bool:
    return any(change.kind == "Crop" for change in changes.items)


def _onto(picture: Picture, frame: QRectF) -> QTransform:
    scale = frame.width() / picture.size[0]
    return QTransform(scale, 0, 0, scale, frame.left(), frame.top())


def _outline(painter: QPainter, shape: QPolygonF, frame: QRectF, colour: str) -> None:
    """A dark line under a light one shows on any picture."""
    painter.setClipRect(frame.adjusted(-2, -2, 2, 2))
    style = Qt.PenStyle.DashLine if colour == KEPT else Qt.PenStyle.SolidLine
    for pen in (QPen(QColor(0, 0, 0, 170), 3), QPen(QColor(colour), 1.5, style)):
        painter.setPen(pen)
        painter.drawPolygon(shape)
