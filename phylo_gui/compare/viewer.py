"""The panes that show a study. A worker renders them, and until then the last shot is moved."""

from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from phylo_gui.compare.study import Mode, Shot, Study
from phylo_gui.forest.canvas import ARROWS, KEY_PAN
from phylo_gui.forest.scene import scale_to_fit
from phylo_gui.widgets import theme
from phylo_gui.widgets.parts import draw_text
from phylo_gui.widgets.pixmaps import BLUR, thumbnail
from phylo_gui.workers import Runner

GAP, MARGIN, HANDLE = 2, 10, 14
LARGEST_SCALE = 64.0
FLICKER_MS = 500
SIDES = "AB"


class Viewer(QWidget):
    """`words` stand in the middle while there is no study."""

    zoomed = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Comparison")
        self.study: Study | None = None
        self.words, self.mode, self.gain, self.outlined = "", Mode.SIDE_BY_SIDE, 4, True
        self.centre, self.scale, self.divider, self.flickered = QPointF(), 1.0, 0.5, 0
        self.brightness, self._fitted, self._swiping = 1.0, True, False
        self._grip: QPointF | None = None
        self._shot: tuple[Shot, list[QImage]] | None = None
        self._runner, self._flicker = runner, QTimer(self, interval=FLICKER_MS)
        runner.finished.connect(self._develop)
        runner.failed.connect(partial(self.present, None))
        self._flicker.timeout.connect(self._flip)

    @property
    def sharp(self) -> bool:
        """Whether what is on screen was rendered for the present view."""
        return bool(self._shot and self._shot[0] == self._wanted)

    def present(self, study: Study | None, words: str = "") -> None:
        """A study that directly follows another is of the same pair, so the camera stays."""
        self._runner.cancel()
        if not (self.study and study):
            self._fitted = True
        self.study, self.words, self._shot = study, words, None
        self._reframe()

    def set_mode(self, mode: Mode) -> None:
        if Mode.DIFFERENCE in (mode, self.mode):
            self._runner.cancel()
            self._shot = None
        self.mode = mode
        if mode is Mode.FLICKER:
            self._flicker.start()
        else:
            self._flicker.stop()
        self._reframe()

    def fit(self) -> None:
        self._fitted = True
        self._reframe()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom about a point, given from a pane's middle."""
        if self.study:
            whole, about = self._whole(self.study), about or QPointF()
            scale = min(max(self.scale * factor, min(whole, 1) / 2), max(LARGEST_SCALE, whole))
            self._look(self.centre + about / self.scale - about / scale, scale)

    def refresh(self) -> None:
        # One shot at a time, and none cancelled, so that a long drag still shows new pixels.
        if self.study and not self.sharp and not self._runner.busy:
            self._runner.start(partial(self._wanted.take, self.study))
        self.update()
        self.zoomed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, colours = QRectF(self.rect()), theme.colours()
        with QPainter(self) as painter:
            painter.fillRect(whole, QColor(colours.canvas))
            if not (study := self.study):
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(whole.adjusted(40, 0, -40, 0), flags, self.words)
                return
            for side, pane, part in self._parts():
                painter.save()
                painter.setClipRect(part)
                painter.translate(pane.topLeft())
                self._paint_side(painter, study, side)
                painter.restore()
                self._tag(painter, side, part)
            if self.mode is Mode.SIDE_BY_SIDE:
                gap = QRectF(self._pane.width(), 0, GAP, whole.height())
                painter.fillRect(gap, QColor(colours.rule))
            elif self.mode is Mode.SWIPE:
                self._paint_divider(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reframe()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._swiping = event.position(), self._on_divider(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, shapes = event.position(), Qt.CursorShape
        if self._grip is None:
            near = self._on_divider(position)
            self.setCursor(shapes.SplitHCursor if near else shapes.OpenHandCursor)
        elif self._swiping:
            self.divider = min(max(position.x() / self.width(), 0.01), 0.99)
            self.update()
        else:
            self._look(self.centre - (position - self._grip) / self.scale, self.scale)
            self._grip = position

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom(2, self._from_middle(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.25 ** (event.angleDelta().y() / 120), self._from_middle(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := ARROWS.get(event.key()):
            self._look(self.centre + QPointF(*way) * KEY_PAN / self.scale, self.scale)
        elif event.key() == Qt.Key.Key_Space:
            self._flicker.stop()
            self._flip()
        else:
            super().keyPressEvent(event)

    @property
    def _pane(self) -> QRectF:
        width = (self.width() - GAP) // 2 if self.mode is Mode.SIDE_BY_SIDE else self.width()
        return QRectF(0, 0, max(width, 1), max(self.height(), 1))

    @property
    def _camera(self) -> QTransform:
        """It moves by whole pixels, so that at 100% none is blended with its neighbour."""
        shift = (self._pane.center() - self.centre * self.scale).toPoint()
        return QTransform(self.scale, 0, 0, self.scale, shift.x(), shift.y())

    @property
    def _wanted(self) -> Shot:
        ratio, gain = self.devicePixelRatioF(), self.gain if self.mode is Mode.DIFFERENCE else None
        camera = self._camera * QTransform.fromScale(ratio, ratio)
        return Shot(camera, (self._pane.size() * ratio).toSize(), gain, self.brightness)

    def _reframe(self) -> None:
        if self._fitted and self.study:
            self.centre, self.scale = self.study.bounds.center(), self._whole(self.study)
        self.refresh()

    def _whole(self, study: Study) -> float:
        room = (self._pane.size() - QSizeF(2 * MARGIN, 2 * MARGIN)).expandedTo(QSizeF(1, 1))
        return scale_to_fit(study.bounds, room)

    def _parts(self) -> list[tuple[int, QRectF, QRectF]]:
        """Each side that shows, its pane, and the part of the widget that it has."""
        pane, cut = self._pane, self.divider * self.width()
        if self.mode is Mode.SIDE_BY_SIDE:
            other = pane.translated(pane.width() + GAP, 0)
            return [(0, pane, pane), (1, other, other)]
        if self.mode is Mode.SWIPE:
            left = QRectF(0, 0, cut, pane.height())
            return [(0, pane, left), (1, pane, pane.adjusted(cut, 0, 0, 0))]
        return [(self.flickered if self.mode is Mode.FLICKER else 0, pane, pane)]

    def _paint_side(self, painter: QPainter, study: Study, side: int) -> None:
        camera, clip, differing = self._camera, QPainterPath(), self.mode is Mode.DIFFERENCE
        shape = study.shape(0).intersected(study.shape(1)) if differing else study.shape(side)
        clip.addPolygon(camera.map(shape))
        painter.save()
        painter.setClipPath(clip, Qt.ClipOperation.IntersectClip)
        if differing:
            painter.fillPath(clip, QColor("black"))
        elif BLUR.on or not self.sharp:
            picture = study.pictures[side]
            preview, frame = thumbnail(picture, max(picture.size)), QRectF(0, 0, *picture.size)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(study.onto[side] * camera, True)
            painter.drawPixmap(frame, preview, QRectF(preview.rect()))
            painter.restore()
        if self._shot and not BLUR.on:
            shot, images = self._shot
            painter.setTransform(shot.camera.inverted()[0] * camera, True)
            painter.drawImage(0, 0, images[side])
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for own, outline in study.outlines if self.outlined else ():
            if study.aligned or own == side:
                outline.draw(painter, study.onto[own] * camera)

    def _tag(self, painter: QPainter, side: int, part: QRectF) -> None:
        text = "A − B" if self.mode is Mode.DIFFERENCE else SIDES[side]
        if BLUR.on:
            text += "  blurred"
        elif self.brightness != 1 and self.mode is not Mode.DIFFERENCE:
            text += f"  shown ×{self.brightness:.3g} brighter"
        font = theme.font(12, bold=True)
        box = QRectF(part.left() + 8, 8, 16 + QFontMetricsF(font).horizontalAdvance(text), 22)
        painter.fillRect(box & part, QColor("#c0000000"))
        draw_text(painter, box & part, text, font, "#ffffff")

    def _paint_divider(self, painter: QPainter) -> None:
        x, colours = self.divider * self.width(), theme.colours()
        middle = QPointF(x, self.height() / 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.accent), 2))
        painter.setBrush(QColor(colours.accent))
        painter.drawLine(QLineF(x, 0, x, self.height()))
        painter.drawEllipse(middle, HANDLE, HANDLE)
        box = QRectF(x - HANDLE, middle.y() - HANDLE, 2 * HANDLE, 2 * HANDLE)
        draw_text(painter, box, "↔", theme.font(15, bold=True), colours.on_accent)

    def _on_divider(self, position: QPointF) -> bool:
        return self.mode is Mode.SWIPE and abs(position.x() - self.divider * self.width()) <= HANDLE

    def _from_middle(self, position: QPointF) -> QPointF:
        return (
            QPointF(position.x() % (self._pane.width() + GAP), position.y()) - self._pane.center()
        )

    def _look(self, centre: QPointF, scale: float) -> None:
        if self.study:
            bounds = self.study.bounds
            x = min(max(centre.x(), bounds.left()), bounds.right())
            y = min(max(centre.y(), bounds.top()), bounds.bottom())
            self.centre, self.scale, self._fitted = QPointF(x, y), scale, False
            self.refresh()

    def _develop(self, shot: tuple[Shot, list[QImage]]) -> None:
        self._shot = shot
        self.refresh()

    def _flip(self) -> None:
        self.flickered = 1 - self.flickered
        self.update()
