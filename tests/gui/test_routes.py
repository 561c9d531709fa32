from itertools import pairwise, permutations

import pytest
from PySide6.QtCore import QRectF

from phylo_gui.forest.routes import Routes


@pytest.mark.parametrize("number", range(3))
def test_a_route_joins_two_cards_and_crosses_none(number):
    rows = {0: [1.5], 1: [0.25, 1.25, 2.25, 4], 2: [0, 1, 2, 3, 4], 3: [0.5, 1.5, 3.7], 4: [1, 3]}
    cards = [QRectF(132 * x, 164 * row, 132, 130) for row in rows for x in rows[row]]
    for one, other in permutations(cards, 2):
        corners = Routes(cards).between(one, other, number)
        assert one.contains(corners[0]) and other.contains(corners[-1])
        for start, end in pairwise(corners):
            stretch = QRectF(start, end).normalized().adjusted(-1, -1, 1, 1)
            assert not any(card.adjusted(3, 3, -3, -3).intersects(stretch) for card in cards)
