from itertools import product

import numpy as np
import pytest

from phylo_core import ROOT
from phylo_core.compare.odds import parent_probabilities
from phylo_core.forests.likeliest import likeliest
from planted import count_roots, is_forest, random_costs, total_cost

matrices = pytest.mark.parametrize(
    "costs",
    [
        random_costs(seed, 1 + seed % 5, ties=ties, missing=missing)
        for seed, ties, missing in product(range(3, 10), [False, True], [0.0, 0.5])
    ],
)


def every_forest(costs):
    options = ([ROOT, *np.flatnonzero(np.isfinite(column))] for column in costs.T)
    return {f: total_cost(costs, f) for f in product(*options) if is_forest(f, costs)}


@matrices
def test_no_forest_is_cheaper(costs):
    forests = every_forest(costs)
    assert forests[tuple(likeliest(costs))] == pytest.approx(min(forests.values()))


@matrices
def test_no_forest_of_as_many_trees_is_cheaper(costs):
    forests = every_forest(costs)
    fewest = min(map(count_roots, forests))
    for trees in range(1, len(costs) + 1):
        found, possible = likeliest(costs, trees=trees), max(trees, fewest)
        assert count_roots(found) == possible
        least = min(cost for forest, cost in forests.items() if count_roots(forest) == possible)
        assert forests[tuple(found)] == pytest.approx(least)


@matrices
def test_probabilities_are_shares_of_the_odds_of_all_forests(costs):
    size = len(costs)
    odds = np.zeros((size + 1, size))
    for forest, cost in every_forest(costs).items():
        odds[list(forest), range(size)] += np.exp(-cost)
    total = odds[:, 0].sum()
    probabilities, log_total = parent_probabilities(costs)
    assert probabilities == pytest.approx(odds / total, abs=1e-9)
    assert log_total == pytest.approx(np.log(total))


def test_two_images_that_explain_each_other_equally_are_a_toss_up():
    probabilities, _ = parent_probabilities(np.array([[np.inf, -20], [-20, np.inf]]))
    assert probabilities == pytest.approx(np.array([[0, 0.5], [0.5, 0], [0.5, 0.5]]), abs=1e-6)
