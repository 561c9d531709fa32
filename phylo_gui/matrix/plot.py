"""The pyqtgraph heat map. Importing this module is slow, so it waits until it is shown."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsRectItem

from phylo_core import ROOT
from phylo_core.report.phrases import cost_text, short_name
from phylo_gui.matrix.heat import MOST_CELLS, Heat
from phylo_gui.widgets import theme

NAME_WIDTH = 120
TICK_SPACING = {"left": 15, "top": 20}


class Plot(QObject):
    """Rows are parents and columns children. Its signals carry (parent, child), or None."""

    hovered = Signal(object)
    clicked = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.heat: Heat | None = None
        self.widget = pg.PlotWidget(enableMenu=False)
        self.widget.setAcceptDrops(False)  # so that they reach the window
        self._plot = plot = self.widget.getPlotItem()
        plot.hideButtons()
        plot.showAxes((True, True, False, False), showValues=(True, True, False, False))
        plot.setContentsMargins(10, 8, 10, 12)
        plot.vb.invertY()
        self._hatch = QGraphicsRectItem()
        self._diagonal, self._blocks, self._cross = (QGraphicsPathItem() for _ in range(3))
        self._image = pg.ImageItem(axisOrder="row-major")
        self._edges = pg.ScatterPlotItem(brush="w", pen="k", antialias=True)
        layers = (self._hatch, self._diagonal, self._image, self._blocks, self._edges, self._cross)
        for item in layers:
            plot.addItem(item)
        shades = pg.colormap.get("viridis", skipCache=True)
        shades.reverse()
        self._bar = pg.ColorBarItem((0, 1), width=12, colorMap=shades, interactive=False)
        self._bar.setImageItem(self._image, insert_in=plot)
        self._bar.getAxis("left").hide()
        plot.vb.sigRangeChanged.connect(self._follow_range)
        plot.vb.sigResized.connect(self._label_axes)
        self.widget.scene().sigMouseMoved.connect(self._moved)
        self.widget.scene().sigMouseClicked.connect(self._clicked)

    def show(self, heat: Heat) -> None:
        """A part that was zoomed in on stays in sight."""
        whole = self._plot.vb.viewRect().width() >= self._hatch.rect().width() - 0.5
        self.heat, size = heat, len(heat.order)
        self._hatch.setRect(0, 0, size, size)
        self._diagonal.setPath(_squares([1] * size * (size <= MOST_CELLS)))
        self._blocks.setPath(_squares([b for b in heat.blocks if b > 1 or size <= MOST_CELLS]))
        place, forest = np.argsort(heat.order), heat.analysis.forests[heat.algorithm]
        linked = forest != ROOT
        self._edges.setData(place[linked] + 0.5, place[forest[linked]] + 0.5)
        ticks = zip(np.linspace(0, 1, 5), heat.quantiles[::25], strict=False)
        self._bar.axis.setTicks([[(rank, cost_text(cost)) for rank, cost in ticks]])
        self._plot.vb.setLimits(xMin=0, xMax=size, yMin=0, yMax=size, minXRange=1, minYRange=1)
        self.restyle()
        if whole:
            self.fit()
        else:
            self._follow_range()

    def restyle(self) -> None:
        colours, font = theme.colours(), theme.font(11)
        self.widget.setBackground(colours.canvas)
        hatching = QColor(colours.edge)
        hatching.setAlphaF(0.55)
        self._hatch.setBrush(QBrush(hatching, Qt.BrushStyle.BDiagPattern))
        self._hatch.setPen(pg.mkPen(colours.rule))
        self._diagonal.setBrush(QColor(colours.panel))
        self._diagonal.setPen(QPen(Qt.PenStyle.NoPen))
        self._blocks.setPen(pg.mkPen(colours.ink, width=1))
        self._cross.setPen(pg.mkPen(colours.accent, width=3))
        axes = self._plot.getAxis("left"), self._plot.getAxis("top"), self._bar.axis
        for axis, title in zip(axes, ("Parent", "Child", "Cost: lower is likelier"), strict=True):
            axis.setStyle(
                tickFont=font, tickLength=0, tickTextOffset=6, hideOverlappingLabels=False
            )
            axis.setPen(None)
            axis.setTextPen(colours.muted)
            axis.setLabel(title, color=colours.muted)
        axes[0].setWidth(NAME_WIDTH + 50)
        axes[2].setWidth(64)

    def mark(self, node: int | None) -> None:
        """Outline a node's column, which holds all its possible parents."""
        path = QPainterPath()
        if self.heat and node is not None:
            path.addRect(self.heat.order.index(node), 0, 1, len(self.heat.order))
        self._cross.setPath(path)

    def fit(self) -> None:
        self._plot.vb.setRange(self._hatch.rect(), padding=0)
        self._follow_range()

    def zoom(self, factor: float) -> None:
        self._plot.vb.scaleBy((1 / factor, 1 / factor))

    def cell(self, parent: int, child: int) -> QPointF:
        """The middle of a pair's cell, in the widget."""
        assert self.heat
        place = QPointF(self.heat.order.index(child) + 0.5, self.heat.order.index(parent) + 0.5)
        return QPointF(self.widget.mapFromScene(self._plot.vb.mapViewToScene(place)))

    def _follow_range(self) -> None:
        """Only the part in sight becomes an image, since the whole can have billions of cells."""
        if not self.heat:
            return
        size = len(self.heat.order)
        columns, rows = (
            range(max(math.floor(low), 0), min(math.ceil(high), size))
            for low, high in self._plot.vb.viewRange()
        )
        ranks, step = self.heat.patch(rows, columns)
        self._image.setImage(ranks, levels=(0, 1))
        self._image.setRect(columns.start, rows.start, ranks.shape[1] * step, len(ranks) * step)
        self._label_axes()

    def _label_axes(self) -> None:
        """Label as many of the visible rows and columns as there is room for."""
        if not self.heat:
            return
        box, metrics = self._plot.vb, QFontMetrics(theme.font(11))
        images, order, cells = self.heat.analysis.images, self.heat.order, []
        for side, (low, high), pixels in zip(
            ("top", "left"), box.viewRange(), (box.width(), box.height()), strict=True
        ):
            cells.append(max(pixels, 1) / (high - low))
            spacing = TICK_SPACING[side] + (
                8 * max(len(f"{high:.0f}") - 2, 0) if side == "top" else 0
            )
            ticks = []
            first, last = max(round(low), 0), min(round(high), len(order))
            for place in range(first, last, math.ceil(spacing / cells[-1])):
                name = short_name(images[order[place]]) if side == "left" else ""
                name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
                ticks.append((place + 0.5, f"{name}  {place + 1}".strip()))
            self._plot.getAxis(side).setTicks([ticks])
        self._edges.setSize(min(max(round(min(cells) * 0.4), 2), 9))

    def _pair_at(self, position: QPointF) -> tuple[int, int] | None:
        if not self.heat or not self._plot.vb.sceneBoundingRect().contains(position):
            return None
        point, order = self._plot.vb.mapSceneToView(position), self.heat.order
        row, place = (min(int(value), len(order) - 1) for value in (point.y(), point.x()))
        return order[row], order[place]

    def _moved(self, position: QPointF) -> None:
        self.hovered.emit(self._pair_at(position))

    def _clicked(self, click: Any) -> None:
        self.clicked.emit(self._pair_at(click.scenePos()))


def _squares(sides: list[int]) -> QPainterPath:
    path, start = QPainterPath(), 0
    for side in sides:
        path.addRect(QRectF(start, start, side, side))
        start += side
    return path
