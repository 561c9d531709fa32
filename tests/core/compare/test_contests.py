import numpy as np
import pytest

from phylo_core.arrays import LUMA
from phylo_core.compare.learned.contests import PULL, Rival, contests
from phylo_core.compare.learned.tiles import AREA, Tiles

TILES, STEP = 72, 6


def pull(child, parent, witness):
    """The pictures are given as coefficients, before the child is quantised."""
    saved = (child / STEP).round() * STEP
    tiles = Tiles(np.zeros((TILES, 2), int), saved, np.full(AREA, STEP, np.float32), LUMA)
    trust, misses = np.ones(4 * TILES, np.float32), np.zeros(4)
    rivals = [Rival(np.arange(TILES), saved - one, trust, misses) for one in (parent, witness)]
    return contests(rivals, np.array([[0, 1]]), tiles, misses)[0, PULL]


@pytest.mark.parametrize("seed", range(3))
def test_a_witness_tells_a_sibling_from_an_ancestor_that_fits_as_badly(seed):
    rng = np.random.default_rng(seed)
    source, *errors = rng.standard_normal((3, TILES, AREA), np.float32)
    source *= 30
    one, other = (source + 2 * error for error in errors)
    assert pull(child=source, parent=one, witness=other) > 0.3
    assert abs(pull(child=one, parent=source, witness=other)) < 0.1
