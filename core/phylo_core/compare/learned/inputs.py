"""What the networks see of an edge: its own evidence, its reverse's, and how its rivals fared."""

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.learned.contests import PULL
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.residuals import SUMMARY
from phylo_core.compare.learned.terms import QUICK_TERMS

# The features by which candidates are ranked: how well a replay matched, and the residual.
_RANKED = np.r_[:SUMMARY, SUMMARY + QUICK_TERMS + 1 + np.arange(8)]


def for_screening(evidence: Evidence) -> Array:
    marks = evidence.features[:, _RANKED]
    measured = marks != 0
    best = np.full((evidence.size, marks.shape[1]), np.inf, np.float32)
    np.minimum.at(best, evidence.children, np.where(measured, marks, np.inf))
    behind = np.where(measured, np.arcsinh(5 * (marks - best[evidence.children])), 0)
    both = np.hstack([evidence.features, behind])
    return np.hstack([both, both[evidence.reverse]])


def for_judging(evidence: Evidence, belief: Array, apart: Array) -> Array:
    """`belief` is each edge's probability so far, and tells what kin each rival probably is.

    `apart` is, for each contest, the probability that the rival is kin but not made from the child.
    """
    ours, theirs = evidence.rivals.T
    parent, child, rival = evidence.parents[ours], evidence.children[ours], evidence.parents[theirs]

    def pooled(values: Array, weights: Array) -> list[Array]:
        sums = np.zeros((len(evidence.parents), values.shape[1] + 1), np.float32)
        starts = np.flatnonzero(np.diff(ours, prepend=-1))
        weighted = np.c_[values, np.ones(len(values))] * weights[:, None]
        sums[ours[starts]] = np.add.reduceat(weighted, starts)
        return [sums[:, :-1] / (sums[:, -1:] + 0.01), np.log(sums[:, -1:] + 1e-3)]

    gaps = np.arcsinh(5 * (evidence.features[ours] - evidence.features[theirs]))
    competing = 1e4 * belief[rival, child] ** 0.7 + 0.1
    pull = evidence.contests[:, PULL].clip(0, 0.4)
    columns = [
        evidence.features,
        evidence.features[evidence.reverse],
        *pooled(np.hstack([evidence.contests, gaps]), competing),
        *pooled(evidence.contests, belief[rival, parent]),
        *pooled(evidence.contests, belief[parent, rival]),
        *pooled(evidence.contests, belief[child, rival]),
        # The witnesses that help the most, and those that help the least.
        *pooled(evidence.contests, apart * np.exp(15 * pull)),
        *pooled(evidence.contests, apart * np.exp(15 * (0.4 - pull))),
    ]
    return np.hstack(columns, dtype=np.float32)
