"""Every command with its name, shortcut and tooltip, and the menus and toolbar that hold them."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QWidget

from phylo_core.settings import ALGORITHMS
from phylo_gui import theme
from phylo_gui.session import Phase, Session

VIEWS = {
    "Forest": "One algorithm's trees",
    "Side by side": "Every algorithm's trees at once",
    "Matrix": "The cost of every possible parent and child",
}
ALGORITHM_TIPS = {
    "aok": "Automatic Oriented Kruskal: takes the cheapest edges one by one",
    "aob": "Automatic Optimum Branching: cuts the cheapest tree over all images",
    "eaob": "Extended AOB: rebuilds each of AOB's trees on its own",
    "likeliest": "The most probable forest",
    "fusion": "The algorithms' vote, and the forest that is reported",
}


class Actions:
    def __init__(self, window: QMainWindow, session: Session) -> None:
        self._window, self._session, make = window, session, self._make
        self.open_folder = make("&Open folder…", "Ctrl+O", "Add a folder of images", "folder")
        self.open_files = make("Open &images…", "Ctrl+Shift+O", "Add image files", "image")
        self.afresh = make("Start &afresh", "Ctrl+N", "Empty the set; no file is touched", "afresh")
        self.pdf = make("Export &PDF…", "Ctrl+E", "Save the report", "report")
        self.json = make("Export &JSON…", "Ctrl+Shift+E", "Save the result as data", "data")
        self.quit = make("&Quit", "Ctrl+Q")
        self.again = make("Analyse a&gain", "F5", "Read the files and analyse them again")
        self.cancel = make("&Cancel", "Ctrl+.", "Stop the analysis")
        self.settings = make("&Settings…", "Ctrl+,", "Change how images are analysed", "settings")
        self.next_dispute = make("&Next disagreement", "F8", icon="down")
        self.previous_dispute = make("&Previous disagreement", "Shift+F8", icon="up")
        self.zoom_in = make("Zoom &in", "Ctrl++; Ctrl+=", icon="zoom-in")
        self.zoom_out = make("Zoom &out", "Ctrl+-", icon="zoom-out")
        self.fit = make("&Fit to window", "Ctrl+0", icon="fit")
        self.guide = make("&Reading a forest", "F1")
        self.about = make("&About Phylo")
        self.views, self.algorithms, self.appearances = (QActionGroup(window) for _ in range(3))
        for index, (name, tip) in enumerate(VIEWS.items()):
            _option(self.views, make(name, f"Ctrl+{index + 1}", tip), index)
        for index, (key, name) in enumerate(ALGORITHMS.items()):
            _option(self.algorithms, make(name, f"Alt+{index + 1}", ALGORITHM_TIPS[key]), key)
        for name in theme.APPEARANCES:
            _option(self.appearances, make(name), name)
        self.views.actions()[0].setChecked(True)

        self.afresh.triggered.connect(session.clear)
        self.again.triggered.connect(session.restart)
        self.cancel.triggered.connect(session.cancel)
        self.next_dispute.triggered.connect(lambda: session.step_dispute(1))
        self.previous_dispute.triggered.connect(lambda: session.step_dispute(-1))
        self.algorithms.triggered.connect(lambda action: session.choose(action.data()))
        self._fill_menus()
        self._fill_toolbar()

    def refresh(self, *, exporting: bool) -> None:
        """Offer only what can be done now."""
        session, analysis = self._session, self._session.analysis
        working, drawn = session.phase is Phase.WORKING, bool(analysis and analysis.images)
        for enabled, actions in (
            (bool(session.paths), [self.afresh]),
            (bool(session.paths) and not working, [self.again]),
            (working, [self.cancel]),
            (bool(analysis and session.files) and not exporting, [self.pdf, self.json]),
            (bool(analysis and analysis.disputes), [self.next_dispute, self.previous_dispute]),
            (drawn, [self.zoom_in, self.zoom_out, self.fit, *self.views.actions()]),
        ):
            for action in actions:
                action.setEnabled(enabled)
        for action in self.algorithms.actions():
            action.setVisible(bool(analysis and drawn and action.data() in analysis.forests))
            action.setChecked(action.data() == session.algorithm)

    def _make(self, text: str, keys: str = "", tip: str = "", icon: str = "") -> QAction:
        action = QAction(text, self._window, iconVisibleInMenu=False)
        action.setIconText(text.replace("&", "").removesuffix("…"))
        if keys:
            action.setShortcuts(QKeySequence.listFromString(keys))
            shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip or action.iconText()} ({shown})")
        if icon:
            action.setIcon(theme.icon(icon))
        return action

    def _fill_menus(self) -> None:
        groups: dict[str, list[list[QAction]]] = {
            "&File": [
                [self.open_folder, self.open_files, self.afresh],
                [self.pdf, self.json],
                [self.quit],
            ],
            "&Analysis": [
                [self.again, self.cancel],
                [self.next_dispute, self.previous_dispute],
                [self.settings],
            ],
            "&View": [
                self.views.actions(),
                self.algorithms.actions(),
                [self.zoom_in, self.zoom_out, self.fit],
            ],
            "&Help": [[self.guide, self.about]],
        }
        for title, sections in groups.items():
            menu = self._window.menuBar().addMenu(title)
            for section in sections:
                menu.addActions(section)
                menu.addSeparator()
            if title == "&View":
                menu.addMenu("&Appearance").addActions(self.appearances.actions())

    def _fill_toolbar(self) -> None:
        bar = self._window.addToolBar("Main")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.open_folder, self.open_files, self.afresh])
        bar.addSeparator()
        bar.addAction(self.settings)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addActions([self.json, self.pdf])


def _option(group: QActionGroup, action: QAction, value: object) -> None:
    action.setCheckable(True)
    action.setData(value)
    group.addAction(action)
