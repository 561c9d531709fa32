"""One forest, or every algorithm's side by side, with their cameras linked."""

from PySide6.QtCore import QPoint, QPointF, QSize, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from phylo_core import ROOT
from phylo_core.report.phrases import counted
from phylo_core.settings import ALGORITHMS
from phylo_gui.forest.canvas import Canvas
from phylo_gui.forest.drawing import TEXT_FROM_SCALE
from phylo_gui.forest.scene import Scene, scale_to_fit
from phylo_gui.state.session import Session
from phylo_gui.widgets.parts import STRETCH, column, frame, label, row

LARGEST_FIT, LARGEST_SCALE = 1.4, 4.0
TURN_MS, TURNS_FROM_NODES = 20, 300
LEGIBLE_SCALE = TEXT_FROM_SCALE + 0.04


class ForestView(QWidget):
    zoomed = Signal()
    menu_asked = Signal(QPoint)

    def __init__(self, session: Session, *, side_by_side: bool) -> None:
        super().__init__()
        self.session, self._side_by_side = session, side_by_side
        self.canvases: dict[str, Canvas] = {}
        self._titles: dict[str, QLabel] = {}
        self._fitted, self._whole, self._stale = True, 1.0, False
        self._turns = QTimer(self, interval=TURN_MS, singleShot=True)
        self._turns.timeout.connect(self._next_turn)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        self.setLayout(column(frame("panes", self._grid)))
        session.changed.connect(self._renew)
        session.algorithm_changed.connect(self._follow_algorithm)
        session.selection_changed.connect(self._reveal)

    @property
    def scale(self) -> float:
        return next((canvas.scale for canvas in self.canvases.values()), 1.0)

    @property
    def legible(self) -> bool:
        return self.scale >= TEXT_FROM_SCALE

    def fit(self) -> None:
        canvases = self.canvases.values()
        self._fitted, self._whole = True, LARGEST_FIT
        for canvas in canvases:
            # One shape for all panes, so that equal forests look alike.
            canvas.scene.arrange(room := next(iter(canvases)).room)
            self._whole = min(self._whole, scale_to_fit(canvas.scene.bounds, room))
        for canvas in canvases:
            canvas.look(canvas.scene.bounds.center(), self._whole)
        self.zoomed.emit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom about a point, given from the canvas's middle, or else on the selection."""
        self._fitted, node = False, self.session.selected
        scale = min(max(self.scale * factor, self._whole / 2), LARGEST_SCALE)
        for canvas in self.canvases.values():
            if about is not None:
                canvas.look(canvas.centre + about / canvas.scale - about / scale, scale)
            elif node is not None:
                canvas.look_at(node, scale)
            else:
                canvas.look(canvas.centre, scale)
        self.zoomed.emit()

    def pan(self, step: QPointF) -> None:
        self._fitted = False
        for canvas in self.canvases.values():
            canvas.look(canvas.centre - step / canvas.scale, canvas.scale)

    def magnify_selection(self) -> None:
        """Come close enough to read the selected image's name."""
        if not self.legible:
            self.zoom(LEGIBLE_SCALE / self.scale)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._rebuild()

    def _renew(self) -> None:
        """A hidden view waits until it is shown. A camera that was moved stays on its images."""
        outlook, old = self.session.outlook, next(iter(self.canvases.values()), None)
        if old and old.scene.outlook is outlook:
            return
        moved = not self._fitted
        self._clear()
        if self.isVisible():
            self._rebuild()
            if old and outlook and moved:
                landmark, offset = old.landmark()
                if (node := outlook.follow(old.scene.outlook, landmark)) is not None:
                    self._fitted = False
                    for canvas in self.canvases.values():
                        canvas.look(canvas.scene.cards[node].center() + offset, old.scale)
                    self.zoomed.emit()
                    if outlook.analysis.overrides != old.scene.analysis.overrides:
                        self._reveal()

    def _next_turn(self) -> None:
        """Large forests are laid out one at a time, so that the window answers in between."""
        if canvas := next((each for each in self.canvases.values() if each.waiting), None):
            canvas.waiting = False
            canvas.repaint()
            self._turns.start()

    def _clear(self) -> None:
        while (item := self._grid.takeAt(0)) and (pane := item.widget()):
            pane.hide()
            pane.deleteLater()
        self.canvases, self._titles, self._stale = {}, {}, True

    def _rebuild(self) -> None:
        if not (outlook := self.session.outlook) or not outlook.names:
            return
        self._stale = False
        keys = list(outlook.links) if self._side_by_side else [self.session.algorithm]
        for position, key in enumerate(keys):
            canvas = self.canvases[key] = Canvas(self.session, Scene(outlook, key))
            canvas.resize(
                QSize(self.width() // 3, self.height() // 2) if self._side_by_side else self.size()
            )
            canvas.waiting = len(outlook.names) >= TURNS_FROM_NODES
            canvas.pan_asked.connect(self.pan)
            canvas.zoom_asked.connect(self.zoom)
            canvas.menu_asked.connect(self.menu_asked)
            canvas.resized.connect(self._keep_fitted)
            pane = self._titled(canvas) if self._side_by_side else canvas
            # Two rows of panes that each fill the width: 2 and 2, or 3 and 2.
            upper = (len(keys) + 1) // 2
            line, place = divmod(position, upper)
            span = 6 // (len(keys) - upper if line else upper)
            self._grid.addWidget(pane, line, place * span, 1, span)
        for place in range(6):
            self._grid.setColumnStretch(place, 1)
        self._mark_current()
        self.fit()
        self._turns.start()

    def _titled(self, canvas: Canvas) -> QWidget:
        key, forests = canvas.scene.algorithm, canvas.scene.analysis.forests
        facts = counted(int((forests[key] == ROOT).sum()), "tree")
        if differing := int((forests[key] != forests["fusion"]).sum()):
            facts += f", {differing:,} differing from Fusion"
        self._titles[key] = label(ALGORITHMS[key], "title", bold=True)
        caption = row(self._titles[key], label(facts, "muted", size=12), STRETCH, margins=(12, 5))
        layout = column(caption, canvas)
        layout.setStretchFactor(canvas, 1)
        pane = frame("backdrop", layout)
        pane.setMinimumWidth(100)
        return pane

    def _follow_algorithm(self) -> None:
        if self._side_by_side:
            self._mark_current()
        elif self.canvases and (outlook := self.session.outlook):
            (canvas,), key = self.canvases.values(), self.session.algorithm
            canvas.scene, self.canvases = Scene(outlook, key), {key: canvas}
            canvas.scene.arrange(canvas.room)
            self._keep_fitted()
            self._reveal()

    def _mark_current(self) -> None:
        for key, title in self._titles.items():
            title.setStyleSheet("color: palette(link)" if key == self.session.algorithm else "")

    def _keep_fitted(self) -> None:
        if self._fitted:
            self.fit()

    def _reveal(self) -> None:
        node, canvases = self.session.selected, self.canvases.values()
        if node is not None and not all(canvas.shows(node) for canvas in canvases):
            for canvas in canvases:
                canvas.look_at(node, canvas.scale)
        for canvas in canvases:
            canvas.update()
