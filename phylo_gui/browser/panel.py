"""The browser: the images on one tab, and the skipped files with their reasons on another."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QTabWidget

from phylo_core.images.files import Skipped
from phylo_gui.actions import Actions
from phylo_gui.browser.rows import ORDERS, file_entry, grouped, skipped_entry, waiting
from phylo_gui.state.session import Session
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.forms import line
from phylo_gui.widgets.listing import Listing, Row
from phylo_gui.widgets.parts import column, frame, menu_button, row


class Browser(QTabWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(usesScrollButtons=False)
        self.setMinimumWidth(200)
        self.session, self._actions = session, actions
        self.images, self.skipped = Listing("Images"), Listing("Skipped", None)
        self.filter = line(hint="Filter")
        self.filter.setToolTip("Show only the files with these words in their name, size or format")
        self.filter.setAcceptDrops(False)  # so that they reach the window
        self.orders = QActionGroup(self)
        for name in ORDERS:
            QAction(name, self.orders, checkable=True)
        self.orders.actions()[0].setChecked(True)
        self._sort = menu_button("Sort", self.orders.actions())
        self._sort.setToolTip("The order within each family")
        tools = row(self.filter, self._sort, margins=(10, 6), spacing=4)
        self.addTab(frame("", column(tools, self.images)), "")
        self.addTab(self.skipped, "")
        self.setTabToolTip(1, "The files that could not be read, and why")
        self.images.chosen.connect(session.select)
        self.images.menu_asked.connect(self._show_menu)
        self.filter.textChanged.connect(self._fill_images)
        self.orders.triggered.connect(self._fill_images)
        session.changed.connect(self._fill)
        session.file_read.connect(lambda file: self.images.replace(file_entry(file)))
        session.selection_changed.connect(lambda: self.images.mark(session.selected))

    def _fill(self) -> None:
        files = self.session.files.values()
        skipped: list[Row] = [skipped_entry(file) for file in files if isinstance(file, Skipped)]
        self.skipped.content.fill(skipped)
        self.setTabVisible(1, bool(skipped))  # first, or Qt may forget to measure the new texts
        self.setTabText(0, f"Images ({len(files) - len(skipped):,})")
        self.setTabText(1, f"Skipped ({len(skipped):,})")
        if not self.session.provisional:
            self.setCurrentIndex(1 if skipped and len(skipped) == len(files) else 0)
        self._sort.setEnabled(bool(self.session.outlook))
        if not files:
            self.filter.clear()
            self.images.scrollToTop()
        self._fill_images()

    def _fill_images(self) -> None:
        session, words = self.session, self.filter.text()
        self.images.blank = "No file matches the filter." if words else ""
        outlook, files = session.outlook, session.files.values()
        rows = list(grouped(outlook, self.orders.checkedAction().text(), words)) if outlook else []
        if not outlook or outlook.provisional:
            rows += waiting(outlook, files, words)
        self.images.content.fill(rows)
        self.images.mark(session.selected)

    def _show_menu(self, position: QPoint) -> None:
        dialogs.show_menu(self, position, *self._actions.on_image)
