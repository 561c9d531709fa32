"""The main window: it arranges the panels around one session and one search, and takes drops."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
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
from phylo_core.report.phrases import counted, tally
from phylo_gui.actions import Actions
from phylo_gui.browser.panel import Browser
from phylo_gui.case.commands import Casework
from phylo_gui.inspector.panel import Inspector
from phylo_gui.search.library import DEFAULT_NAME
from phylo_gui.search.panel import SearchPanel
from phylo_gui.search.state import Search
from phylo_gui.state.memory import Memory
from phylo_gui.state.session import Phase, Session
from phylo_gui.widgets import dialogs, theme
from phylo_gui.widgets.drops import accept_as_copy, local_paths
from phylo_gui.widgets.exporter import Exporter
from phylo_gui.widgets.parts import label
from phylo_gui.widgets.pixmaps import BLUR
from phylo_gui.widgets.progress import Strip
from phylo_gui.workspace.help import show_about, show_guide
from phylo_gui.workspace.menus import add_menus, add_toolbars
from phylo_gui.workspace.notices import Notice
from phylo_gui.workspace.results import Results
from phylo_gui.workspace.welcome import Welcome

FIRST_SIZE = QSize(1440, 900)
FIRST_WIDTHS = [240, 780, 330]
ANALYSING, SEARCHING = range(2)


class Window(QMainWindow):
    """`home` is the folder for unsaved work, the sample and the first library."""

    def __init__(self, settings: QSettings, home: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._memory = memory = Memory(settings)
        self.session = session = Session(home, self)
        self.search = Search(session, Path(memory.text("library") or home / DEFAULT_NAME), home)
        self.commands = commands = Actions(self, session)
        self.exporter = Exporter(session.new_runner())
        self.casework = Casework(self, session, commands, self.exporter)
        self.welcome, self.notice = Welcome(session, commands, memory), Notice(session, commands)
        self.results, self.browser = Results(session, commands), Browser(session, commands)
        self.inspector = Inspector(session, commands, self.casework)
        self.finder = SearchPanel(self.search, commands, self.exporter)
        self.tally, self.news = label("", "muted", size=12), label(size=12)
        self._amending = Strip(session.analyser, "Updating the case…", session.cancel)
        self._workspaces, self._middle = QStackedWidget(), QStackedWidget()
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        add_menus(self, commands)
        self._toolbars = add_toolbars(self, commands)
        self._arrange()
        self._connect()
        self._recall()
        self._refresh()
        self._switch()

    def warn(self, title: str, words: str) -> None:
        dialogs.warn(self, title, words)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()) or event.mimeData().hasImage():
            self.welcome.highlight(True)
            accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.highlight(False)

    def dropEvent(self, event: QDropEvent) -> None:
        """Files go to the workspace on show. A picture without a file can only be searched for."""
        self.welcome.highlight(False)
        accept_as_copy(event)
        paths = local_paths(event.mimeData())
        if paths and not self.finder.isVisible():
            self.casework.take(paths)
        elif self.finder.take(event.mimeData()):
            self._go(SEARCHING)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._memory.keep("geometry", self.saveGeometry())
        if self.inspector.isVisible():
            self._memory.keep("panels", self._splitter.saveState())
        if self.session.unsaved or self.session.saver.busy:
            event.ignore()
            self.casework.leave(self._leave)
        else:
            self.session.cancel()
            self.exporter.runner.cancel()

    def _leave(self) -> None:
        self.session.clear()
        self.close()

    def _arrange(self) -> None:
        for page in (self.welcome, self.notice, self.results):
            self._middle.addWidget(page)
        for panel in (self.browser, self._middle, self.inspector):
            self._splitter.addWidget(panel)
        self._middle.setMinimumWidth(self.results.minimumWidth())
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes(FIRST_WIDTHS)
        for workspace in (self._splitter, self.finder):
            self._workspaces.addWidget(workspace)
        self.setCentralWidget(self._workspaces)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(10, 0, 10, 0)
        bar.setFixedHeight(28)
        bar.addPermanentWidget(self.tally, 1)
        for part in (self.news, self._amending, self.exporter):
            bar.addPermanentWidget(part)
        for words in (self.tally, self.news):
            words.setMinimumWidth(1)
        self.exporter.hide()

    def _connect(self) -> None:
        do, session, search = self.commands, self.session, self.search
        do.guide.triggered.connect(lambda: show_guide(self))
        do.about.triggered.connect(lambda: show_about(self))
        do.quit.triggered.connect(self.close)
        do.appearances.triggered.connect(self._choose_appearance)
        do.workspaces.triggered.connect(self._switch)
        do.alone.toggled.connect(self._refresh)
        do.blur.toggled.connect(self._blur)
        do.paste.triggered.connect(self._paste)
        do.find_copies.triggered.connect(self._find_copies)
        for action in (do.ask_files, do.ask_folder, do.index, do.open_library, do.new_library):
            action.triggered.connect(lambda: self._go(SEARCHING))
        for action in (do.open_folder, do.open_files, do.open_case, *do.views.actions()):
            action.triggered.connect(lambda: self._go(ANALYSING))
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        session.changed.connect(self._refresh)
        session.case_changed.connect(self._name)
        for signal in (
            session.algorithm_changed,
            session.selection_changed,
            *(
                each.busy_changed
                for each in (session.analyser, session.saver, self.exporter.runner)
            ),
        ):
            signal.connect(self._refresh_commands)
        session.refused.connect(self.warn)
        session.saver.finished.connect(
            lambda: self.news.setText("Saved. The case now saves itself")
        )
        self.exporter.announced.connect(self.news.setText)
        self.exporter.runner.failed.connect(partial(self.warn, "Nothing was exported"))
        search.library_changed.connect(self._count)
        search.failed.connect(self.warn)
        search.sent.connect(self._receive)
        search.library_changed.connect(lambda: self._memory.keep("library", str(search.library)))

    def _recall(self) -> None:
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.9))
        if not self.restoreGeometry(self._memory.layout("geometry")) and self.size() != FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._splitter.restoreState(self._memory.layout("panels"))
        options = {action.data(): action for action in self.commands.appearances.actions()}
        options.get(self._memory.text("appearance"), options["System"]).setChecked(True)
        BLUR.on = bool(self._memory.text("blur"))
        self.commands.blur.setChecked(BLUR.on)
        self._restyle()

    def _refresh(self) -> None:
        session, analysis = self.session, self.session.analysis
        drawn, empty = bool(analysis and analysis.images), session.phase is Phase.EMPTY
        alone = drawn and self.commands.alone.isChecked()
        self.browser.setVisible(bool(session.files) and not alone)
        self.inspector.setVisible(drawn and not alone)
        self._middle.setCurrentWidget(
            self.results if drawn else self.welcome if empty else self.notice
        )
        self._count()
        self.news.clear()
        self._name()
        self._refresh_commands()
        typing = self.inspector.notes.isVisible() or self.browser.filter.hasFocus()
        if self.results.isVisible() and not typing:
            self.results.focus_canvas()

    def _refresh_commands(self) -> None:
        self.commands.refresh(exporting=self.exporter.runner.busy)
        noticed = self.session.phase is Phase.WORKING and not self.session.provisional
        self._amending.setVisible(self.session.analyser.busy and not noticed)

    def _count(self) -> None:
        files, analysis = self.session.files, self.session.analysis
        if self._workspaces.currentIndex() == SEARCHING:
            self.tally.setText(f"Library: {printable(str(self.search.library))}")
        elif analysis and not self.session.provisional:
            self.tally.setText(tally(analysis))
        else:
            self.tally.setText(f"{counted(len(files), 'file')} found" if files else "")

    def _name(self) -> None:
        self.setWindowTitle(_title(self.session))
        if self.session.case.path:
            self._memory.remember(self.session.case.path)

    def _go(self, workspace: int) -> None:
        self.commands.workspaces.actions()[workspace].trigger()

    def _switch(self) -> None:
        self._workspaces.setCurrentIndex(chosen := self.commands.workspaces.checkedAction().data())
        for workspace, toolbar in enumerate(self._toolbars):
            toolbar.setVisible(workspace == chosen)
        self._count()
        if chosen == SEARCHING:
            self.finder.setFocus()
        else:
            self.results.focus_canvas()

    def _paste(self) -> None:
        if self.finder.take(QApplication.clipboard().mimeData()):
            self._go(SEARCHING)
        else:
            self.news.setText("The clipboard holds no picture")

    def _find_copies(self) -> None:
        if (analysis := self.session.analysis) and self.session.selected is not None:
            self._go(SEARCHING)
            self.search.ask_picture(analysis.images[self.session.selected])

    def _receive(self, paths: list[Path]) -> None:
        self._go(ANALYSING)
        self.casework.take(paths)

    def _blur(self, on: bool) -> None:
        BLUR.on = on
        self._memory.keep("blur", "on" * on)
        self.update()

    def _choose_appearance(self, action: QAction) -> None:
        self._memory.keep("appearance", action.data())
        self._restyle()

    def _restyle(self) -> None:
        theme.apply(self.commands.appearances.checkedAction().data())


def _title(session: Session) -> str:
    if case := session.case.path:
        return f"{printable(case.name)} – Phylo"
    if not (paths := session.paths):
        return "Phylo"
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"{printable(paths[0].name or str(paths[0]))}{more} (not saved) – Phylo"
