"""Every algorithm's forest, and their vote over perturbed matrices (Costa et al. 2014)."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.errors import PhyloError
from phylo_core.forests.edmonds import beyond_any_forest, cheapest_branching
from phylo_core.forests.likeliest import likeliest
from phylo_core.forests.published import StopRule, aob, aok, eaob
from phylo_core.settings import Settings
from phylo_core.table import Table
from phylo_core.work import Stage, Work

FUSING = Stage("Building forests")
DEAREST = 1e100


@dataclass(frozen=True)
class Reconstruction:
    """Each algorithm's forest by its key, "fusion" last.

    `agreement[parent, child]` is an edge's share of the fusion's votes, and
    `agreement[ROOT, child]` the share for its being a root.
    """

    forests: dict[str, Forest]
    agreement: Table


def reconstruct(
    costs: Array, settings: Settings | None = None, work: Work | None = None
) -> Reconstruction:
    """Build the forests of a matrix, by the published method unless `settings` say otherwise.

    `costs[i, j]` is the cost of i being the parent of j. The diagonal is ignored, and infinity or
    NaN marks a pair that cannot be linked.
    """
    settings, work = settings or Settings(method="paper"), work or Work()
    costs = np.array(costs, np.float64)
    if costs.ndim != 2 or costs.shape[0] != costs.shape[1]:
        raise PhyloError(f"The matrix must be square, not {' × '.join(map(str, costs.shape))}")
    size = len(costs)
    if size and (settings.trees or 0) > size:
        raise PhyloError(f"There cannot be {settings.trees} trees among {size} different images")
    costs[np.eye(size, dtype=bool) | ~np.isfinite(costs)] = np.inf
    linked = np.isfinite(costs)
    if abs(costs[linked]).max(initial=0) > DEAREST:
        raise PhyloError(f"Costs must lie within ±{DEAREST:g}. Mark a pair with no link as inf")
    reach = settings.noise_used * costs[linked].std() if linked.any() else 0.0

    def vote(round_: int) -> dict[str, Forest]:
        noisy = costs.copy()
        noisy[linked] += np.random.default_rng(round_).uniform(-reach, reach, linked.sum())
        return _single_forests(noisy, settings, settings.voters)

    votes, counts = np.zeros((size + 1, size)), []
    for ballots in work.map(FUSING, vote, range(settings.rounds if linked.any() else 1)):
        for name, weight in settings.voters.items():
            votes[ballots[name], np.arange(size)] += weight
            counts += [int(np.count_nonzero(ballots[name] == ROOT))] * weight
    fused = _elect(costs, votes, trees=sorted(counts)[(len(counts) - 1) // 2])
    forests = _single_forests(costs, settings, settings.defaults.weights)
    return Reconstruction(forests | {"fusion": fused}, Table.of(votes / len(counts), 0.0))


def _single_forests(costs: Array, settings: Settings, names: Collection[str]) -> dict[str, Forest]:
    rule, forests = _stop_rule(settings), {}
    if "aok" in names:
        forests["aok"] = aok(costs, rule)
    if "aob" in names or "eaob" in names:
        forests["aob"] = aob(costs, rule)
        forests["eaob"] = eaob(costs, forests["aob"])
    if "likeliest" in names:
        forests["likeliest"] = likeliest(costs, trees=settings.trees)
    return forests


def _stop_rule(settings: Settings) -> StopRule:
    if settings.trees:
        return StopRule(trees=settings.trees)
    gamma = np.inf if settings.gamma_used is None else settings.gamma_used
    # Learned costs are log odds against being a root, so they have a natural zero.
    return StopRule(gamma, ceiling=0.0 if settings.method == "learned" else np.inf)


def _elect(costs: Array, votes: Array, *, trees: int) -> Forest:
    """The most voted roots, and the most voted branching under them. Costs only break ties."""
    ballot = costs / beyond_any_forest(costs) - votes[:ROOT]
    roots = np.lexsort((-costs.min(axis=0, initial=np.inf), -votes[ROOT]))[:trees]
    ballot[:, roots] = np.inf
    return cheapest_branching(ballot)
