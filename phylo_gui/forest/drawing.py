"""Painting a scene. Cards scale with the zoom; lines and text keep a legible size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform

from phylo_core import ROOT
from phylo_core.report.links import Link
from phylo_core.report.phrases import chance, short_name
from phylo_core.settings import ALGORITHMS
from phylo_gui.forest.crowd import BARE_CARD, Crowd
from phylo_gui.forest.lines import Line, arrowhead, bridge, descent
from phylo_gui.forest.scene import Scene
from phylo_gui.state.shelves import CAPTION
from phylo_gui.widgets import theme
from phylo_gui.widgets.outlines import draw_outlines
from phylo_gui.widgets.parts import draw_text
from phylo_gui.widgets.pixmaps import draw_picture, fitted

TEXT_FROM_SCALE = 0.48
CROWDED_FROM = 100
NO_PEN = QPen(Qt.PenStyle.NoPen)
# Badges lie on the picture, so they are the same in light and dark.
PLAIN_BADGE, WEAK_BADGE = ("#b0000000", "#ffffff"), ("#ffd84d", "#1b2430")
ALARM_BADGE, ANALYST_BADGE = ("#c22532", "#ffffff"), ("#13794a", "#ffffff")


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
    selected: int | None = None
    hovered: int | None = None

    def paint(self, visible: QRectF, crowd: Callable[[], Crowd]) -> None:
        scene, seen = self.scene, self.camera.inverted()[0].mapRect(visible)
        nodes = [node for node, card in scene.cards.items() if seen.intersects(card)]
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        captions = [
            (frame, words) for frame, words in scene.places.captions if seen.intersects(frame)
        ]
        for frame, _ in captions:
            radius = 12 * min(self._scale, 1)
            self._box(self.camera.mapRect(frame), NO_PEN, self._colours.hover, radius)
        if len(nodes) >= CROWDED_FROM and not self._worded:
            crowd().paint(self.painter, self.camera, nodes)
            self._relations(seen)
        else:
            self._trees(seen)
            self._relations(seen)
            for node in nodes:
                self._card(scene.links[node])
        for caption in captions:
            self._caption(*caption)
        for marked, width in ((self.hovered, 1), (self.selected, 2.5)):
            if marked is not None:
                self._ring(marked, QPen(QColor(self._colours.accent), width))
        if self.selected is not None:
            self._rivals(scene.links[self.selected])

    @cached_property
    def _scale(self) -> float:
        return self.camera.m11()

    @cached_property
    def _worded(self) -> bool:
        return self._scale >= TEXT_FROM_SCALE

    @cached_property
    def _colours(self) -> theme.Colours:
        return theme.colours()

    @cached_property
    def _text_size(self) -> int:
        return round(min(max(12 * self._scale, 10), 15))

    @cached_property
    def _arrow(self) -> float:
        return min(3 + 5 * self._scale, 9)

    def _band(self, card: QRectF, top: float, height: float, inset: float = 2) -> QRectF:
        band = QRectF(card.left() + inset, card.top() + top, card.width() - 2 * inset, height)
        return self.camera.mapRect(band)

    def _frame(self, node: int) -> QRectF:
        card = self.scene.cards[node]
        bare = self.camera.mapRect(card.adjusted(*BARE_CARD))
        room = self._band(card, 27, 80, 12) if self._worded else bare
        return fitted(self.scene.analysis.images[node], room)

    def _extent(self, node: int) -> QRectF:
        """With no room for text, an edge runs on from picture to picture."""
        return self._band(self.scene.cards[node], 0, 130) if self._worded else self._frame(node)

    def _caption(self, frame: QRectF, words: str) -> None:
        """Far away it stands out above its frame, for as long as the frame is wide enough."""
        font, band = theme.font(self._text_size, bold=True), self._band(frame, 0, CAPTION, 0)
        metrics = QFontMetricsF(font)
        box = QRectF(0, 0, metrics.horizontalAdvance(words) + 12, metrics.height() + 2)
        box.moveCenter(band.center())
        box.moveBottom(min(box.bottom(), band.bottom() - 1))
        if box.width() <= 1.15 * band.width():
            self._box(box, NO_PEN, self._colours.hover, 5)
            draw_text(self.painter, box, words, font, self._colours.muted)

    def _trees(self, seen: QRectF) -> None:
        colours, cards, radius = self._colours, self.scene.cards, min(14 * self._scale, 10)
        for panel in filter(seen.intersects, self.scene.places.panels):
            self._box(self.camera.mapRect(panel), QPen(QColor(colours.rule)), colours.panel, radius)
        for card, roots in self.scene.places.ghosts:
            if seen.intersects(card | cards[roots[0]] | cards[roots[-1]]):
                self._ghost(card, roots)
        for link in self.scene.links:
            if link.parent != ROOT and seen.intersects(cards[link.node] | cards[link.parent]):
                below, line = self._extent(link.node), Line.of(link)
                stem = 0 if link.undirected else self._arrow
                self._stroke(descent(self._extent(link.parent), below, stem), line)
                if stem:
                    tip = QPointF(below.center().x(), below.top())
                    self._head(tip, tip - QPointF(0, 1), line)

    def _ghost(self, card: QRectF, roots: list[int]) -> None:
        box = self._band(card, 44, 80, 10)
        self._box(box, Line.MISSING.pen(self._scale), self._colours.canvas, 6 * self._scale)
        self.painter.setFont(theme.font(self._text_size))
        self.painter.setPen(QColor(self._colours.muted))
        words = "Missing\nancestor" if self._worded else "?"
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)
        for root in roots:
            self._stroke(descent(box, self._extent(root)), Line.MISSING)

    def _relations(self, seen: QRectF) -> None:
        analysis, cards = self.scene.analysis, self.scene.cards
        overruled = self.scene.outlook.overruled if self.scene.algorithm == "fusion" else []
        bridges = (
            *((overlap.one, overlap.other, Line.SHARED) for overlap in analysis.overlaps),
            *((donor.source, donor.target, Line.PASTED) for donor in analysis.donors),
            *((old, node, Line.OVERRULED) for old, node in overruled),
        )
        for number, (one, other, line) in enumerate(bridges):
            if seen.intersects(cards[one] | cards[other]):
                route = self.scene.places.routes.between(cards[one], cards[other], number)
                corners = [self.camera.map(corner) for corner in route]
                self._stroke(path := bridge(self._frame(one), corners, self._frame(other)), line)
                if line is not Line.SHARED:
                    self._head(path.currentPosition(), corners[-1], line)

    def _card(self, link: Link) -> None:
        colours, node, outlook = self._colours, link.node, self.scene.outlook
        picture, selected = self.scene.analysis.images[node], node == self.selected
        frame = draw_picture(self.painter, picture, self._frame(node))
        self.painter.setPen(QColor(colours.rule))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(frame)
        if link.dispute and not selected:
            self._ring(node, Line.DISPUTED.pen(self._scale))
        draw_outlines(self.painter, outlook.outlines(link), picture, frame)
        if copies := len(self.scene.analysis.copies[node]):
            self._badge(f"×{copies + 1}", frame, PLAIN_BADGE, right=False, low=False)
        if node in outlook.misdated:
            self._badge("Date!" if self._worded else "!", frame, ALARM_BADGE, right=True, low=False)
        if not self._worded:
            return
        font, card = theme.font(self._text_size, bold=selected), self.scene.cards[node]
        below = self._band(card, 110, 20).adjusted(0, -4, 0, 4)
        name = _shortened(short_name(picture), QFontMetricsF(font), below.width() - 3)
        draw_text(self.painter, below, name, font, colours.accent if selected else colours.ink)
        place = self._band(card, 0, 20)
        tint = "analyst" if link.decided else "disputed" if link.dispute else ""
        self._pill(link.label, place.center(), place.width(), tint)
        if link.decided:
            self._badge("Analyst", frame, ANALYST_BADGE, right=True, low=True)
        elif node in outlook.analysis.fallbacks:
            self._badge("Fallback", frame, WEAK_BADGE, right=True, low=True)
        elif link.confidence is not None and node not in outlook.plain:
            paint = WEAK_BADGE if link.weak else PLAIN_BADGE
            self._badge(chance(link.confidence), frame, paint, right=True, low=True)

    def _rivals(self, link: Link) -> None:
        """Point out the parents that other algorithms chose for the selected image."""
        for choice in link.dispute.choices if link.dispute else ():
            if choice.parent not in (link.parent, ROOT):
                self._ring(choice.parent, QPen(QColor(self._colours.disputed), 2.5))
                who = ", ".join(ALGORITHMS[key] for key in choice.algorithms)
                if self._worded:
                    middle = self._frame(choice.parent).center()
                    self._pill(f"Parent in {who}", middle, 300, "disputed")

    def _pill(self, text: str, centre: QPointF, room: float, tint: str) -> None:
        colours, font = self._colours, theme.font(max(self._text_size - 1, 10))
        metrics, tags = QFontMetricsF(font), text.split(", ")
        while len(tags) > 1 and metrics.horizontalAdvance(text) + 6 > room:
            tags.pop()
            text = ", ".join(tags) + "…"
        box = QRectF(0, 0, min(metrics.horizontalAdvance(text) + 12, room), metrics.height() + 3)
        box.moveCenter(centre)
        fill = getattr(colours, f"{tint}_wash", colours.hover)
        self._box(box, NO_PEN, fill, box.height() / 2)
        draw_text(self.painter, box, text, font, getattr(colours, tint, colours.muted))

    def _badge(
        self, text: str, frame: QRectF, paint: tuple[str, str], *, right: bool, low: bool
    ) -> None:
        font = theme.font(self._text_size - 1, bold=True)
        metrics = QFontMetricsF(font)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        if not self._worded and box.width() > frame.width():
            return
        box.moveLeft(frame.right() - box.width() if right else frame.left())
        box.moveTop(frame.bottom() - box.height() if low else frame.top())
        self._box(box, NO_PEN, paint[0], 2)
        draw_text(self.painter, box, text, font, paint[1])

    def _ring(self, node: int, pen: QPen) -> None:
        self._box(self._frame(node).adjusted(-2, -2, 2, 2), pen, None, 3)

    def _stroke(self, path: QPainterPath, line: Line) -> None:
        self.painter.strokePath(path, line.pen(self._scale))

    def _head(self, tip: QPointF, behind: QPointF, line: Line) -> None:
        self.painter.setPen(NO_PEN)
        self.painter.setBrush(line.pen().color())
        self.painter.drawPolygon(arrowhead(tip, behind, self._arrow))

    def _box(self, box: QRectF, pen: QPen, fill: str | None, radius: float) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(box, radius, radius)
