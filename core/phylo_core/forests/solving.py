"""The forests of a whole set. Groups that no edge joins are solved apart, as if alone."""

from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import ROOT, Array
from phylo_core.compare.odds import parent_probabilities
from phylo_core.forests.fusion import Reconstruction, reconstruct
from phylo_core.settings import Settings
from phylo_core.table import Table, connected
from phylo_core.work import Stage, Work

SOLVING = Stage("Building forests", 0.87, 0.9)


def solve(
    costs: Table, size: int, settings: Settings, work: Work
) -> tuple[Reconstruction, Table | None]:
    """Every algorithm's forest and, if the costs are log odds, each edge's probability."""
    learned = settings.method == "learned"
    apart = connected(size, costs) if learned else []
    shares = ((np.array(nodes), parent_probabilities(costs.among(nodes))[0]) for nodes in apart)
    probabilities = Table.joined(((nodes, Table.of(share, 0.0)) for nodes, share in shares), 0.0)
    parts = apart if settings.separable else [list(range(size))]

    def one(nodes: list[int], own: Work) -> Reconstruction:
        return reconstruct(costs.among(nodes), settings, own)

    results = work.share(SOLVING, one, parts, list(map(len, parts)))
    whole = combine(size, settings, list(zip(map(np.array, parts), results, strict=True)))
    return whole, probabilities if learned else None


def combine(
    size: int, settings: Settings, parts: Sequence[tuple[Array, Reconstruction]]
) -> Reconstruction:
    """From the forests of separate sets, each given with its nodes. Other nodes are roots."""
    forests = {name: np.full(size, ROOT) for name in (*settings.defaults.weights, "fusion")}
    for nodes, result in parts:
        for name, forest in result.forests.items():
            forests[name][nodes.astype(int)] = np.append(nodes, ROOT)[forest]
    votes = Table.joined(((nodes, result.agreement) for nodes, result in parts), 0.0)
    return Reconstruction(
        forests, Table(0.0, {n: votes.column(n) or {ROOT: 1.0} for n in range(size)})
    )
