"""The forests of a whole set. Groups that no edge joins are solved apart, as if alone."""

import numpy as np

from phylo_core.arrays import ROOT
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
    # The published stop rule, and a known number of trees, look at all edges together.
    together = settings.trees or settings.gamma_used is not None
    parts = [list(range(size))] if together else apart

    def one(nodes: list[int], own: Work) -> Reconstruction:
        return reconstruct(costs.among(nodes), settings, own)

    results = list(zip(parts, work.share(SOLVING, one, parts, list(map(len, parts))), strict=True))
    forests = {name: np.full(size, ROOT) for name in (*settings.defaults.weights, "fusion")}
    for nodes, result in results:
        for name, forest in result.forests.items():
            forests[name][nodes] = np.array([*nodes, ROOT])[forest]
    agreement = Table.joined(
        ((np.array(nodes), result.agreement) for nodes, result in results), 0.0
    )
    return Reconstruction(forests, agreement), probabilities if learned else None
