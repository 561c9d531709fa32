import numpy as np
import pytest

from phylo_core.images.turns import TURNS, Turn

PIXELS = np.arange(12, dtype=np.uint8).reshape(3, 4)


@pytest.mark.parametrize("turn", TURNS.values())
def test_a_turn_moves_pixels_as_its_map_says(turn):
    x, y, _ = (turn.affine((4, 3)) @ [1, 0, 1]).astype(int)
    assert turn(PIXELS)[y, x] == PIXELS[0, 1]
    assert np.array_equal(turn.inverse(turn(PIXELS)), PIXELS)
    backward = np.linalg.inv(turn.affine((4, 3)))
    assert Turn.undoing(backward, (4, 3), turn.size((4, 3)), within=0.1) == turn


def test_a_shift_is_no_turn():
    assert (
        Turn.undoing(np.array([[1, 0, 3], [0, 1, 0], [0, 0, 1]]), (40, 30), (40, 30), within=2)
        is None
    )
