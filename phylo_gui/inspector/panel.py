"""The inspector: the selected image beside its parent, above the facts about it."""

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from phylo_core.settings import ALGORITHMS
from phylo_gui.actions import Actions
from phylo_gui.case.commands import Casework
from phylo_gui.inspector.facts import about
from phylo_gui.inspector.file import FilePage
from phylo_gui.inspector.notes import Notes
from phylo_gui.inspector.pair import Pair
from phylo_gui.inspector.summary import overview
from phylo_gui.state.session import Session
from phylo_gui.widgets.page import Page
from phylo_gui.widgets.parts import (
    STRETCH,
    button,
    column,
    fill_menu,
    frame,
    header,
    label,
    push_button,
    row,
    segments,
)

TABS = {
    "Origin": "Where it came from, and how sure that is",
    "File": "Its hash, metadata and JPEG tables",
    "Notes": "Your notes, and where it was seen",
}


class Inspector(QWidget):
    def __init__(self, session: Session, actions: Actions, casework: Casework) -> None:
        super().__init__(minimumWidth=304)
        self.session, self._casework = session, casework
        self.pair, self.page = Pair(), Page()
        self.file, self.notes = FilePage(session.new_runner()), Notes(session)
        self.tabs, self._stack = QActionGroup(self), QStackedWidget()
        for name, tip in TABS.items():
            QAction(name, self.tabs, checkable=True, toolTip=tip)
        self.tabs.actions()[0].setChecked(True)
        for page in (self.page, self.file, self.notes):
            self._stack.addWidget(page)
        self._title, self._source = label("Summary", bold=True), label("", "muted", size=12)
        self._switch = segments(self.tabs)
        decide = button("Decide", "drop")
        decide.setToolTip("Confirm, reject or reverse its link, pin it as a root, or exclude it")
        decide.setMenu(fill_menu(QMenu(decide), actions.on_image[1:]))
        tools = (push_button(action, "small") for action in (actions.compare, actions.find_copies))
        self._top = frame(
            "header", column(self.pair, row(*tools, decide, margins=(12, 0), spacing=6), 10)
        )
        top = header(self._title, self._switch, STRETCH, self._source)
        self.setLayout(layout := column(top, self._top, self._stack))
        layout.setStretchFactor(self._stack, 1)
        self.page.followed.connect(self._follow)
        self.pair.clicked.connect(actions.compare.trigger)
        self.tabs.triggered.connect(self._turn)
        for signal in (session.changed, session.algorithm_changed, session.selection_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        outlook, node = self.session.outlook, self.session.selected
        algorithm = self.session.algorithm
        self._title.setVisible(node is None)
        for part in (self._top, self._switch):
            part.setVisible(node is not None)
        self._source.setText("" if node is None else f"by {ALGORITHMS[algorithm]}")
        if outlook and node is not None:
            link, picture = outlook.links[algorithm][node], outlook.analysis.images[node]
            self.pair.present(outlook, link)
            self.page.write(about(outlook, algorithm, link))
            self.file.present([picture, *outlook.analysis.copies[node]])
            self.notes.present(picture.sha256)
        else:
            self.page.write(overview(outlook, algorithm) if outlook else [])
            self.file.present([])
            self.notes.present("")
        self._turn()

    def _turn(self) -> None:
        chosen = self.tabs.actions().index(self.tabs.checkedAction())
        self._stack.setCurrentIndex(0 if self.session.selected is None else chosen)

    def _follow(self, verb: str, number: int) -> None:
        match verb, self.session.selected:
            case "select", _:
                self.session.select(number)
            case "compare", int(selected):
                self.session.compare((number, selected))
            case "adopt", _:
                self._casework.decide("confirm", number)
            case "undo", _:
                self._casework.undo(number)
