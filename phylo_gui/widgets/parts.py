"""Small pieces that every panel uses. All text passes through here as plain text."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from phylo_gui.widgets import theme

LEFT, CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter
STRETCH = None

Part = QWidget | QLayout | int | None
"""A widget, a layout, a gap in pixels, or `STRETCH`."""


def label(text: str = "", name: str = "", *, size: int = 13, bold: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(name)
    made.setFont(theme.font(size, bold=bold))
    return made


def paragraph(text: str = "", name: str = "", *, size: int = 13, bold: bool = False) -> QLabel:
    made = label(text, name, size=size, bold=bold)
    made.setWordWrap(True)
    made.setMinimumWidth(1)
    return made


def centred(text: str = "", name: str = "", *, size: int, bold: bool = False) -> QLabel:
    made = paragraph(text, name, size=size, bold=bold)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def tooltip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so the only safe one is escaped markup."""
    return f"<p style='white-space: pre'>{html.escape(chr(10).join(lines))}</p>"


def tool_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    return made


def button(text: str, name: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(name)
    made.setToolTip(tip)
    return made


def push_button(action: QAction, name: str = "", text: str = "") -> QPushButton:
    made = button(text or action.text().replace("&", ""), name, action.toolTip())
    made.setEnabled(action.isEnabled())
    made.clicked.connect(action.trigger)
    action.enabledChanged.connect(made.setEnabled)
    return made


def check_box(text: str, checked: bool, tip: str = "") -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    made.setToolTip(tip)
    return made


def menu_button(text: str, *sections: list[QAction]) -> QToolButton:
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setObjectName("menu")
    made.setText(text)
    made.setMenu(fill_menu(QMenu(made), sections))
    return made


def fill_menu(menu: QMenu, sections: Iterable[list[QAction]]) -> QMenu:
    menu.setToolTipsVisible(True)
    for section in sections:
        menu.addActions(section)
        menu.addSeparator()
    return menu


def segments(group: QActionGroup) -> QFrame:
    """Buttons that come and go with their actions, since methods differ in their algorithms."""

    def add(action: QAction) -> None:
        layout.addWidget(segment := tool_button(action))
        action.visibleChanged.connect(lambda: segment.setVisible(action.isVisible()))
        segment.setVisible(action.isVisible())

    made = frame("segments", layout := row(margins=(2, 2), spacing=0))
    made.setFixedHeight(31)
    for action in group.actions():
        add(action)
    return made


def middle(*parts: Part, width: int = 460) -> QBoxLayout:
    """A block of parts in the middle of whatever room there is."""
    block = QWidget(maximumWidth=width)
    block.setLayout(column(*parts, spacing=12))
    across = row(STRETCH, block, STRETCH, margins=(16, 0))
    across.setStretchFactor(block, 1000)
    return column(STRETCH, across, STRETCH)


def row(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, spacing)


def frame(name: str, layout: QLayout) -> QFrame:
    """A layout in a frame that the style sheet knows by name."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def header(*parts: Part) -> QFrame:
    made = frame("header", row(*parts, margins=(12, 0)))
    made.setFixedHeight(45)
    return made


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    font: QFont,
    colour: str,
    align: Qt.AlignmentFlag = CENTRE,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
) -> None:
    """One line, by default shortened in the middle so that a name keeps its ending."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, elide, int(box.width()))
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, shown)


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[Part], margins: tuple[int, int], spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*margins, *margins)
    box.setSpacing(spacing)
    for part in parts:
        match part:
            case QWidget():
                box.addWidget(part)
            case QLayout():
                box.addLayout(part)
            case int():
                box.addSpacing(part)
            case None:
                box.addStretch(1)
    return box
