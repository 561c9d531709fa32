import networkx as nx
import numpy as np
import pytest

from phylo_core import ROOT
from phylo_core.forests.edmonds import cheapest_branching
from planted import count_roots, is_forest, random_costs, total_cost

DEAR = 1000


def least_by_networkx(costs, root_cost):
    graph = nx.DiGraph()
    for parent, child in np.argwhere(costs < root_cost).tolist():
        graph.add_edge(parent, child, weight=root_cost - costs[parent, child])
    return len(costs) * root_cost - nx.maximum_branching(graph).size("weight")


@pytest.mark.parametrize("root_cost", [None, 0.0, -1.0, 1.5])
@pytest.mark.parametrize("missing", [0.0, 0.5, 0.85])
@pytest.mark.parametrize("ties", [False, True])
def test_it_is_as_cheap_as_networkx(ties, missing, root_cost):
    price = DEAR if root_cost is None else root_cost
    for seed in range(30):
        costs = random_costs(seed, 2 + seed % 15, ties=ties, missing=missing)
        forest = cheapest_branching(costs, root_cost=root_cost)
        assert is_forest(forest, costs)
        paid = total_cost(costs, forest) + price * count_roots(forest)
        assert paid == pytest.approx(least_by_networkx(costs, price))


def test_a_cycle_is_entered_where_that_saves_most():
    costs = np.array([[np.inf, 5, 6], [np.inf, np.inf, 4], [np.inf, 1, np.inf]])
    assert cheapest_branching(costs).tolist() == [ROOT, 2, 0]


@pytest.mark.parametrize("size", [0, 1, 3])
def test_without_edges_every_node_is_a_root(size):
    assert cheapest_branching(np.full((size, size), np.inf)).tolist() == [ROOT] * size


def test_the_matrix_is_left_as_it_was():
    cheapest_branching(costs := random_costs(0, 8))
    assert np.array_equal(costs, random_costs(0, 8))
