"""An image beside its parent, with the part that was kept and the added regions outlined."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from phylo_core.images.reader import Picture
from phylo_core.report.links import Link
from phylo_core.report.phrases import short_name
from phylo_gui.state.outlook import Outlook
from phylo_gui.widgets import theme
from phylo_gui.widgets.outlines import Mark, Outline, draw_outlines
from phylo_gui.widgets.parts import draw_text
from phylo_gui.widgets.pixmaps import draw_picture

MARGIN, GAP, CAPTION = 12, 18, 22


class Pair(QWidget):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click for a close comparison")
        self.pictures: list[Picture] = []
        self._roles: list[str] = []
        self._outlines: list[list[Outline]] = []
        self._sign = ""

    def present(self, outlook: Outlook, link: Link) -> None:
        """Show a root alone, or a parent and its child."""
        images, own = outlook.analysis.images, outlook.outlines(link)
        if link.changes:
            self.pictures = [images[link.parent], images[link.node]]
            self._roles = ["Parent or child" if link.undirected else "Parent", "This image"]
            kept = [Outline.of_points(shape, Mark.KEPT) for shape in link.kept(images[link.node])]
            self._outlines = [kept, own]
        else:
            self.pictures, self._roles, self._outlines = [images[link.node]], [link.label], [own]
        self._sign = "–" if link.undirected else "→"
        self.update()

    def heightForWidth(self, width: int) -> int:
        return min(round(width * 0.42), self.window().height() // 6) + 2 * CAPTION + MARGIN

    def sizeHint(self) -> QSize:
        return QSize(330, self.heightForWidth(330))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, sides = (
            theme.colours(),
            (self.pictures, self._roles, self._outlines, self._boxes()),
        )
        with QPainter(self) as painter:
            for picture, role, outlines, box in zip(*sides, strict=False):
                painter.fillRect(box, QColor(colours.canvas))
                draw_outlines(painter, outlines, picture, draw_picture(painter, picture, box))
                line = QRectF(box.left(), box.top() - CAPTION, box.width(), CAPTION)
                draw_text(painter, line, role, theme.font(12, bold=True), colours.muted)
                line.moveTop(box.bottom())
                draw_text(painter, line, short_name(picture), theme.font(12), colours.ink)
            if len(self.pictures) > 1:
                draw_text(painter, QRectF(self.rect()), self._sign, theme.font(), colours.muted)

    def _boxes(self) -> list[QRectF]:
        room = QRectF(self.rect()).adjusted(MARGIN, CAPTION + MARGIN / 2, -MARGIN, -CAPTION - 6)
        if len(self.pictures) < 2:
            return [room]
        step = (room.width() + GAP) / 2
        return [room.adjusted(0, 0, -step, 0), room.adjusted(step, 0, 0, 0)]
