"""The library's folders, and the progress of indexing them."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from phylo_core.images.files import File, printable
from phylo_core.report.phrases import counted
from phylo_core.search.indexing import Indexed
from phylo_core.search.library import Folder
from phylo_gui.actions import Actions
from phylo_gui.search.state import Search
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.listing import Entry, Listing, Row
from phylo_gui.widgets.parts import (
    STRETCH,
    column,
    frame,
    header,
    label,
    menu_button,
    paragraph,
    push_button,
    row,
    tooltip,
)
from phylo_gui.widgets.progress import Meter

SUFFIX = ".phylolib"
DEFAULT_NAME = f"Library{SUFFIX}"
SKIPPED_SHOWN = 200


class LibraryPanel(QWidget):
    def __init__(self, search: Search, actions: Actions) -> None:
        super().__init__()
        self.search, self._actions = search, actions
        self.folders = Listing("Library", None)
        self.folders.blank = "The library is empty. Add the folders that you want to search in."
        self.title, self.status = label(bold=True), paragraph("", "muted", size=12)
        self.title.setMinimumWidth(1)
        self.meter = meter = Meter(search.indexer, "Looking for files…")
        meter.cancel.setObjectName("small")
        meter.cancel.clicked.connect(search.indexer.cancel)
        self.add = push_button(actions.index, text="Add folder…")
        waiting = row(meter.time_left, STRETCH, meter.cancel)
        self._working = frame("", column(meter.stage, meter.bar, waiting, spacing=6))
        more = menu_button("Manage", *actions.library)
        bottom = column(self.status, self._working, self.add, margins=(12, 8), spacing=6)
        self.setLayout(column(header(self.title, STRETCH, more), self.folders, frame("", bottom)))

        actions.index.triggered.connect(self._choose_folder)
        actions.reindex.triggered.connect(lambda: search.index([f.path for f in search.folders]))
        actions.forget.triggered.connect(self._forget)
        actions.open_library.triggered.connect(self._open)
        actions.new_library.triggered.connect(self._create)
        self.folders.chosen.connect(self._offer)
        self.folders.menu_asked.connect(self._show_menu)
        search.library_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        search, busy = self.search, self.search.indexer.busy
        rows: list[Row] = [_entry(key, folder) for key, folder in enumerate(search.folders)]
        if search.indexed and (skipped := search.indexed.skipped):
            rows.append(f"Skipped · {counted(len(skipped), 'file')}")
            rows += [Entry(file, (printable(file.reason),)) for file in skipped[:SKIPPED_SHOWN]]
        self.folders.content.fill(rows)
        self.title.setText(printable(search.library.stem))
        self.title.setToolTip(tooltip(printable(str(search.library))))
        self.status.setText(_outcome(search.indexed) if search.indexed else "")
        self.status.setVisible(bool(search.indexed) and not busy)
        self._working.setVisible(busy)
        self.add.setVisible(not busy)
        self._offer()

    def _offer(self) -> None:
        idle, entry = not self.search.indexer.busy, self.folders.entry
        self._actions.index.setEnabled(idle)
        self._actions.reindex.setEnabled(idle and bool(self.search.folders))
        self._actions.forget.setEnabled(idle and entry is not None and entry.key is not None)

    def _show_menu(self, position: QPoint) -> None:
        dialogs.show_menu(self, position, [self._actions.reindex, self._actions.forget])

    def _choose_folder(self) -> None:
        dialogs.choose_paths(self, "Add a folder to the library", self.search.index, folder=True)

    def _forget(self) -> None:
        if entry := self.folders.entry:
            self.search.forget(entry.file.path)

    def _open(self) -> None:
        dialogs.choose_file(self, "Open a library", "Phylo libraries", SUFFIX, self.search.use)

    def _create(self) -> None:
        dialogs.choose_target(self, "New library", DEFAULT_NAME, self.search.use, replaces=False)


def _entry(key: int, folder: Folder) -> Entry:
    words = counted(folder.pictures, "picture") + (", offline" * (not folder.online))
    file = File(folder.path, folder.path.name or str(folder.path))
    return Entry(file, (words,), key, "muted" if folder.online else "alarm")


def _outcome(indexed: Indexed) -> str:
    counts = {
        "indexed": indexed.read,
        "unchanged": indexed.unchanged,
        "skipped": len(indexed.skipped),
        "no longer there": indexed.forgotten,
    }
    parts = [f"{count:,} {word}" for word, count in counts.items() if count]
    return ", ".join(parts) or "No files were found"
