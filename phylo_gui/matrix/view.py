"""The heat map's place in the window: it is built only while it can be seen."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from phylo_core import Analysis
from phylo_core.report.phrases import chance, cost_text, short_name
from phylo_gui.matrix.heat import Heat
from phylo_gui.state.session import Session
from phylo_gui.widgets.parts import column, paragraph

if TYPE_CHECKING:
    from phylo_gui.matrix.plot import Plot

KEY = "Click a pair to compare it. Dots are edges, squares trees, and hatched pairs ruled out."


class MatrixView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.plot: Plot | None = None
        self.readout = paragraph(KEY, "muted", size=12)
        self._layout = column()
        self.setLayout(self._layout)
        self._runner = session.new_runner()
        self._runner.finished.connect(self._draw)
        self._runner.failed.connect(partial(session.refused.emit, "The matrix cannot be drawn"))
        session.changed.connect(self._refresh)
        session.algorithm_changed.connect(self._refresh)
        session.selection_changed.connect(self._mark)

    def fit(self) -> None:
        if self.plot:
            self.plot.fit()

    def zoom(self, factor: float) -> None:
        if self.plot:
            self.plot.zoom(factor)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.plot:
            self.plot.restyle()

    def _refresh(self) -> None:
        analysis, algorithm = self.session.analysis, self.session.algorithm
        self._runner.cancel()
        if self.plot and (heat := self.plot.heat):
            if heat.analysis is not analysis:
                self.plot.heat = None
                self.plot.widget.setVisible(bool(analysis))  # a growing matrix must not blink
            elif heat.algorithm == algorithm:
                return
        if analysis and analysis.images and self.isVisible():
            self._runner.start(lambda _: _prepare(analysis, algorithm))

    def _draw(self, heat: Heat) -> None:
        if not self.plot:
            from phylo_gui.matrix.plot import Plot

            self.plot = Plot(self)
            self.plot.hovered.connect(self._read_out)
            self.plot.clicked.connect(self._select)
            self._layout.addWidget(self.plot.widget)
        self.plot.show(heat)
        self.plot.widget.show()
        self._mark()

    def _mark(self) -> None:
        if self.plot:
            self.plot.mark(self.session.selected)

    def _select(self, pair: tuple[int, int] | None) -> None:
        self.session.select(pair[1] if pair else None)
        if pair and pair[0] != pair[1]:
            self.session.compare(pair)

    def _read_out(self, pair: tuple[int, int] | None) -> None:
        analysis = self.session.analysis
        self.readout.setText(_describe(analysis, *pair) if analysis and pair else KEY)


def _prepare(analysis: Analysis, algorithm: str) -> Heat:
    import_module("phylo_gui.matrix.plot")  # slow, and so better done on the worker
    return Heat.of(analysis, algorithm)


def _describe(analysis: Analysis, parent: int, child: int) -> str:
    if parent == child:
        return short_name(analysis.images[child])
    pair = f"{short_name(analysis.images[parent])} → {short_name(analysis.images[child])}"
    if not np.isfinite(cost := analysis.costs[parent, child]):
        return f"{pair}: ruled out without a full comparison"
    if analysis.probabilities is None:
        return f"{pair}: cost {cost_text(cost)}"
    probability = chance(analysis.probabilities[parent, child])
    return f"{pair}: cost {cost_text(cost)}, probability {probability}"
