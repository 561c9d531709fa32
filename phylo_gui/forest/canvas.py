"""One algorithm's forest on screen: its camera, and the mouse and keys that move it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from phylo_core.report.phrases import chance
from phylo_gui.forest.crowd import Crowd
from phylo_gui.forest.drawing import Drawing
from phylo_gui.forest.scene import Scene, scale_to_fit
from phylo_gui.state.session import Session
from phylo_gui.widgets import theme
from phylo_gui.widgets.parts import tooltip

MARGIN = 14
KEY_PAN = 80
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(QWidget):
    """It only asks to pan and zoom, so that its owner can move several canvases as one.

    While it is `waiting` it stays blank.
    """

    pan_asked = Signal(QPointF)
    zoom_asked = Signal(float, QPointF)
    menu_asked = Signal(QPoint)
    resized = Signal()

    def __init__(self, session: Session, scene: Scene) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Forest")
        self.session, self.scene = session, scene
        self.centre, self.scale = QPointF(), 1.0
        self._hovered: int | None = None
        self._grip: QPointF | None = None
        self._dragged = False
        self._crowd: Crowd | None = None
        self.waiting = False

    @property
    def camera(self) -> QTransform:
        """From the scene's positions to the widget's."""
        shift = QRectF(self.rect()).center() - self.centre * self.scale
        return QTransform(self.scale, 0, 0, self.scale, shift.x(), shift.y())

    def card(self, node: int) -> QRectF:
        return self.camera.mapRect(self.scene.cards[node])

    @property
    def room(self) -> QSizeF:
        return (QSizeF(self.size()) - QSizeF(2 * MARGIN, 2 * MARGIN)).expandedTo(QSizeF(1, 1))

    def look(self, centre: QPointF, scale: float) -> None:
        """The centre stays over the forest, so that it cannot be lost from sight."""
        bounds = self.scene.bounds
        x, y = min(max(centre.x(), 0), bounds.right()), min(max(centre.y(), 0), bounds.bottom())
        self.centre, self.scale = QPointF(x, y), scale
        self.update()

    def look_at(self, node: int, scale: float) -> None:
        """Centre on a node, and on its parent too if both fit."""
        cards, parent = self.scene.cards, self.scene.links[node].parent
        both = cards[node] | cards.get(parent, cards[node])
        fits = scale_to_fit(both, QSizeF(self.size())) >= scale
        self.look((both if fits else cards[node]).center(), scale)

    def landmark(self) -> tuple[int, QPointF]:
        """The most central node, and the way from it to the centre."""
        cards = self.scene.cards
        node = min(cards, key=lambda n: (cards[n].center() - self.centre).manhattanLength())
        return node, self.centre - cards[node].center()

    def shows(self, node: int) -> bool:
        return QRectF(self.rect()).contains(self.card(node))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().canvas))
            if self.waiting:
                return
            drawing = Drawing(
                painter, self.scene, self.camera, self.session.selected, self._hovered
            )
            drawing.paint(QRectF(self.rect()), self._crowded)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            self._hover(self._node_at(event.position()))
            return
        step = event.position() - self._grip
        if self._dragged or step.manhattanLength() >= QApplication.startDragDistance():
            self._grip, self._dragged = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan_asked.emit(step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._grip = self._grip is not None and not self._dragged, None
        self.unsetCursor()
        if clicked and event.button() == Qt.MouseButton.LeftButton:
            node = self._node_at(event.position())
            other, held = self.session.selected, event.modifiers()
            self.session.choose(self.scene.algorithm)
            self.session.select(node)
            if (
                held & Qt.KeyboardModifier.ControlModifier
                and node is not None
                and other is not None
            ):
                self.session.compare((other, node))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._grip = None
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.session.choose(self.scene.algorithm)
            self.session.select(self._node_at(QPointF(event.pos())))
        if self.session.selected is not None:
            self.menu_asked.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom(2, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        on_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if on_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan_asked.emit(QPointF(event.pixelDelta()))
        else:
            self._zoom(1.2 ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = ARROWS.get(event.key())
        if way and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan_asked.emit(QPointF(*way) * -KEY_PAN)
        elif way:
            self.session.choose(self.scene.algorithm)
            self.session.select(self.scene.neighbour(self.session.selected, *way))
        elif event.key() == Qt.Key.Key_Escape:
            self.session.select(None)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            node = self._node_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if node is None else self._tip(node), self)
            return True
        return super().event(event)

    def _tip(self, node: int) -> str:
        link, shown = self.scene.links[node], self.scene.outlook.names
        changes = [change.sentence for change in link.changes.items] if link.changes else []
        lines = [shown[node], *(changes or [link.label])]
        lines += {title: 0 for title, nodes, _ in self.scene.outlook.relations if node in nodes}
        if link.confidence is not None:
            lines.append(f"Confidence: {chance(link.confidence)}")
        return tooltip(*lines, *(link.dispute.explain(shown) if link.dispute else ()))

    def _crowded(self) -> Crowd:
        if not self._crowd or self._crowd.cards is not self.scene.cards:
            self._crowd = Crowd(self.scene)
        return self._crowd

    def _zoom(self, factor: float, about: QPointF) -> None:
        self.zoom_asked.emit(factor, about - QRectF(self.rect()).center())

    def _node_at(self, position: QPointF) -> int | None:
        return self.scene.node_at(self.camera.inverted()[0].map(position))

    def _hover(self, node: int | None) -> None:
        if node != self._hovered:
            self._hovered = node
            self.update()
