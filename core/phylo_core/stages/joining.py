"""Putting together the analyses of groups that have nothing in common."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Array
from phylo_core.compare.comparison import Comparison
from phylo_core.forests.solving import combine
from phylo_core.table import Table


def join(whole: Analysis, parts: Sequence[tuple[Array, Analysis]]) -> Analysis:
    """Fill in an unsolved analysis from parts, each given with its nodes. The rest are roots."""
    size = len(whole.images)
    odds = Table.joined(((nodes, part.probabilities or Table(0.0)) for nodes, part in parts), 0.0)
    return replace(
        whole,
        comparison=Comparison.joined([(nodes, part.comparison) for nodes, part in parts]),
        reconstruction=combine(
            size, whole.settings, [(n, part.reconstruction) for n, part in parts]
        ),
        probabilities=Table(0.0, {node: odds.column(node) or {ROOT: 1.0} for node in range(size)}),
        changes={
            (int(nodes[parent]), int(nodes[child])): changes
            for nodes, part in parts
            for (parent, child), changes in part.changes.items()
        },
    )


def side_by_side(parts: Sequence[Analysis]) -> Analysis:
    """One analysis of the groups that a run has finished so far."""
    ends = np.cumsum([len(part.images) for part in parts])
    images, copies = [i for p in parts for i in p.images], [c for p in parts for c in p.copies]
    whole = replace(parts[0], images=images, copies=copies)
    return join(whole, list(zip(np.split(np.arange(ends[-1]), ends[:-1]), parts, strict=True)))
