"""The search workspace: library and queries on the left, hits in the middle, and one in detail."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QTimer
from PySide6.QtGui import QAction, QImage, QShowEvent
from PySide6.QtWidgets import QComboBox, QPushButton, QSplitter, QStackedWidget

from phylo_core import Work
from phylo_core.images.reader import Picture
from phylo_core.report.phrases import counted
from phylo_core.report.search import export_search_csv
from phylo_core.report.search_pdf import export_search_pdf
from phylo_gui.actions import Actions
from phylo_gui.search.detail import Detail
from phylo_gui.search.library import LibraryPanel
from phylo_gui.search.rows import hit_rows, query_rows
from phylo_gui.search.state import ORDERS, Inquiry, Search
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.drops import local_paths
from phylo_gui.widgets.exporter import Exporter
from phylo_gui.widgets.listing import LARGE, Listing, Row
from phylo_gui.widgets.parts import (
    STRETCH,
    centred,
    column,
    frame,
    header,
    label,
    middle,
    push_button,
    row,
)
from phylo_gui.widgets.progress import Meter

REDRAW_MS = 60


class SearchPanel(QSplitter):
    def __init__(self, search: Search, actions: Actions, exporter: Exporter) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self.search, self._actions, self._exporter = search, actions, exporter
        self.library, self.detail = LibraryPanel(search, actions), Detail(search)
        self.queries, self.hits = Listing("Queries"), Listing("Hits", LARGE)
        self.title, self.words = centred(size=20, bold=True), centred("", "muted", size=14)
        self.verdict, self.order = label(bold=True), QComboBox()
        self.meter, self.resume = Meter(search.seeker, "Searching…"), QPushButton("Search again")
        self.ask_again = QAction("Find copies of this one", self)
        self._stack, self._count = QStackedWidget(), label(bold=True)
        self._listed: tuple[Inquiry | None, int, str, bool] | None = None
        # Hundreds of hits can arrive in a second, and one redraw serves them all.
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._arrange()
        self._connect()
        self._refresh()

    def take(self, data: QMimeData) -> bool:
        """Search for the files or the picture in a drop or on the clipboard, if it holds any."""
        if paths := local_paths(data):
            self.search.ask_files(paths)
        elif data.hasImage():
            self.search.ask_image(QImage(data.imageData()))
        return bool(paths) or data.hasImage()

    def showEvent(self, event: QShowEvent) -> None:
        """The library is first read when it is first wanted."""
        if not (event.spontaneous() or self.search.folders or self.search.indexer.busy):
            self.search.use(self.search.library)

    def _arrange(self) -> None:
        actions, meter = self._actions, self.meter
        self.order.setAccessibleName("Order of the hits")
        self.order.addItems(list(ORDERS))
        self.verdict.setMinimumWidth(1)
        self._batch = frame("footer", column(header(self._count), self.queries))
        left = frame("", lists := column(self.library, self._batch))
        lists.setStretchFactor(self.library, 1)
        lists.setStretchFactor(self._batch, 2)
        left.setMinimumWidth(200)
        self._first = push_button(actions.index, "primary")
        ways = push_button(actions.ask_files), push_button(actions.ask_folder)
        self._ways = frame("", row(STRETCH, *ways, STRETCH))
        first = row(STRETCH, self._first, self.resume, STRETCH)
        self._stack.addWidget(frame("backdrop", middle(self.title, self.words, first, self._ways)))
        self._stack.addWidget(self.hits)
        send = push_button(actions.send, "primary")
        self._top = header(self.verdict, STRETCH, self.order, send)
        meter.cancel.setObjectName("small")
        meter.bar.setMinimumWidth(30)
        working = row(meter.stage, meter.bar, meter.time_left, meter.cancel, margins=(12, 5))
        self._working = frame("footer", working)
        centre = frame("", column(self._top, self._stack, self._working))
        centre.setMinimumWidth(440)
        for part in (left, centre, self.detail):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes([250, 750, 350])

    def _connect(self) -> None:
        search, actions = self.search, self._actions
        for signal in (search.changed, search.library_changed, self._exporter.runner.busy_changed):
            signal.connect(self._schedule)
        self._redraw.timeout.connect(self._refresh)
        self.queries.chosen.connect(search.go_to)
        self.hits.chosen.connect(self._show_detail)
        self.hits.menu_asked.connect(self._show_menu)
        self.order.currentTextChanged.connect(search.sort)
        self.meter.cancel.clicked.connect(search.seeker.cancel)
        self.ask_again.triggered.connect(self._ask_for_hit)
        self.resume.clicked.connect(search.resume)
        actions.ask_files.triggered.connect(lambda: self._choose(folder=False))
        actions.ask_folder.triggered.connect(lambda: self._choose(folder=True))
        actions.send.triggered.connect(lambda: search.send([search.inquiries[search.position]]))
        actions.send_all.triggered.connect(self._send_all)
        actions.hits_csv.triggered.connect(lambda: self._export("csv"))
        actions.hits_pdf.triggered.connect(lambda: self._export("pdf"))

    def _schedule(self) -> None:
        """Another query shows at once, so that no hit stands under the wrong one."""
        if not self._listed or self._listed[0] is not self.search.current:
            self._refresh()
        elif not self._redraw.isActive():
            self._redraw.start()

    def _refresh(self) -> None:
        search, current, actions = self.search, self.search.current, self._actions
        self._batch.setVisible(len(search.inquiries) + len(search.skipped) > 1)
        self._count.setText(counted(len(search.inquiries), "query", "queries"))
        _refill(self.queries, list(query_rows(search)), search.position)
        self._list_hits(current)
        title, words = _message(search)
        self.title.setText(title)
        self.words.setText(words)
        idle = not search.seeker.busy and not search.reader.busy
        self._first.setVisible(not search.folders and not search.indexer.busy)
        self._ways.setVisible(bool(search.folders) and idle)
        self.resume.setVisible(bool(search.folders and idle and current and not current.answer))
        self._working.setVisible(search.seeker.busy)
        found = bool(current and current.found)
        self._stack.setCurrentIndex(int(found))
        self._top.setVisible(found)
        self.detail.setVisible(current is not None)
        if current:
            waiting = "Stopped early" if idle else "Searching…"
            self.verdict.setText(current.verdict if current.answer else waiting)
        actions.send.setEnabled(current is not None and len(current.paths) > 1)
        actions.send_all.setEnabled(idle and any(answer.hits for answer in search.answers))
        for export in (actions.hits_csv, actions.hits_pdf):
            export.setEnabled(idle and bool(search.answers) and not self._exporter.runner.busy)

    def _list_hits(self, current: Inquiry | None) -> None:
        done = bool(current and current.answer)
        state = current, len(current.found) if current else 0, self.search.order, done
        same = self._listed is not None and self._listed[0] is current
        if not (same and self._listed == state):
            entry, self._listed = self.hits.entry if same else None, state
            rows = list(hit_rows(current, self.search.order)) if current else []
            best = next((row.key for row in rows if not isinstance(row, str)), None)
            if not same:
                self.hits.scrollToTop()
            _refill(self.hits, rows, entry.key if entry else best if done else None)
            self._show_detail()

    def _show_detail(self) -> None:
        if current := self.search.current:
            key = entry.key if (entry := self.hits.entry) else None
            self.detail.present(current.asked, None if key is None else current.found[key])

    def _show_menu(self, position: QPoint) -> None:
        dialogs.show_menu(self, position, [self.ask_again, self._actions.send])

    def _ask_for_hit(self) -> None:
        if (entry := self.hits.entry) and isinstance(entry.file, Picture):
            self.search.ask_picture(entry.file)

    def _choose(self, *, folder: bool) -> None:
        title = "Search for every picture in a folder" if folder else "Search for pictures"
        dialogs.choose_paths(self, title, self.search.ask_files, folder=folder)

    def _send_all(self) -> None:
        self.search.send([each for each in self.search.inquiries if len(each.paths) > 1])

    def _export(self, kind: str) -> None:
        if not (searcher := self.search.shelf.searcher):
            return
        results = searcher.results(self.search.answers, self.search.skipped)

        def write(target: Path, work: Work) -> None:
            if kind == "csv":
                export_search_csv(results, target)
            else:
                export_search_pdf(results, searcher, target, work)

        self._exporter.ask(f"Export the hits as {kind.upper()}", f"phylo-hits.{kind}", write)


def _refill(listing: Listing, rows: list[Row], key: int | None) -> None:
    """Rows change under the reader's eyes, so the list keeps its place."""
    place, kept = listing.verticalScrollBar().value(), listing.entry is not None
    listing.content.fill(rows)
    listing.mark(key)
    if kept:
        listing.verticalScrollBar().setValue(place)


def _message(search: Search) -> tuple[str, str]:
    current, pictures = search.current, sum(folder.pictures for folder in search.folders)
    size = counted(pictures, "picture")
    if not search.folders and search.indexer.busy:
        return "Indexing…", "You can drop in a picture now. It is searched for when this is done."
    if not search.folders:
        return "Find copies of a picture", (
            "First add the folders to search in. They are read once, and then crops, screenshots "
            "and edited copies are found in a moment."
        )
    if search.reader.busy or (current and not current.answer and search.seeker.busy):
        return "Searching…", f"Among {size}."
    if not current and search.skipped:
        return "Nothing could be read", search.skipped[0].reason
    if not current:
        return "Drop or paste a picture here", f"Phylo looks for its copies among {size}."
    if not current.answer:
        return "The search was stopped", "This picture has not been searched for."
    if current.answer.plain:
        return "Too plain to compare", "It is too flat or too small for a match to mean anything."
    return "No copy found", f"Nothing among {size} matches it. Drop or paste another picture."
