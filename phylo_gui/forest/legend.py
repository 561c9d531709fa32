"""The key to the canvas's lines."""

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phylo_core.report.pdf_facts import WEAK
from phylo_gui.forest.drawing import edge_pen
from phylo_gui.session import Session
from phylo_gui.widgets import label, row

KEY = (
    ("Parent to child", "The upper image is the closest ancestor present", False, False),
    ("Weak", f"Confidence is under {WEAK:.0%} (agreement, if the method has none)", False, True),
    ("Disputed", "The algorithms give this image different parents", True, False),
)


class Stroke(QWidget):
    def __init__(self, disputed: bool, weak: bool) -> None:
        super().__init__()
        self.setFixedSize(24, 12)
        self._disputed, self._weak = disputed, weak

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(edge_pen(disputed=self._disputed, weak=self._weak))
            painter.drawLine(QLineF(1, 6, 23, 6))


def legend(session: Session) -> QWidget:
    layout = row(spacing=14)
    for words, meaning, disputed, weak in KEY:
        entry = QWidget(toolTip=meaning)
        entry.setLayout(row(Stroke(disputed, weak), label(words, "muted", size=12), spacing=6))
        layout.addWidget(entry)
    badge = QWidget(toolTip="The probability that this parent, or being a root, is right")
    sample = label("99%", "badge", size=10, bold=True)
    sample.setFixedHeight(14)
    badge.setLayout(row(sample, label("Confidence", "muted", size=12), spacing=6))
    layout.addWidget(badge)
    session.changed.connect(
        lambda: badge.setVisible(
            bool(session.analysis and session.analysis.probabilities is not None)
        )
    )
    made = QWidget()
    made.setLayout(layout)
    return made
