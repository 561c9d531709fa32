"""Hundreds of cards at once: hairlines and specks, laid out once and drawn in a few calls."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from phylo_core import ROOT
from phylo_gui import theme
from phylo_gui.forest.lines import Line, descent
from phylo_gui.forest.scene import CARD, Scene
from phylo_gui.pixmaps import fitted

BARE_CARD = (7, 6, -7, -6)
"""What a picture leaves of its card when there is no text."""


class Crowd:
    def __init__(self, scene: Scene) -> None:
        self.cards, self._scene, images = scene.cards, scene, scene.analysis.images
        self._frames = frames = {
            node: fitted(images[node], card.adjusted(*BARE_CARD))
            for node, card in scene.cards.items()
        }
        self._ghosts = [card.adjusted(*BARE_CARD) for card, _ in scene.ghosts]
        self._paths = defaultdict[Line, QPainterPath](QPainterPath)
        for link in scene.links:
            if link.parent != ROOT:
                self._paths[Line.of(link)].addPath(descent(frames[link.parent], frames[link.node]))
            if link.dispute:
                self._paths[Line.DISPUTED].addRect(scene.cards[link.node])
        for ghost, (_, roots) in zip(self._ghosts, scene.ghosts, strict=True):
            self._paths[Line.MISSING].addRect(ghost)
            for root in roots:
                self._paths[Line.MISSING].addPath(descent(ghost, frames[root]))

    def paint(self, painter: QPainter, camera: QTransform, nodes: list[int]) -> None:
        painter.save()
        painter.setTransform(camera, True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours().panel))
        painter.drawRects(self._scene.panels)
        side = CARD.width() * camera.m11() * painter.device().devicePixelRatioF()
        specks = self._scene.outlook.specks.at(side)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for node in nodes:
            painter.drawImage(self._frames[node], specks[node])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for line, path in self._paths.items():
            painter.strokePath(path, _hairline(line.pen()))
        painter.restore()


def _hairline(pen: QPen) -> QPen:
    pen.setWidth(0)
    return pen
