"""The main window: it arranges the panels around one session, and takes drops."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget

from phylo_core.images.files import printable
from phylo_core.report.text import counted, tally
from phylo_gui import dialogs, theme
from phylo_gui.actions import Actions
from phylo_gui.browser.panel import Browser
from phylo_gui.exports import JSON, PDF, Exporter
from phylo_gui.inspector.panel import Inspector
from phylo_gui.notices import Notice, Welcome
from phylo_gui.results import Results
from phylo_gui.session import Phase, Session
from phylo_gui.settings_dialog import SettingsDialog
from phylo_gui.widgets import label

FIRST_SIZE = QSize(1440, 900)
FIRST_WIDTHS = [240, 780, 330]


class Window(QMainWindow):
    """`memory` keeps the layout and the appearance between runs, and nothing about any file."""

    def __init__(self, memory: QSettings) -> None:
        super().__init__()
        self._memory, self.session = memory, Session(self)
        self.commands = Actions(self, self.session)
        self.welcome = Welcome(self.session, self.commands)
        self.notice = Notice(self.session, self.commands)
        self.results = Results(self.session, self.commands)
        self.browser, self.inspector = Browser(self.session), Inspector(self.session)
        self.exporter = Exporter(self.session)
        self.tally, self.news = label("", "muted", size=12), label(size=12)
        self._middle, self._splitter = QStackedWidget(), QSplitter()
        self._arrange()
        self._connect()
        self._recall()
        self._refresh()
        self.setAcceptDrops(True)

    def warn(self, title: str, words: str) -> None:
        dialogs.warn(self, title, words)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            self.welcome.highlight(True)
            _accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_copy(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.highlight(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.highlight(False)
        _accept_as_copy(event)
        self.session.add(_local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._memory.setValue("geometry", self.saveGeometry())
        if self.inspector.isVisible():
            self._memory.setValue("panels", self._splitter.saveState())
        self.session.cancel()
        self.exporter.runner.cancel()

    def _arrange(self) -> None:
        for page in (self.welcome, self.notice, self.results):
            self._middle.addWidget(page)
        for panel in (self.browser, self._middle, self.inspector):
            self._splitter.addWidget(panel)
        self._splitter.setHandleWidth(1)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes(FIRST_WIDTHS)
        self.setCentralWidget(self._splitter)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(10, 0, 10, 0)
        bar.setFixedHeight(28)
        bar.addPermanentWidget(self.tally, 1)
        bar.addPermanentWidget(self.news)
        bar.addPermanentWidget(self.exporter)
        self.news.setMinimumWidth(1)
        self.exporter.hide()

    def _connect(self) -> None:
        commands, add = self.commands, self.session.add
        commands.open_folder.triggered.connect(lambda: dialogs.choose_paths(self, add, folder=True))
        commands.open_files.triggered.connect(lambda: dialogs.choose_paths(self, add, folder=False))
        commands.pdf.triggered.connect(lambda: self.exporter.ask(PDF))
        commands.json.triggered.connect(lambda: self.exporter.ask(JSON))
        commands.settings.triggered.connect(self._edit_settings)
        commands.guide.triggered.connect(lambda: dialogs.show_guide(self))
        commands.about.triggered.connect(lambda: dialogs.show_about(self))
        commands.quit.triggered.connect(self.close)
        commands.appearances.triggered.connect(self._choose_appearance)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.session.changed.connect(self._refresh)
        self.session.algorithm_changed.connect(self._refresh_commands)
        self.exporter.runner.busy_changed.connect(self._refresh_commands)
        self.exporter.runner.failed.connect(lambda words: self.warn("Nothing was exported", words))
        self.exporter.announced.connect(self.news.setText)

    def _recall(self) -> None:
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.9))
        if isinstance(geometry := self._memory.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(panels := self._memory.value("panels"), QByteArray):
            self._splitter.restoreState(panels)
        options = {action.data(): action for action in self.commands.appearances.actions()}
        options.get(str(self._memory.value("appearance")), options["System"]).setChecked(True)
        self._restyle()

    def _refresh(self) -> None:
        session, analysis = self.session, self.session.analysis
        drawn, empty = bool(analysis and analysis.images), session.phase is Phase.EMPTY
        self._middle.setCurrentWidget(
            self.results if drawn else self.welcome if empty else self.notice
        )
        self.browser.setVisible(bool(session.files))
        self.inspector.setVisible(drawn)
        found = f"{counted(len(session.files), 'file')} found" if session.files else ""
        self.tally.setText(tally(analysis) if analysis else found)
        self.news.clear()
        self.setWindowTitle(_title(session.paths))
        self._refresh_commands()
        self.results.focus_canvas()

    def _refresh_commands(self) -> None:
        self.commands.refresh(exporting=self.exporter.runner.busy)

    def _edit_settings(self) -> None:
        analysis = self.session.analysis
        images = len(analysis.images) if analysis else None
        dialog = SettingsDialog(self, self.session.settings, images)
        dialog.accepted.connect(lambda: self.session.configure(dialog.settings()))
        dialogs.pop_up(dialog)

    def _choose_appearance(self, action: QAction) -> None:
        self._memory.setValue("appearance", action.data())
        self._restyle()

    def _restyle(self) -> None:
        theme.apply(self.commands.appearances.checkedAction().data())


def _title(paths: list[Path]) -> str:
    if not paths:
        return "Phylo"
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"{printable(paths[0].absolute().name or str(paths[0]))}{more} – Phylo"


def _local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    """After a drop that was accepted as a move, a file manager may delete the files."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
