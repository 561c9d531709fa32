"""Hundreds of cards at once: hairlines and specks, laid out once and drawn in a few calls."""

from collections import defaultdict
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from phylo_core import ROOT
from phylo_gui.forest.lines import Line, descent
from phylo_gui.forest.scene import Scene
from phylo_gui.state.shelves import CARD
from phylo_gui.widgets import theme
from phylo_gui.widgets.pixmaps import BLUR, SPECK_SIDES, fitted

BARE_CARD = (7, 6, -7, -6)
"""What a picture leaves of its card when there is no text."""


class Crowd:
    def __init__(self, scene: Scene) -> None:
        self.cards, self._scene, images = scene.cards, scene, scene.analysis.images
        self._frames = frames = {
            node: fitted(images[node], card.adjusted(*BARE_CARD))
            for node, card in scene.cards.items()
        }
        self._ghosts = [card.adjusted(*BARE_CARD) for card, _ in scene.places.ghosts]
        self._mosaics: dict[tuple[str, bool, int], QImage] = {}
        self._paths = defaultdict[Line, QPainterPath](QPainterPath)
        for link in scene.links:
            if link.parent != ROOT:
                self._paths[Line.of(link)].addPath(descent(frames[link.parent], frames[link.node]))
            if link.dispute:
                self._paths[Line.DISPUTED].addRect(scene.cards[link.node])
        for ghost, (_, roots) in zip(self._ghosts, scene.places.ghosts, strict=True):
            self._paths[Line.MISSING].addRect(ghost)
            for root in roots:
                self._paths[Line.MISSING].addPath(descent(ghost, frames[root]))

    def paint(self, painter: QPainter, camera: QTransform, nodes: list[int]) -> None:
        painter.save()
        painter.setTransform(camera, True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        side = CARD.width() * camera.m11() * painter.device().devicePixelRatioF()
        if side < SPECK_SIDES[0]:
            painter.drawImage(self._scene.bounds, self._mosaic(1 << int(side).bit_length()))
        else:
            self._specks(painter, nodes, side)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for line, path in self._paths.items():
            painter.strokePath(path, _hairline(line.pen()))
        painter.restore()

    def _specks(self, painter: QPainter, nodes: Iterable[int], side: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours().panel))
        painter.drawRects(self._scene.places.panels)
        specks = self._scene.outlook.specks.at(side)
        for node in nodes:
            painter.drawImage(self._frames[node], specks[node])

    def _mosaic(self, side: int) -> QImage:
        """All the specks as one image, for when thousands are in sight."""
        if (key := (theme.colours().panel, BLUR.on, side)) not in self._mosaics:
            scale = side / CARD.width()
            size = (self._scene.bounds.size() * scale).toSize()
            image = self._mosaics[key] = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as painter:
                painter.scale(scale, scale)
                self._specks(painter, self._frames, side)
        return self._mosaics[key]


def _hairline(pen: QPen) -> QPen:
    pen.setWidth(0)
    return pen
