"""Gathering pictures into families, including copies whose common source is missing."""

from collections.abc import Callable

import numpy as np

from phylo_core.arrays import ROOT, Array
from phylo_core.table import connected

SUREST_VOTE = 6


def gather(
    kinship: Array, probabilities: Array, differ: Callable[[int, int], bool]
) -> list[list[int]]:
    """Start from the probable edges, then join sets whose pairs are, on average, likely kin.

    `kinship` holds each pair's log odds, and NaN where it was not measured. Two sets stay apart
    if their roots plainly `differ`, as do the host of a paste and its donor.
    """
    size = len(kinship)
    sets = connected(size, zip(*np.nonzero(probabilities[:size] > 0.5), strict=True))
    member = np.zeros((len(sets), size))
    for row, nodes in zip(member, sets, strict=True):
        row[nodes] = 1
    votes = member @ np.nan_to_num(kinship).clip(-SUREST_VOTE, SUREST_VOTE) @ member.T
    counts = member @ np.isfinite(kinship) @ member.T
    while True:
        np.fill_diagonal(votes, 0)
        means = votes / np.maximum(counts, 1)
        kept, taken = divmod(int(means.argmax()), len(sets))
        if means[kept, taken] <= 0:
            return [sorted(nodes) for nodes in sets if len(nodes) > 1]
        roots = (max(sets[s], key=lambda node: probabilities[ROOT, node]) for s in (kept, taken))
        if differ(*roots):
            votes[kept, taken] = votes[taken, kept] = -np.inf
            continue
        sets[kept], sets[taken] = sets[kept] + sets[taken], []
        for sums in (votes, votes.T, counts, counts.T):
            sums[kept] += sums[taken]
            sums[taken] = 0
