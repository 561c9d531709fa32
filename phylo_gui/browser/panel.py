"""The browser: the images on one tab, and the skipped files with their reasons on another."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QTabWidget

from phylo_core.images.files import Skipped
from phylo_gui.browser.listing import Listing
from phylo_gui.browser.rows import Entry, Row, rows
from phylo_gui.session import Session


class Browser(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(usesScrollButtons=False)
        self.setMinimumWidth(200)
        self.session = session
        self.images, self.skipped = Listing("Images"), Listing("Skipped", with_reasons=True)
        self.addTab(self.images, "")
        self.addTab(self.skipped, "")
        self.setTabToolTip(1, "The files that could not be read, and why")
        self.images.selectionModel().selectionChanged.connect(self._pick)
        session.changed.connect(self._fill)
        session.algorithm_changed.connect(self._fill)
        session.file_read.connect(self.images.content.update)
        session.selection_changed.connect(self._follow)

    def _fill(self) -> None:
        self.images.content.fill(rows(self.session))
        files = self.session.files.values()
        skipped: list[Row] = [Entry(file) for file in files if isinstance(file, Skipped)]
        self.skipped.content.fill(skipped)
        self.setTabText(0, f"Images ({len(files) - len(skipped):,})")
        self.setTabText(1, f"Skipped ({len(skipped):,})")
        self.setTabVisible(1, bool(skipped))
        self.setCurrentIndex(1 if skipped and len(skipped) == len(files) else 0)
        self._follow()

    def _node(self, index: QModelIndex) -> int | None:
        row = self.images.content.rows[index.row()] if index.isValid() else None
        return row.node if isinstance(row, Entry) else None

    def _pick(self) -> None:
        for index in self.images.selectedIndexes():
            self.session.select(self._node(index))

    def _follow(self) -> None:
        node, content = self.session.selected, self.images.content
        if node is None:
            self.images.selectionModel().clear()
        elif node not in map(self._node, self.images.selectedIndexes()):
            indexes = map(content.index, range(content.rowCount()))
            self.images.setCurrentIndex(next(i for i in indexes if self._node(i) == node))
