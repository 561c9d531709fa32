"""Painting a scene. Cards scale with the zoom; lines and text keep a legible size."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform

from phylo_core import ROOT
from phylo_core.settings import ALGORITHMS
from phylo_gui import theme
from phylo_gui.forest.scene import Scene
from phylo_gui.links import Link, chance, short_name
from phylo_gui.pixmaps import draw_picture, fitted
from phylo_gui.widgets import draw_text

TEXT_FROM_SCALE = 0.48


def edge_pen(*, disputed: bool = False, weak: bool = False) -> QPen:
    """Disputed is dashed and weak is thin and faint, so that neither depends on hue."""
    colour = QColor(theme.colours().disputed if disputed else theme.colours().edge)
    colour.setAlphaF(0.75 if weak else 1)
    pen = QPen(colour, (1.1 if weak else 1.7) + 0.7 * disputed)
    if disputed or weak:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([3, 1.8] if disputed else [1.5, 2.5])
    return pen


def _shortened(name: str, metrics: QFontMetricsF, room: float) -> str:
    """Copies' names tend to differ just before the extension, so that part is kept longest."""
    if metrics.horizontalAdvance(name) <= room:
        return name
    return metrics.elidedText(name.rpartition(".")[0] or name, Qt.TextElideMode.ElideLeft, room)


@dataclass(frozen=True)
class Drawing:
    painter: QPainter
    scene: Scene
    camera: QTransform
    selected: int | None
    hovered: int | None

    def paint(self, visible: QRectF) -> None:
        colours, cards = theme.colours(), self.scene.cards
        seen = self.camera.inverted()[0].mapRect(visible)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        radius = min(14 * self._scale, 10)
        for panel in filter(seen.intersects, self.scene.panels):
            self._box(self.camera.mapRect(panel), QPen(QColor(colours.rule)), colours.panel, radius)
        for link in self.scene.links:
            if link.parent != ROOT and seen.intersects(cards[link.node] | cards[link.parent]):
                pen = self._thinned(edge_pen(disputed=bool(link.dispute), weak=link.weak))
                self.painter.strokePath(self._curve(link.parent, link.node), pen)
        for link in self.scene.links:
            if seen.intersects(cards[link.node]):
                self._card(link)
        if self.selected is not None:
            self._rivals(self.scene.links[self.selected])

    @property
    def _scale(self) -> float:
        return self.camera.m11()

    @property
    def _text_size(self) -> int:
        return round(min(max(12 * self._scale, 10), 15))

    def _thinned(self, pen: QPen) -> QPen:
        pen.setWidthF(pen.widthF() * min(0.4 + self._scale, 1))
        return pen

    def _band(self, node: int, top: float, height: float, inset: float = 2) -> QRectF:
        card = self.scene.cards[node]
        band = QRectF(card.left() + inset, card.top() + top, card.width() - 2 * inset, height)
        return self.camera.mapRect(band)

    def _picture_frame(self, node: int) -> QRectF:
        top, height, inset = (27, 80, 12) if self._scale >= TEXT_FROM_SCALE else (6, 118, 7)
        return fitted(self.scene.analysis.images[node], self._band(node, top, height, inset))

    def _curve(self, parent: int, child: int) -> QPainterPath:
        """With no room for text, an edge runs on from picture to picture."""
        if self._scale < TEXT_FROM_SCALE:
            above, below = self._picture_frame(parent), self._picture_frame(child)
        else:
            above, below = self._band(parent, 130, 1), self._band(child, 2, 1)
        start = QPointF(above.center().x(), above.bottom())
        end = QPointF(below.center().x(), below.top())
        bend = QPointF(0, (end.y() - start.y()) * 0.7)
        path = QPainterPath(start)
        path.cubicTo(start + bend, end - bend, end)
        return path

    def _card(self, link: Link) -> None:
        colours, node = theme.colours(), link.node
        picture, selected = self.scene.analysis.images[node], node == self.selected
        frame = draw_picture(self.painter, picture, self._picture_frame(node))
        self._box(frame, QPen(QColor(colours.rule)), None, 0)
        if selected or node == self.hovered:
            pen = QPen(QColor(colours.accent), 2.5 if selected else 1)
            self._box(frame.adjusted(-2, -2, 2, 2), pen, None, 3)
        elif link.dispute:
            pen = self._thinned(edge_pen(disputed=True))
            gap = pen.widthF() * 0.8
            self._box(frame.adjusted(-gap, -gap, gap, gap), pen, None, gap)
        if self._scale < TEXT_FROM_SCALE:
            return
        font = theme.font(self._text_size, bold=selected)
        ink = colours.accent if selected else colours.ink
        below = self._band(node, 110, 20).adjusted(0, -4, 0, 4)
        name = _shortened(short_name(picture), QFontMetricsF(font), below.width() - 3)
        draw_text(self.painter, below, name, font, ink)
        place = self._band(node, 0, 20)
        self._pill(link.label, place.center(), place.width(), disputed=bool(link.dispute))
        if link.confidence is not None:
            self._badge(chance(link.confidence), frame, right=True, alarm=link.weak)
        if copies := len(self.scene.analysis.copies[node]):
            self._badge(f"×{copies + 1}", frame, right=False)

    def _rivals(self, link: Link) -> None:
        """Point out the parents that other algorithms chose for the selected image."""
        for choice in link.dispute.choices if link.dispute else ():
            if choice.parent not in (link.parent, ROOT):
                rival = self._picture_frame(choice.parent).adjusted(-2, -2, 2, 2)
                self._box(rival, QPen(QColor(theme.colours().disputed), 2.5), None, 3)
                who = ", ".join(ALGORITHMS[key] for key in choice.algorithms)
                if self._scale >= TEXT_FROM_SCALE:
                    self._pill(f"Parent in {who}", rival.center(), 300, disputed=True)

    def _pill(self, text: str, centre: QPointF, room: float, *, disputed: bool) -> None:
        colours, font = theme.colours(), theme.font(max(self._text_size - 1, 10))
        metrics, tags = QFontMetricsF(font), text.split(", ")
        while len(tags) > 1 and metrics.horizontalAdvance(text) + 6 > room:
            tags.pop()
            text = ", ".join(tags) + "…"
        box = QRectF(0, 0, min(metrics.horizontalAdvance(text) + 12, room), metrics.height() + 3)
        box.moveCenter(centre)
        fill = colours.disputed_wash if disputed else colours.hover
        self._box(box, QPen(Qt.PenStyle.NoPen), fill, box.height() / 2)
        draw_text(self.painter, box, text, font, colours.disputed if disputed else colours.muted)

    def _badge(self, text: str, frame: QRectF, *, right: bool, alarm: bool = False) -> None:
        font = theme.font(self._text_size - 1, bold=True)
        metrics = QFontMetricsF(font)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        if right:
            box.moveBottomRight(frame.bottomRight())
        else:
            box.moveTopLeft(frame.topLeft())
        # These lie on the picture, so they are the same in light and dark.
        self._box(box, QPen(Qt.PenStyle.NoPen), "#ffd84d" if alarm else "#b0000000", 2)
        draw_text(self.painter, box, text, font, "#1b2430" if alarm else "#ffffff")

    def _box(self, box: QRectF, pen: QPen, fill: str | None, radius: float) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(box, radius, radius)
