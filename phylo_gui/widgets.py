"""Small pieces that every panel uses. All text passes through here as plain text."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QFont, QPainter
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QToolButton, QWidget

from phylo_gui import theme

LEFT, CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter
STRETCH = None

Part = QWidget | QLayout | int | None
"""A widget, a layout, a gap in pixels, or `STRETCH`."""


def label(text: str = "", name: str = "", *, size: int = 13, bold: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(name)
    made.setFont(theme.font(size, bold=bold))
    return made


def tooltip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so the only safe one is escaped markup."""
    return f"<p style='white-space: pre'>{html.escape(chr(10).join(lines))}</p>"


def tool_button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    return button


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
) -> None:
    """One line, shortened in the middle so that a name keeps its ending."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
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
