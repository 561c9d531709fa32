"""The key to the canvas's lines. It lists only those that the forest has."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phylo_core import ROOT
from phylo_core.report.links import WEAK
from phylo_gui.forest.lines import Line, arrowhead
from phylo_gui.state.outlook import Outlook
from phylo_gui.state.session import Session
from phylo_gui.widgets.flow import Flow
from phylo_gui.widgets.parts import label, row

KEY = {
    "Parent to child": (Line.FIRM, True, "The upper image is the closest ancestor present"),
    "Direction unknown": (Line.FIRM, False, "Either image may have been made from the other"),
    "Weak": (Line.WEAK, True, f"Confidence, or else agreement, is under {WEAK:.0%}"),
    "Disputed": (Line.DISPUTED, True, "The algorithms give this image different parents"),
    "Pasted in": (Line.PASTED, True, "The outlined part of one image was pasted into the other"),
    "Shares a region": (Line.SHARED, False, "Both show the outlined part, and each shows more"),
    "Your decision": (Line.ANALYST, True, "An edge that the analyst confirmed or reversed"),
    "Overruled": (Line.OVERRULED, True, "Phylo's own answer, before the analyst's decisions"),
}
CHANGES, CONFIDENCE = "What changed", "Confidence"


class Stroke(QWidget):
    def __init__(self, line: Line, arrow: bool) -> None:
        super().__init__()
        self.setFixedSize(26, 12)
        self._line, self._arrow = line, arrow

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen := self._line.pen())
            painter.drawLine(QLineF(1, 6, 20 if self._arrow else 25, 6))
            if self._arrow:
                painter.setPen(pen.color())
                painter.setBrush(pen.color())
                painter.drawPolygon(arrowhead(QPointF(25, 6), QPointF(0, 6), 6))


class Legend(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.entries = session, dict[str, QWidget]()
        self.setLayout(flow := Flow(14, 3))
        badge = label("99%", "badge", size=10, bold=True)
        badge.setFixedHeight(14)
        tag = label("50%, crop", "tag", size=10)
        tag.setFixedHeight(16)
        for words, sample, meaning in (
            *((words, Stroke(line, arrow), tip) for words, (line, arrow, tip) in KEY.items()),
            (CHANGES, tag, "Above an image. A bare 50% means half the width and height"),
            (CONFIDENCE, badge, "The probability that this parent, or being a root, is right"),
        ):
            entry = self.entries[words] = QWidget(toolTip=meaning)
            entry.setLayout(row(sample, label(words, "muted", size=12), spacing=6))
            flow.addWidget(entry)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if outlook := self._session.outlook:
            for words, present in _present(outlook).items():
                self.entries[words].setVisible(present)


def _present(outlook: Outlook) -> dict[str, bool]:
    analysis = outlook.analysis
    edges = [link for links in outlook.links.values() for link in links if link.parent != ROOT]
    return {
        "Parent to child": bool(edges),
        "Direction unknown": any(link.undirected for link in edges),
        "Weak": any(link.weak and not link.undirected for link in edges),
        "Disputed": bool(analysis.disputes),
        "Pasted in": bool(analysis.donors),
        "Shares a region": bool(analysis.overlaps),
        "Your decision": any(link.decided for link in edges),
        "Overruled": bool(outlook.overruled),
        CHANGES: bool(edges),
        CONFIDENCE: analysis.probabilities is not None,
    }
