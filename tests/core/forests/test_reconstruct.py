import numpy as np
import pytest

from phylo_core import ROOT, PhyloError, Settings, reconstruct
from phylo_core.settings import METHODS
from planted import count_roots, is_forest, planted_costs, random_costs

methods = pytest.mark.parametrize("method", METHODS)


def paper(costs, **settings):
    return reconstruct(costs, Settings(method="paper", **settings))


def votes(result):
    nodes = range(len(result.forests["fusion"]))
    return np.array([[result.agreement[p, c] for c in nodes] for p in (*nodes, ROOT)])


def lists(result):
    return {name: forest.tolist() for name, forest in result.forests.items()}


@pytest.mark.parametrize("trees", [1, 2, 5])
def test_every_algorithm_finds_a_planted_forest(trees):
    truth, costs = planted_costs(trees, 30, trees)
    found = lists(reconstruct(costs))
    assert found == dict.fromkeys(["aok", "aob", "eaob", "fusion"], truth.tolist())


@methods
@pytest.mark.parametrize("missing", [0.0, 0.6, 1.0])
@pytest.mark.parametrize("ties", [False, True])
def test_any_matrix_gives_valid_forests(method, ties, missing):
    for seed in range(40):
        size = seed % 13
        costs = random_costs(seed, size, ties=ties, missing=missing)
        trees = 1 + seed % size if size and seed % 2 else None
        result = reconstruct(costs, Settings(method=method, rounds=3, trees=trees))
        assert all(is_forest(forest, costs) for forest in result.forests.values())
        assert votes(result).sum(axis=0) == pytest.approx(np.ones(size))


@methods
@pytest.mark.parametrize("seed", range(10))
def test_relabelling_the_matrix_relabels_the_forests(method, seed):
    costs, order = random_costs(seed, 12), np.random.default_rng(seed).permutation(12)
    settings = Settings(method=method, rounds=1)
    before = reconstruct(costs, settings).forests
    after = reconstruct(costs[np.ix_(order, order)], settings).forests
    old_label = np.append(order, ROOT)
    for name in before.keys() - {"fusion"}:
        assert old_label[after[name]].tolist() == before[name][order].tolist()


def test_the_diagonal_is_ignored_and_nan_is_a_missing_edge():
    costs = random_costs(1, 10, missing=0.4)
    spelt = np.where(np.isinf(costs), np.nan, costs)
    np.fill_diagonal(spelt, -100)
    assert lists(reconstruct(spelt)) == lists(reconstruct(costs))


def test_the_votes_are_the_same_on_every_run():
    first, second = (paper(random_costs(2, 12), noise=0.5) for _ in range(2))
    assert first.agreement == second.agreement


@pytest.mark.parametrize(("gamma", "trees"), [(0, 10), (2, 3), (1000, 1)])
def test_gamma_sets_where_the_stop_rule_cuts(gamma, trees):
    result = paper(planted_costs(0, 20, 3)[1], gamma=gamma)
    assert {count_roots(forest) for forest in result.forests.values()} == {trees}


@methods
@pytest.mark.parametrize("trees", [1, 4, 12])
def test_a_known_number_of_trees_replaces_the_stop_rule(method, trees):
    result = reconstruct(random_costs(3, 12), Settings(method=method, trees=trees, rounds=5))
    assert {count_roots(forest) for forest in result.forests.values()} == {trees}


def test_noise_splits_the_votes():
    quiet, loud = (paper(random_costs(4, 12), noise=n, fused=("aok",)) for n in (0, 1))
    assert set(votes(quiet).flat) == {0, 1}
    assert votes(loud).max(axis=0).mean() < 0.7


@pytest.mark.parametrize("rounds", [1, 7])
def test_each_algorithm_votes_once_a_round(rounds):
    cast = votes(paper(random_costs(5, 12), noise=1, rounds=rounds)) * 3 * rounds
    assert cast == pytest.approx(cast.round())
    assert cast[cast > 0].min() == pytest.approx(1)


def test_only_the_fused_algorithms_vote():
    costs, names = random_costs(6, 20), ["aok", "aob", "eaob"]
    alone = lists(paper(costs))
    assert alone["aok"] != alone["aob"]
    for name in names:
        assert lists(paper(costs, fused=(name,), noise=0)) == alone | {"fusion": alone[name]}


def test_impossible_requests_name_their_cause():
    with pytest.raises(PhyloError, match="square, not 2 × 3"):
        reconstruct(np.ones((2, 3)))
    with pytest.raises(PhyloError, match="4 trees among 3"):
        paper(np.ones((3, 3)), trees=4)
