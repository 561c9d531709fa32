from itertools import pairwise

import numpy as np
import pytest

from phylo_core import ROOT
from phylo_core.forests.trees import ancestors, children, root_of_each, tidy_layout, trees
from planted import random_forest

FOREST = np.array([ROOT, 3, 1, ROOT, 3])


def test_walking_a_forest():
    assert root_of_each(FOREST).tolist() == [0, 3, 3, 3, 3]
    assert ancestors(FOREST, 2) == [1, 3]
    assert children(FOREST) == {ROOT: [0, 3], 3: [1, 4], 1: [2]}
    assert trees(FOREST) == [[3, 1, 2, 4], [0]]


def test_a_chain_may_be_deeper_than_the_recursion_limit():
    chain = np.arange(1200) - 1
    assert not root_of_each(chain).any()
    assert tidy_layout(chain)[0][1199] == (0, 1199)


@pytest.mark.parametrize("seed", range(10))
def test_a_layout_is_tidy(seed):
    forest = random_forest(seed, 60, 3)
    below = children(forest)
    for nodes, places in zip(trees(forest), tidy_layout(forest), strict=True):
        assert min(offset for offset, _ in places.values()) == pytest.approx(0)
        for node in nodes:
            assert places[node][1] == len(ancestors(forest, node))
            if offsets := [places[child][0] for child in below[node]]:
                assert places[node][0] == pytest.approx((offsets[0] + offsets[-1]) / 2)
        by_depth = sorted((places[node] for node in nodes), key=lambda place: place[1])
        assert all(b[0] - a[0] > 0.999 for a, b in pairwise(by_depth) if a[1] == b[1])
