"""The way from one card to another that keeps to the gaps between the rest."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

CLEARANCE, LANE_WIDTH, LANES = 3, 4, 3


class Routes:
    """Each is found when it is first drawn. Those with successive numbers keep apart."""

    def __init__(self, cards: list[QRectF]) -> None:
        self._cards, self._corners = cards, np.array([card.getCoords() for card in cards]).T
        self._found: dict[int, list[QPointF]] = {}

    def between(self, one: QRectF, other: QRectF, number: int) -> list[QPointF]:
        """The corners, from a side of one card to a side of the other."""
        if number not in self._found:
            (left, top, right, bottom), span = self._corners, one | other
            across = (left < span.right() + one.width()) & (right > span.left() - one.width())
            inside = np.flatnonzero(across & (top < span.bottom()) & (bottom > span.top()))
            cards = [card for n in inside if (card := self._cards[n]) not in (one, other)]
            self._found[number] = _route(one, other, cards, LANE_WIDTH * (number % LANES))
        return self._found[number]


def _route(one: QRectF, other: QRectF, between: list[QRectF], lane: float) -> list[QPointF]:
    x = _nearer_side(one, other.center().x())
    start = QPointF(x, one.center().y() + 2 * lane)
    end = QPointF(_nearer_side(other, one.center().x()), other.center().y() + 2 * lane)
    down = other.top() > one.top()

    def gap_before(card: QRectF) -> float:
        """Level cards are passed above, clear of the lines to their children."""
        above = down or one.top() == other.top()
        return card.top() - CLEARANCE - lane if above else card.bottom() + CLEARANCE + lane

    if one.top() == other.top() and not any(map((one | other).intersects, between)):
        return [start, end]
    corners = [start]
    for card in sorted(between, key=QRectF.top, reverse=not down):
        before_end = card.bottom() < other.top() if down else card.top() > other.bottom()
        if before_end and card.left() + 1 < x < card.right() - 1:
            turn, x = QPointF(x, gap_before(card)), _nearer_side(card, end.x())
            corners += [turn, QPointF(x, turn.y())]
    return [*corners, QPointF(x, y := gap_before(other)), QPointF(end.x(), y), end]


def _nearer_side(card: QRectF, x: float) -> float:
    return card.right() if x > card.center().x() else card.left()
