"""The inspector: the selected image beside its parent, above the facts about it."""

from PySide6.QtWidgets import QWidget

from phylo_core import ROOT
from phylo_core.settings import ALGORITHMS
from phylo_gui.inspector.facts import about, overview
from phylo_gui.inspector.pair import Pair
from phylo_gui.links import links
from phylo_gui.page import Page
from phylo_gui.session import Session
from phylo_gui.widgets import STRETCH, column, header, label


class Inspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=270)
        self.session, self.pair, self.page = session, Pair(), Page()
        self._title, self._source = label(bold=True), label("", "muted", size=12)
        layout = column(header(self._title, STRETCH, self._source), self.pair, self.page)
        layout.setStretchFactor(self.page, 1)
        self.setLayout(layout)
        self.page.node_clicked.connect(session.select)
        self.pair.parent_clicked.connect(self._select_parent)
        for signal in (session.changed, session.algorithm_changed, session.selection_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        analysis, node = self.session.analysis, self.session.selected
        algorithm = self.session.algorithm
        self.pair.setVisible(node is not None)
        self._title.setText("Summary" if node is None else "Selected image")
        self._source.setText("" if node is None else f"according to {ALGORITHMS[algorithm]}")
        if analysis and node is not None:
            link = links(analysis, algorithm)[node]
            pictures = [analysis.images[each] for each in (link.parent, node) if each != ROOT]
            self.pair.present(pictures, link.changes)
            self.page.write(about(analysis, algorithm, link))
        else:
            self.page.write(overview(analysis, algorithm) if analysis else [])

    def _select_parent(self) -> None:
        if (analysis := self.session.analysis) and (node := self.session.selected) is not None:
            self.session.select(int(analysis.forests[self.session.algorithm][node]))
