"""Where each tree and card lies on the canvas, and which card an arrow key leads to."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSizeF

from phylo_core import ROOT, Analysis
from phylo_core.forests.trees import tidy_layout
from phylo_gui.links import Link, links

CARD = QSizeF(132, 130)
ROW_GAP, PADDING, TREE_GAP = 34, 12, 14
WIDTHS_TRIED = 24


class Scene:
    """One algorithm's trees, on shelves that together come closest to the shape of a view."""

    def __init__(self, analysis: Analysis, algorithm: str) -> None:
        self.analysis, self.algorithm = analysis, algorithm
        self.links: list[Link] = links(analysis, algorithm)
        self._trees = tidy_layout(analysis.forests[algorithm])
        self.cards: dict[int, QRectF] = {}
        self.panels: list[QRectF] = []
        self.bounds = QRectF()
        self.arrange(QSizeF(4, 3))

    def arrange(self, view: QSizeF) -> None:
        sizes = [_size(tree) for tree in self._trees]
        least, most = max(s.width() for s in sizes), sum(s.width() + TREE_GAP for s in sizes)
        widths = (least * (most / least) ** (i / WIDTHS_TRIED) for i in range(WIDTHS_TRIED + 1))
        self.panels = max(
            (list(_shelve(sizes, width + 1)) for width in widths),
            key=lambda panels: scale_to_fit(_union(panels), view),
        )
        self.bounds = _union(self.panels)
        self.cards = {
            node: _card(*place).translated(panel.topLeft())
            for tree, panel in zip(self._trees, self.panels, strict=True)
            for node, place in tree.items()
        }

    def node_at(self, point: QPointF) -> int | None:
        return next((node for node, card in self.cards.items() if card.contains(point)), None)

    def neighbour(self, node: int | None, across: int, down: int) -> int:
        """Up is the parent and down a child. Otherwise it is the nearest card that way."""
        if node is None:
            return next(iter(self.cards))
        if down < 0 and self.links[node].parent != ROOT:
            return self.links[node].parent
        steps = {n: card.center() - self.cards[node].center() for n, card in self.cards.items()}
        children = [link.node for link in self.links if link.parent == node and down > 0]
        ahead = children or [n for n, s in steps.items() if s.x() * across + s.y() * down > 1]
        stray = 8 if across else 1
        return min(ahead, key=lambda n: abs(steps[n].x()) + stray * abs(steps[n].y()), default=node)


def scale_to_fit(bounds: QRectF, view: QSizeF) -> float:
    return min(view.width() / bounds.width(), view.height() / bounds.height())


def _card(offset: float, depth: int) -> QRectF:
    corner = QPointF(PADDING + offset * CARD.width(), PADDING + depth * (CARD.height() + ROW_GAP))
    return QRectF(corner, CARD)


def _size(tree: dict[int, tuple[float, int]]) -> QSizeF:
    offsets, depths = zip(*tree.values(), strict=True)
    last = _card(max(offsets), max(depths))
    return QSizeF(last.right() + PADDING, last.bottom() + PADDING)


def _shelve(sizes: list[QSizeF], width: float) -> Iterator[QRectF]:
    left = top = bottom = 0.0
    for size in sizes:
        if left + size.width() > width:
            left, top = 0.0, bottom + TREE_GAP
        yield QRectF(QPointF(left, top), size)
        left, bottom = left + size.width() + TREE_GAP, max(bottom, top + size.height())


def _union(panels: list[QRectF]) -> QRectF:
    return QRectF(0, 0, max(p.right() for p in panels), max(p.bottom() for p in panels))
