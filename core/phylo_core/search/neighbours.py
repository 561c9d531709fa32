"""The search index, in memory for one analysis, so that unrelated pictures are never paired."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from phylo_core.arrays import Array
from phylo_core.matching.gists import PATTERN
from phylo_core.matching.keypoints import Keypoints
from phylo_core.matching.views import View
from phylo_core.search.model import SHIPPED, Model
from phylo_core.search.postings import SHELF, Postings
from phylo_core.search.vocabulary import Vocabulary
from phylo_core.work import Stage, Work

INDEXING = Stage("Indexing keypoints", 0.35, 0.36)
BY_KEYPOINTS = 16
BY_GIST = 4
ASKED = 60
SMALL_PART = 0.2


class Neighbours:
    """Finds the few views that may show the same as a given one."""

    def __init__(self, views: Sequence[View], work: Work) -> None:
        self._vocabulary = _vocabulary()
        codes = work.map(
            INDEXING, lambda view: self._vocabulary.encode(view.keypoints.descriptors), views
        )
        words, signatures = ([code[part].tobytes() for code in codes] for part in (0, 1))
        known = len(self._vocabulary.centres)
        self._shelves = [
            Postings.of(words[start : start + SHELF], signatures[start : start + SHELF], known)
            for start in range(0, len(views), SHELF)
        ]
        uses = 1 + sum(np.diff(shelf.starts) for shelf in self._shelves)
        self._rarity = np.log1p(len(views) / uses).astype(np.float32)
        self._gists = _halved(np.array([view.gist.pattern for view in views])).T.copy()
        self._palettes = np.array([view.gist.colours for view in views])

    def __call__(self, view: View, allowed: Array) -> Array:
        """The indices of the likeliest among the views that `allowed` marks."""
        keypoints = view.keypoints
        votes = np.maximum(self._votes(keypoints), self._votes(keypoints.mirrored))
        gists = (_halved(view.gist.turned) @ self._gists).max(axis=0)
        voted = _highest(votes, allowed & (votes > 0), BY_KEYPOINTS)
        return np.union1d(voted, _highest(gists, allowed, BY_GIST))

    def with_colours(self, colours: Array, allowed: Array) -> Array:
        """The views of which some small part could have these colours, likeliest first."""
        some = np.flatnonzero(colours)
        room = self._palettes[:, some] / np.float32(SMALL_PART)
        held = np.minimum(room, colours[some]).sum(axis=1)
        best = _highest(held, allowed, BY_KEYPOINTS)
        return np.asarray(best[np.argsort(-held[best], kind="stable")])

    def _votes(self, keypoints: Keypoints) -> Array:
        codes = self._vocabulary.encode(keypoints.descriptors[:ASKED], choices=2)
        return np.concatenate([shelf.votes(*codes, self._rarity) for shelf in self._shelves])


@cache
def _vocabulary() -> Vocabulary:
    return Model.from_bytes(SHIPPED.read_bytes()).vocabulary


def _halved(patterns: Array) -> Array:
    """Every query scans them all, and at a quarter of the size they stay in the cache."""
    across, down = (side // 2 for side in PATTERN)
    return np.asarray(patterns.reshape(-1, down, 2, across, 2).sum((2, 4))).reshape(
        -1, down * across
    )


def _highest(scores: Array, allowed: Array, count: int) -> Array:
    among = np.flatnonzero(allowed)
    return among if len(among) <= count else among[np.argpartition(-scores[among], count)[:count]]
