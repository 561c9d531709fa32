"""The middle of the window once there is a result: the views, and the switches between them."""

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from phylo_gui.actions import Actions
from phylo_gui.disputes import Disputes
from phylo_gui.forest.legend import legend
from phylo_gui.forest.view import ForestView
from phylo_gui.matrix.view import MatrixView
from phylo_gui.session import Session
from phylo_gui.widgets import STRETCH, column, frame, header, label, row, tool_button

ZOOM_STEP = 1.3


class Results(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.forest = ForestView(session, side_by_side=False)
        self.side_by_side = ForestView(session, side_by_side=True)
        self.matrix = MatrixView(session)
        self.disputes = Disputes(session, actions)
        self._views: list[ForestView | MatrixView] = [self.forest, self.side_by_side, self.matrix]
        self._actions, self._stack, self._legend = actions, QStackedWidget(), legend(session)
        for view in self._views:
            self._stack.addWidget(view)

        zooms = map(tool_button, (actions.zoom_out, actions.zoom_in, actions.fit))
        self._hint = label("Zoom in for names and changes ", "muted", size=12)
        self._hint.setMinimumWidth(1)
        key = row(
            self._legend,
            self.matrix.readout,
            STRETCH,
            self._hint,
            *zooms,
            margins=(12, 2),
            spacing=2,
        )
        key.setStretchFactor(self.matrix.readout, 100)
        top = header(_segments(actions.views), STRETCH, _segments(actions.algorithms))
        layout = column(top, self._stack, frame("footer", key), self.disputes)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)

        actions.views.triggered.connect(self._switch)
        actions.zoom_in.triggered.connect(lambda: self.view.zoom(ZOOM_STEP))
        actions.zoom_out.triggered.connect(lambda: self.view.zoom(1 / ZOOM_STEP))
        actions.fit.triggered.connect(lambda: self.view.fit())
        actions.next_dispute.triggered.connect(self._magnify)
        actions.previous_dispute.triggered.connect(self._magnify)
        self.disputes.list.clicked.connect(self._magnify)
        self.forest.zoomed.connect(self._show_hint)
        self.side_by_side.zoomed.connect(self._show_hint)
        self._switch()

    @property
    def view(self) -> ForestView | MatrixView:
        return self._views[self._stack.currentIndex()]

    def focus_canvas(self) -> None:
        if isinstance(view := self.view, ForestView) and view.canvases:
            view.canvases[view.session.algorithm].setFocus()

    def _switch(self) -> None:
        self._stack.setCurrentIndex(self._actions.views.checkedAction().data())
        self._legend.setVisible(self.view is not self.matrix)
        self.matrix.readout.setVisible(self.view is self.matrix)
        self._show_hint()
        self.focus_canvas()

    def _show_hint(self) -> None:
        self._hint.setVisible(isinstance(view := self.view, ForestView) and not view.legible)

    def _magnify(self) -> None:
        if isinstance(view := self.view, ForestView):
            view.magnify_selection()


def _segments(group: QActionGroup) -> QFrame:
    """Buttons that come and go with their actions, since methods differ in their algorithms."""

    def add(action: QAction) -> None:
        layout.addWidget(button := tool_button(action))
        action.visibleChanged.connect(lambda: button.setVisible(action.isVisible()))
        button.setVisible(action.isVisible())

    made = frame("segments", layout := row(margins=(2, 2), spacing=0))
    made.setFixedHeight(31)
    for action in group.actions():
        add(action)
    return made
