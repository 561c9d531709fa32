"""Where each tree and card lies on the canvas, and which card an arrow key leads to."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF

from phylo_core import ROOT
from phylo_gui.forest.plan import Group, Tree
from phylo_gui.outlook import Outlook

CARD = QSizeF(132, 130)
ROW_GAP, PADDING, TREE_GAP, CAPTION = 34, 12, 14, 30
CAPTION_WIDTH = 220
WIDTHS_TRIED = 24

Pair = tuple[float, float]


class Scene:
    """One algorithm's trees, on shelves that together come closest to the shape of a view.

    Attributes:
        ghosts: The card of each missing ancestor, and the roots that hang from it.
        captions: The frame around each labelled group of trees.
    """

    def __init__(self, outlook: Outlook, algorithm: str) -> None:
        self.outlook, self.analysis, self.algorithm = outlook, outlook.analysis, algorithm
        self.links = outlook.links[algorithm]
        self._blocks = [_Block(group) for group in outlook.plans[algorithm]]
        sizes = [block.size for block in self._blocks]
        least, most = max(w for w, _ in sizes), sum(w + TREE_GAP for w, _ in sizes)
        widths = (least * (most / least) ** (i / WIDTHS_TRIED) for i in range(WIDTHS_TRIED + 1))
        self._shelvings = [_shelve(sizes, width + 1) for width in widths]
        self._corners: list[Pair] = []
        self.cards: dict[int, QRectF] = {}
        self.ghosts: list[tuple[QRectF, list[int]]] = []
        self.captions: list[tuple[QRectF, str]] = []
        self.panels: list[QRectF] = []
        self.bounds = QRectF()

    def arrange(self, view: QSizeF) -> None:
        across, down = view.width(), view.height()
        corners, size = min(
            self._shelvings, key=lambda each: max(each[1][0] / across, each[1][1] / down)
        )
        if corners != self._corners:
            self._corners, self.bounds = corners, QRectF(0, 0, *size)
            self.cards, self.ghosts, self.captions, self.panels = {}, [], [], []
            for block, corner in zip(self._blocks, corners, strict=True):
                self._place(block, *corner)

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

    def _place(self, block: "_Block", left: float, top: float) -> None:
        if block.group.caption:
            self.captions.append((QRectF(left, top, *block.size), block.group.caption))
        width, step = CARD.width(), CARD.height() + ROW_GAP
        for tree, (x, y), size in zip(block.group.trees, block.corners, block.sizes, strict=True):
            self.panels.append(QRectF(x := left + x, y := top + y, *size))
            for node, (offset, depth) in tree.items():
                corner = QPointF(x + PADDING + offset * width, y + PADDING + depth * step)
                if node < len(self.links):
                    self.cards[node] = QRectF(corner, CARD)
                else:
                    roots = [root for root, (_, level) in tree.items() if level == 1]
                    self.ghosts.append((QRectF(corner, CARD), roots))


class _Block:
    """A group's trees in their own frame."""

    def __init__(self, group: Group) -> None:
        self.group, self.sizes = group, [_size(tree) for tree in group.trees]
        self.corners, self.size = [(0.0, 0.0)], self.sizes[0]
        if group.caption:
            area = sum(width * height for width, height in self.sizes)
            corners, (width, height) = _shelve(self.sizes, 2.2 * math.sqrt(area))
            self.size = max(width + 2 * PADDING, CAPTION_WIDTH), height + CAPTION + PADDING
            self.corners = [(x + (self.size[0] - width) / 2, y + CAPTION) for x, y in corners]


def scale_to_fit(bounds: QRectF, view: QSizeF) -> float:
    return min(view.width() / bounds.width(), view.height() / bounds.height())


def _size(tree: Tree) -> Pair:
    offset, depth = map(max, zip(*tree.values(), strict=True))
    height = (depth + 1) * (CARD.height() + ROW_GAP) - ROW_GAP
    return (offset + 1) * CARD.width() + 2 * PADDING, height + 2 * PADDING


def _shelve(sizes: list[Pair], limit: float) -> tuple[list[Pair], Pair]:
    """The top left corner of each box, and the size of them all."""
    left = top = right = bottom = 0.0
    corners = []
    for width, height in sizes:
        if left and left + width > limit:
            left, top = 0.0, bottom + TREE_GAP
        corners.append((left, top))
        right, bottom = max(right, left + width), max(bottom, top + height)
        left += width + TREE_GAP
    return corners, (right, bottom)
