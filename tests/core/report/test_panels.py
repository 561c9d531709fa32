import numpy as np
import pytest

from phylo_core import ROOT
from phylo_core.forests.trees import trees
from phylo_core.report.panels import COLUMNS, ROWS, cut_into_panels
from planted import random_forest


@pytest.mark.parametrize(
    "forest",
    [np.arange(30) - 1, np.array([ROOT] + [0] * 40), *(random_forest(s, 120, 1) for s in range(5))],
)
def test_panels_fit_a_page_and_hold_each_edge_once(forest):
    drawn = []
    for panel in cut_into_panels(forest, trees(forest)[0]):
        places = panel.places(forest)
        assert all(row <= ROWS - 1 and column < COLUMNS for row, column in places.values())
        _, *children = places
        assert all(forest[child] in places for child in children)
        drawn += children
    assert sorted(drawn) == list(range(1, len(forest)))
