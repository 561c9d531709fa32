import numpy as np

from phylo_core import ROOT
from phylo_core.table import Table, connected, spanning
from planted import random_costs


def test_a_table_keeps_a_matrix_and_only_its_set_values():
    costs = random_costs(0, 6, missing=0.5)
    table = Table.of(costs, np.inf)
    assert np.array_equal(table.among([4, 0, 2]), costs[np.ix_([4, 0, 2], [4, 0, 2])])
    assert len(list(table)) == np.isfinite(costs).sum()


def test_joined_tables_take_new_numbers_but_the_root_keeps_its_own():
    part = Table.of(np.array([[0, 0.75], [0, 0], [1, 0.25]]), 0.0)
    whole = Table.joined([(np.array([7, 3]), part)], 0.0)
    assert (whole[7, 3], whole[ROOT, 3], whole[3, 7], whole[0, 1]) == (0.75, 0.25, 0, 0)


def test_connected_groups():
    assert connected(6, [(4, 1), (5, 3), (1, 5)]) == [[0], [1, 3, 4, 5], [2]]


def test_spanning_drops_each_edge_that_closes_a_cycle():
    assert spanning(4, [(0, 1), (2, 3), (1, 0), (1, 2), (0, 3)]) == [(0, 1), (2, 3), (1, 2)]
