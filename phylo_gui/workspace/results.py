"""The middle of the window once there is a result: the views, and the switches between them."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from phylo_core.settings import ALGORITHMS
from phylo_gui.actions import Actions
from phylo_gui.compare.view import CompareView
from phylo_gui.forest.disputes import Disputes
from phylo_gui.forest.legend import Legend
from phylo_gui.forest.view import ForestView
from phylo_gui.matrix.view import MatrixView
from phylo_gui.state.session import Session
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.parts import (
    STRETCH,
    column,
    frame,
    header,
    label,
    menu_button,
    row,
    segments,
    tool_button,
)
from phylo_gui.workspace.notices import Banner

ZOOM_STEP = 1.3
WIDE_FROM, LEAST_WIDTH = 680, 440

View = ForestView | MatrixView | CompareView


class Results(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(minimumWidth=LEAST_WIDTH)
        self.forest = ForestView(session, side_by_side=False)
        self.side_by_side = ForestView(session, side_by_side=True)
        self.matrix, self.compare = MatrixView(session), CompareView(session)
        self.disputes, self.banner = Disputes(session, actions), Banner(session, actions)
        self.legend = Legend(session)
        self._views: list[View] = [self.forest, self.side_by_side, self.matrix, self.compare]
        self._session, self._actions, self._stack = session, actions, QStackedWidget()
        self._algorithms = segments(actions.algorithms)
        self._algorithm = menu_button("", actions.algorithms.actions())
        self._hint = label("", "muted", size=12)
        self._hint.setFixedWidth(112)  # or the legend would wrap, and the forest fit, anew
        self._below = frame("", column(self.disputes))
        self._arrange()
        self._connect()
        self._switch()

    @property
    def view(self) -> View:
        return self._views[self._stack.currentIndex()]

    def focus_canvas(self) -> None:
        if isinstance(view := self.view, ForestView) and view.canvases:
            view.canvases[view.session.algorithm].setFocus()
        elif view is self.compare:
            self.compare.viewer.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_switches()

    def _arrange(self) -> None:
        actions, keys = self._actions, (self.legend, self.matrix.readout, self.compare.footer)
        for view in self._views:
            self._stack.addWidget(view)
        zooms = map(tool_button, (actions.zoom_out, actions.zoom_in, actions.fit, actions.alone))
        footer = row(*keys, self._hint, *zooms, margins=(12, 3), spacing=2)
        for key in keys:
            footer.setStretchFactor(key, 1)
        top = header(segments(actions.views), STRETCH, self._algorithms, self._algorithm)
        layout = column(top, self.banner, self._stack, frame("footer", footer), self._below)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        actions = self._actions
        actions.views.triggered.connect(self._switch)
        actions.zoom_in.triggered.connect(lambda: self.view.zoom(ZOOM_STEP))
        actions.zoom_out.triggered.connect(lambda: self.view.zoom(1 / ZOOM_STEP))
        actions.fit.triggered.connect(lambda: self.view.fit())
        actions.next_dispute.triggered.connect(self._magnify)
        actions.previous_dispute.triggered.connect(self._magnify)
        self.disputes.list.clicked.connect(self._magnify)
        self._session.comparison_asked.connect(actions.views.actions()[-1].trigger)
        self._session.algorithm_changed.connect(self._show_switches)
        self._session.changed.connect(self._restart)
        for view in (self.forest, self.side_by_side):
            view.zoomed.connect(self._show_hint)
            view.menu_asked.connect(self._show_menu)

    def _restart(self) -> None:
        """A new result opens on its forest."""
        if not self._session.outlook:
            self._actions.views.actions()[0].setChecked(True)
            self._switch()
        self._show_switches()

    def _switch(self) -> None:
        self._stack.setCurrentIndex(self._actions.views.checkedAction().data())
        self.legend.setVisible(isinstance(self.view, ForestView))
        self.matrix.readout.setVisible(self.view is self.matrix)
        self.compare.footer.setVisible(self.view is self.compare)
        self._below.setVisible(self.view is not self.compare)
        self._show_hint()
        self.focus_canvas()

    def _show_switches(self) -> None:
        self._algorithms.setVisible(self.width() >= WIDE_FROM)
        self._algorithm.setVisible(self.width() < WIDE_FROM)
        self._algorithm.setText(ALGORITHMS[self._session.algorithm])

    def _show_hint(self) -> None:
        far = isinstance(view := self.view, ForestView) and not view.legible
        self._hint.setText("Zoom in for names " if far else "")
        self._hint.setVisible(isinstance(view, ForestView) and self.width() >= WIDE_FROM)

    def _show_menu(self, position: QPoint) -> None:
        dialogs.show_menu(self, position, *self._actions.on_image)

    def _magnify(self) -> None:
        if isinstance(view := self.view, ForestView):
            view.magnify_selection()
