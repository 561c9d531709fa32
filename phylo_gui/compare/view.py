"""The comparison's place in the window: which two images, how they are shown, and the panes."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QAction, QActionGroup, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from phylo_core.arrays import Edge
from phylo_core.report.sentences import DIRECTION_UNKNOWN, SHARED_REGION
from phylo_gui.compare.study import Mode, Study
from phylo_gui.compare.viewer import SIDES, Viewer
from phylo_gui.state.outlook import Outlook
from phylo_gui.state.session import Session
from phylo_gui.widgets import theme
from phylo_gui.widgets.flow import Flow
from phylo_gui.widgets.parts import (
    button,
    check_box,
    column,
    frame,
    label,
    paragraph,
    row,
    segments,
    tool_button,
)

TIPS = {
    Mode.SIDE_BY_SIDE: "Both images, moving and zooming together",
    Mode.SWIPE: "Drag the divider to uncover one image or the other",
    Mode.FLICKER: "The two in turn. Space stops it and steps by hand",
    Mode.DIFFERENCE: "Black where the pixels agree. Needs two aligned images",
}
DISPLAY_ONLY = "Brightens both alike, on screen only. Files, results and reports do not change"
UNALIGNED = "These two are not aligned. B is only scaled to fit."


class CompareView(QWidget):
    """It holds full pixels only while it can be seen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.viewer = session, Viewer(session.new_runner())
        self.readout = paragraph("", "muted", size=12)
        self.choices = QComboBox(), QComboBox()
        self.modes = QActionGroup(self)
        for mode, tip in TIPS.items():
            action = QAction(mode.value, self.modes, checkable=True, toolTip=tip)
            action.setData(mode)
        self.modes.actions()[0].setChecked(True)
        self.swap = tool_button(QAction(theme.icon("swap"), "Swap A and B", self))
        self.outlines = check_box("Outlines", True)
        self.outlines.setToolTip("Dashes show a crop; yellow is added or altered")
        self.gain, self.brightness = _slider("Amplification", 6, 2), _slider("Brightness", 12, 0)
        self._brighten = frame("", row(self.brightness, label("Brighten", "muted", size=12)))
        self._brighten.setToolTip(DISPLAY_ONLY)
        self.actual = button("", "small", "Click to see A's pixels at 100%")
        self._gain_label = label("", "muted", size=12)
        self._amplify = frame("", row(self.gain, self._gain_label))
        self.footer = frame("", words := row(self.readout, self.actual))
        words.setStretchFactor(self.readout, 1)
        self._loader, self._last = session.new_runner(), list[Study]()
        self._listed: list[str] = []
        self._names, self._nodes = QStringListModel(self), list[int]()
        self._arrange()
        self._connect()

    def fit(self) -> None:
        self.viewer.fit()

    def zoom(self, factor: float) -> None:
        self.viewer.zoom(factor)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._loader.cancel()
            self.viewer.present(None)
            self._last.clear()

    def _arrange(self) -> None:
        first, second = self.choices
        for side, choice in zip(SIDES, self.choices, strict=True):
            choice.setAccessibleName(f"Image {side}")
            choice.setSizeAdjustPolicy(
                choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            choice.setMaxVisibleItems(20)
            choice.setModel(self._names)
        pair = row(label("A", bold=True), first, self.swap, label("B", bold=True), second)
        pair.setStretchFactor(first, 1)
        pair.setStretchFactor(second, 1)
        tools = Flow(14, 4)
        for tool in (segments(self.modes), self.outlines, self._brighten, self._amplify):
            tools.addWidget(tool)
        top = frame("header", column(pair, frame("", tools), margins=(12, 7), spacing=6))
        self.setLayout(layout := column(top, self.viewer))
        layout.setStretchFactor(self.viewer, 1)

    def _connect(self) -> None:
        session = self.session
        for choice in self.choices:
            choice.activated.connect(lambda: session.set_pair(self._chosen()))
        self.swap.clicked.connect(lambda: session.set_pair(self._chosen()[::-1]))
        self.modes.triggered.connect(self._adjust)
        self.outlines.toggled.connect(self._adjust)
        self.gain.valueChanged.connect(self._adjust)
        self.brightness.valueChanged.connect(self._adjust)
        self.actual.clicked.connect(lambda: self.zoom(1 / self._magnification))
        self.viewer.zoomed.connect(lambda: self.actual.setText(f"Zoom {self._magnification:.0%}"))
        self._loader.finished.connect(self._present)
        self._loader.failed.connect(partial(self.viewer.present, None))
        session.changed.connect(self._load)
        session.pair_changed.connect(self._load)
        self._adjust()

    @property
    def _magnification(self) -> float:
        return self.viewer.scale * self.devicePixelRatioF()

    def _chosen(self) -> Edge:
        first, second = (self._nodes[choice.currentIndex()] for choice in self.choices)
        return first, second

    def _load(self) -> None:
        """The old pictures go at once, so that they never stand under the new names."""
        outlook, pair = self.session.outlook, self.session.pair
        self._loader.cancel()
        shown = (
            [picture.sha256 for picture in study.pictures] if (study := self.viewer.study) else []
        )
        if not (outlook and pair and shown == [outlook.hashes[node] for node in pair]):
            self.viewer.present(None, "Reading both images…")
        if not (outlook and pair and self.isVisible()):
            return
        if outlook.names is not self._listed:
            self._nodes = sorted(range(len(outlook.names)), key=outlook.names.__getitem__)
            self._names.setStringList([outlook.names[node] for node in self._nodes])
        for choice, node in zip(self.choices, pair, strict=True):
            choice.setCurrentIndex(self._nodes.index(node))
        self._listed = outlook.names
        self.readout.setText(_describe(outlook, pair))
        self._loader.start(partial(Study.of, outlook.analysis, pair, next(iter(self._last), None)))

    def _present(self, study: Study) -> None:
        first, *_, difference = self.modes.actions()
        difference.setEnabled(study.aligned)
        if difference.isChecked() and not study.aligned:
            first.trigger()
        if not study.aligned:
            self.readout.setText(UNALIGNED)
        elif study.by_paste:
            self.readout.setText("B is aligned to A by the pasted region, outlined in purple.")
        self._last[:] = [study]
        self.viewer.present(study)

    def _adjust(self) -> None:
        viewer, mode = self.viewer, self.modes.checkedAction().data()
        viewer.gain, viewer.outlined = 2 ** self.gain.value(), self.outlines.isChecked()
        self._gain_label.setText(f"Amplified ×{viewer.gain}")
        viewer.brightness = round(2 ** (self.brightness.value() / 2), 1)
        self._brighten.setVisible(mode is not Mode.DIFFERENCE)
        self._amplify.setVisible(mode is Mode.DIFFERENCE)
        if mode is viewer.mode:
            viewer.refresh()
        else:
            viewer.set_mode(mode)


def _slider(name: str, most: int, value: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(0, most)
    slider.setPageStep(1)
    slider.setValue(value)
    slider.setAccessibleName(name)
    slider.setFixedWidth(90)
    return slider


def _describe(outlook: Outlook, pair: Edge) -> str:
    if pair[0] == pair[1]:
        return "A and B are the same image. Choose another above."
    for title, nodes, words in outlook.relations:
        if title in (DIRECTION_UNKNOWN, SHARED_REGION) and set(nodes) == set(pair):
            return f"B is aligned to A. {words}"
    for way, edge in (("A to B", pair), ("B to A", pair[::-1])):
        if changes := outlook.analysis.changes.get(edge):
            return f"From {way}: {changes.label}"
    return "B is aligned to A. Neither is the other's parent."
