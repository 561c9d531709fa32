"""Where each tree and card lies on the canvas, and which card an arrow key leads to."""

from dataclasses import dataclass, field
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, QSizeF

from phylo_core import ROOT
from phylo_gui.forest.routes import Routes
from phylo_gui.state.outlook import Outlook
from phylo_gui.state.shelves import CARD, PADDING, ROW_GAP, Block, Pair


@dataclass
class Places:
    """Where everything lies.

    Attributes:
        ghosts: The card of each missing ancestor, and the roots that hang from it.
        captions: The frame around each labelled group of trees.
    """

    cards: dict[int, QRectF] = field(default_factory=dict)
    ghosts: list[tuple[QRectF, list[int]]] = field(default_factory=list)
    captions: list[tuple[QRectF, str]] = field(default_factory=list)
    panels: list[QRectF] = field(default_factory=list)

    @cached_property
    def routes(self) -> Routes:
        return Routes([*self.cards.values(), *(card for card, _ in self.ghosts)])


class Scene:
    """One algorithm's trees, on shelves that together come closest to the shape of a view."""

    def __init__(self, outlook: Outlook, algorithm: str) -> None:
        self.outlook, self.analysis, self.algorithm = outlook, outlook.analysis, algorithm
        self.links = outlook.links[algorithm]
        self._shelves, self.bounds = outlook.shelves[algorithm], QRectF()
        self._corners: list[Pair] = []
        self._places: Places | None = None

    @property
    def places(self) -> Places:
        """They wait until they are needed, since a new view is arranged several times."""
        if not self._places:
            self._places = Places()
            for block, corner in zip(self._shelves.blocks, self._corners, strict=True):
                self._place(self._places, block, *corner)
        return self._places

    @property
    def cards(self) -> dict[int, QRectF]:
        return self.places.cards

    def arrange(self, view: QSizeF) -> None:
        corners, size = self._shelves.best(view)
        if corners != self._corners:
            self._corners, self.bounds, self._places = corners, QRectF(0, 0, *size), None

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

    def _place(self, places: Places, block: Block, left: float, top: float) -> None:
        if block.caption:
            places.captions.append((QRectF(left, top, *block.size), block.caption))
        width, step = CARD.width(), CARD.height() + ROW_GAP
        for tree, (x, y), size in zip(block.trees, block.corners, block.sizes, strict=True):
            places.panels.append(QRectF(x := left + x, y := top + y, *size))
            for node, (offset, depth) in tree.items():
                corner = QPointF(x + PADDING + offset * width, y + PADDING + depth * step)
                if node < len(self.links):
                    places.cards[node] = QRectF(corner, CARD)
                else:
                    roots = [root for root, (_, level) in tree.items() if level == 1]
                    places.ghosts.append((QRectF(corner, CARD), roots))


def scale_to_fit(bounds: QRectF, view: QSizeF) -> float:
    return min(view.width() / bounds.width(), view.height() / bounds.height())
