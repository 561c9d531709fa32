"""The list of images on which the algorithms disagree."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from phylo_core.report.phrases import counted
from phylo_gui.actions import Actions
from phylo_gui.state.session import Session
from phylo_gui.widgets.parts import STRETCH, column, label, row, tool_button, tooltip

ROWS_SHOWN = 3


class Disputes(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("footer")
        self.session = session
        self.title, self._position = label("", "disputed", bold=True), label("", "muted", size=12)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setObjectName("plain")
        self.list.setAccessibleName("Disagreements")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        steps = map(tool_button, (actions.previous_dispute, actions.next_dispute))
        heading = row(self.title, STRETCH, self._position, *steps, margins=(12, 2), spacing=2)
        self.setLayout(column(heading, self.list))
        self._nodes: list[int] = []
        self.list.itemSelectionChanged.connect(self._pick)
        session.changed.connect(self._fill)
        session.selection_changed.connect(self._follow)

    def _fill(self) -> None:
        outlook, self._nodes = self.session.outlook, []
        self.list.clear()
        self.setVisible(bool(outlook and outlook.disputes))
        if not outlook:
            return
        shown = outlook.names
        for dispute in outlook.disputes:
            name, sentences = shown[dispute.child], dispute.explain(shown)
            item = QListWidgetItem(f"{name}:  {' '.join(sentences)}", self.list)
            item.setToolTip(tooltip(name, *sentences))
            self._nodes.append(dispute.child)
        self.title.setText(f"The algorithms disagree on {counted(len(self._nodes), 'image')}")
        self.list.setFixedHeight(
            self.list.sizeHintForRow(0) * min(len(self._nodes), ROWS_SHOWN) + 4
        )
        self._follow()

    def _pick(self) -> None:
        """Not the current row, which a list sets by itself when it gains the focus."""
        for index in self.list.selectedIndexes() if self._nodes else ():
            self.session.select(self._nodes[index.row()])

    def _follow(self) -> None:
        node = self.session.selected
        position = self._nodes.index(node) if node in self._nodes else -1
        self.list.setCurrentRow(position)
        self._position.setText(f"{position + 1} of {len(self._nodes)} " if position >= 0 else "")
