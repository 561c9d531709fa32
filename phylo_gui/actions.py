"""Every command with its name, shortcut and tooltip, and when it is on offer."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QWidget

from phylo_core import ROOT
from phylo_core.settings import ALGORITHMS
from phylo_gui.state.session import Phase, Session
from phylo_gui.widgets import theme

WORKSPACES = {
    "Analyse": ("Ctrl+T", "Work out which image was made from which"),
    "Search": ("Ctrl+F", "Find copies of a picture in a library"),
}
VIEWS = {
    "Forest": "One algorithm's trees",
    "All forests": "Every algorithm's trees, side by side",
    "Matrix": "The cost of every possible parent and child",
    "Compare": "Any two images, aligned and down to their pixels",
}
ALGORITHM_TIPS = {
    "aok": "Automatic Oriented Kruskal: takes the cheapest edges one by one",
    "aob": "Automatic Optimum Branching: cuts the cheapest tree over all images",
    "eaob": "Extended AOB: rebuilds each of AOB's trees on its own",
    "likeliest": "The most probable forest",
    "fusion": "The algorithms' vote, and the forest that is reported",
}
OVERRIDES = {
    "confirm": "&Confirm this parent…",
    "reject": "Re&ject this parent…",
    "reverse": "Re&verse this link…",
    "root": "&Pin as a root…",
    "exclude": "E&xclude this image…",
}


class Actions:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._make_for_cases()
        self._make_for_views()
        self._make_for_search()
        self.again.triggered.connect(session.restart)
        self.cancel.triggered.connect(session.cancel)
        self.next_dispute.triggered.connect(lambda: session.step_dispute(1))
        self.previous_dispute.triggered.connect(lambda: session.step_dispute(-1))
        self.algorithms.triggered.connect(lambda action: session.choose(action.data()))
        self.compare.triggered.connect(session.comparison_asked)

    @property
    def on_image(self) -> list[list[QAction]]:
        return [[self.compare, self.find_copies], self.overrides.actions(), [self.undo]]

    def refresh(self, *, exporting: bool) -> None:
        """Offer only what can be done now."""
        session, analysis, node = self._session, self._session.analysis, self._session.selected
        busy = session.analyser.busy or session.phase is Phase.WORKING
        drawn, settled = bool(analysis and analysis.images), not busy and not exporting
        started = bool(session.paths or session.case.path)
        for enabled, actions in (
            (not session.saver.busy, [self.open_case]),
            (started and not session.saver.busy, [self.new_case, self.save_as]),
            (session.phase is not Phase.OPENING, [self.open_folder, self.open_files]),
            (started, [self.log]),
            (bool(session.paths) and not busy, [self.again, self.sources]),
            (busy, [self.cancel]),
            (bool(analysis and session.files) and settled, [self.report, self.export]),
            (bool(session.case.outlook) and settled, [self.verify, self.relocate]),
            (bool(analysis and analysis.overrides) and settled, [self.undo]),
            (bool(analysis and analysis.disputes), [self.next_dispute, self.previous_dispute]),
            (drawn, [self.zoom_in, self.zoom_out, self.fit, self.alone, *self.views.actions()]),
            (node is not None, [self.compare, self.find_copies]),
        ):
            for action in actions:
                action.setEnabled(enabled)
        for action in self.algorithms.actions():
            action.setVisible(bool(analysis and drawn and action.data() in analysis.forests))
            action.setChecked(action.data() == session.algorithm)
        kinds = self._open_overrides() if settled else set()
        for action in self.overrides.actions():
            action.setEnabled(action.data() in kinds)

    def _open_overrides(self) -> set[str]:
        outlook, node = self._session.outlook, self._session.selected
        if not outlook or node is None:
            return set()
        link = outlook.links[self._session.algorithm][node]
        if link.decided:
            return set()
        return {"root", "exclude"} if link.parent == ROOT else set(OVERRIDES)

    def _make_for_cases(self) -> None:
        make = self._make
        self.new_case = make("&New case", "Ctrl+N", "Start afresh; no image is touched")
        self.open_case = make("Open &case…", "Ctrl+Alt+O", "Open a saved case")
        self.save_as = make("&Save case as…", "Ctrl+S", "Keep this work in a case file", "save")
        self.save_as.setIconText("Save case")
        self.open_folder = make("Add f&older…", "Ctrl+O", "Add a folder of images", "folder")
        self.open_files = make("Add &images…", "Ctrl+Shift+O", "Add image files", "image")
        self.report = make("&Report…", "Ctrl+E", "Save the report as a PDF", "report")
        self.export = make("&Export…", "Ctrl+Shift+E", "Save the forest or its data", "data")
        self.quit = make("&Quit", "Ctrl+Q")
        self.again = make("Analyse a&gain", "F5", "Resume, or take in files that have changed")
        self.cancel = make("&Cancel", "Ctrl+.", "Stop; finished work is kept")
        self.settings = make("&Settings…", "Ctrl+,", "Change how images are analysed", "settings")
        self.sources = make("&Folders and files…", tip="See or remove what was added to the case")
        self.verify = make("&Verify evidence…", "Ctrl+Shift+V", "Check every file's SHA-256")
        self.relocate = make("Find &moved evidence…", tip="Find missing files by their SHA-256")
        self.log = make("&Log…", "Ctrl+L", "Every run, decision and export")
        self.undo = make("&Undo last decision", "Ctrl+Z")
        self.overrides = QActionGroup(self._window)
        for kind, text in OVERRIDES.items():
            self.overrides.addAction(make(text)).setData(kind)

    def _make_for_views(self) -> None:
        make = self._make
        self.compare = make("Co&mpare", tip="Look closely at this image and its nearest relative")
        self.next_dispute = make("&Next disagreement", "F8", icon="down")
        self.previous_dispute = make("&Previous disagreement", "Shift+F8", icon="up")
        self.zoom_in = make("Zoom &in", "Ctrl++; Ctrl+=", icon="zoom-in")
        self.zoom_out = make("Zoom &out", "Ctrl+-", icon="zoom-out")
        self.fit = make("&Fit to window", "Ctrl+0", icon="fit")
        self.alone = make("&Hide the side panels", "F9", icon="panels")
        self.alone.setCheckable(True)
        self.blur = make("&Blur images", "Ctrl+B", "Blur every picture on screen", "blur")
        self.blur.setCheckable(True)
        self.blur.setIconText("Blur")
        self.guide, self.about = make("&Reading a forest", "F1"), make("&About Phylo")
        groups = [QActionGroup(self._window) for _ in range(4)]
        self.workspaces, self.views, self.algorithms, self.appearances = groups
        for index, (name, (keys, tip)) in enumerate(WORKSPACES.items()):
            _option(self.workspaces, make(name, keys, tip), index)
        for index, (name, tip) in enumerate(VIEWS.items()):
            _option(self.views, make(name, f"Ctrl+{index + 1}", tip), index)
        for index, (key, name) in enumerate(ALGORITHMS.items()):
            _option(self.algorithms, make(name, f"Alt+{index + 1}", ALGORITHM_TIPS[key]), key)
        for name in theme.APPEARANCES:
            _option(self.appearances, make(name), name)
        for group in (self.workspaces, self.views):
            group.actions()[0].setChecked(True)

    def _make_for_search(self) -> None:
        make = self._make
        self.find_copies = make("&Find copies", "Ctrl+Shift+F", "Search the library for this image")
        self.ask_files = make("Search by &picture…", tip="Choose what to find", icon="search")
        self.ask_folder = make("Search by &folder…", "", "Each picture in it is a query", "folder")
        self.paste = make("Pas&te a picture", "Ctrl+V", "Search for what was copied", "paste")
        self.send = make("&Send to forest", tip="Add this query and its copies to the case")
        self.send_all = make(
            "Send a&ll to forest", tip="Add every query that has copies, and those"
        )
        self.hits_csv = make("Export hits as &CSV…", tip="A row for each hit", icon="data")
        self.hits_pdf = make("Export hits as P&DF…", tip="A report of the hits", icon="report")
        self.hits_csv.setIconText("CSV")
        self.hits_pdf.setIconText("PDF")
        self.index = make("&Add folder to library…", tip="Index a folder, so that it is searched")
        self.reindex = make(
            "&Update library", tip="Read new and changed files, forget deleted ones"
        )
        self.forget = make("&Remove folder from library", tip="No file is touched")
        self.open_library, self.new_library = make("&Open library…"), make("&New library…")
        self.library = [[self.index, self.reindex, self.forget]]
        self.library.append([self.open_library, self.new_library])

    def _make(self, text: str, keys: str = "", tip: str = "", icon: str = "") -> QAction:
        action = QAction(text, self._window, iconVisibleInMenu=False, toolTip=tip)
        action.setIconText(text.replace("&", "").removesuffix("…"))
        if keys:
            action.setShortcuts(QKeySequence.listFromString(keys))
            shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip or action.iconText()} ({shown})")
        if icon:
            action.setIcon(theme.icon(icon))
        return action


def _option(group: QActionGroup, action: QAction, value: object) -> None:
    action.setCheckable(True)
    action.setData(value)
    group.addAction(action)
