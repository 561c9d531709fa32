"""Gathering the evidence on candidate edges: a quick look at many, then a thorough one at few."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import permutations

import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.learned import frames, residuals
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.fit import QUICK, THOROUGH, fit
from phylo_core.compare.learned.replay import Replayer
from phylo_core.compare.learned.sampling import Pyramid, pyramid
from phylo_core.compare.learned.tiles import Tiles, cut
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.matching.alignment import Alignment
from phylo_core.work import Stage, Work

CUTTING = Stage("Reading compression grids", 0.0, 0.05)
SCREENING = Stage("Screening pairs", 0.05, 0.3)
FITTING = Stage("Fitting likely parents", 0.3, 0.95)
CONTESTING = Stage("Weighing rival parents", 0.95, 1.0)

Measured = Sequence[Array]
"""An edge's refined map and its features, then whatever its contests need."""
Measure = Callable[[Callable[[], Pyramid], int, int, Affine], Measured]


class Examiner:
    """Measures edges within one group of aligned pictures."""

    def __init__(self, pictures: Sequence[Picture], store: PixelStore, work: Work) -> None:
        def tiles(picture: Picture) -> Tiles:
            key = f"tiles {picture.sha256}"
            return Tiles(*work.memo.recall(key, lambda: cut(picture, store[picture])))

        self._pictures, self._store, self._work = pictures, store, work
        self._tiles = work.map(CUTTING, tiles, pictures)
        self._replayer = Replayer(pictures, store)

    def screen(self, alignment: Alignment) -> Evidence:
        parents, children = np.nonzero(alignment.related)
        edges = parents, children, alignment.maps(children, parents)
        return self._evidence(
            parents, children, self._each(SCREENING, "quick", self._quick, *edges)
        )

    def examine(self, screened: Evidence, chosen: Array) -> Evidence:
        """Look thoroughly at the edges that `chosen` marks, which must include their reverses."""
        parents, children = screened.parents[chosen], screened.children[chosen]
        found = self._each(
            FITTING, "thorough", self._thorough, parents, children, screened.backward[chosen]
        )

        def into(child: int) -> list[tuple[int, int, Array]]:
            steps, detail = self._tiles[child].steps, frames.detail(self._pictures[child])
            pairs = permutations(np.flatnonzero(children == child).tolist(), 2)
            return [(a, b, _contest(found[a], found[b], steps, detail)) for a, b in pairs]

        by_child = self._work.map(CONTESTING, into, range(screened.size))
        rows = sorted((row for rows in by_child for row in rows), key=lambda row: row[:2])
        return replace(
            self._evidence(parents, children, found),
            rivals=np.array([row[:2] for row in rows], int).reshape(-1, 2),
            contests=np.reshape([row[2] for row in rows], (-1, residuals.CONTEST + frames.CONTEST)),
        )

    def _each(
        self,
        stage: Stage,
        kind: str,
        measure: Measure,
        parents: Array,
        children: Array,
        backward: Affine,
    ) -> list[Measured]:
        """One task for each parent, which decodes it at most once."""

        def from_one(parent: int) -> list[Measured]:
            source, found = self._pictures[parent], []
            levels = cache(lambda: pyramid(self._store[source]))
            for edge in np.flatnonzero(parents == parent):
                self._work.check()
                key = f"{kind} {source.sha256} {self._pictures[children[edge]].sha256}"
                task = partial(measure, levels, parent, children[edge], backward[edge])
                found.append(self._work.memo.recall(key, task))
            return found

        by_parent = self._work.map(stage, from_one, range(len(self._pictures)))
        return [measured for some in by_parent for measured in some]

    def _quick(
        self, levels: Callable[[], Pyramid], parent: int, child: int, backward: Affine
    ) -> Measured:
        found = fit(levels(), self._tiles[child], self._pictures[child].size, backward, QUICK)
        replayed = self._replayer.features(parent, child, found.backward, any_tables=False)
        return found.backward, np.concatenate([found.features, replayed])

    def _thorough(
        self, levels: Callable[[], Pyramid], parent: int, child: int, backward: Affine
    ) -> Measured:
        source, target = self._pictures[parent], self._pictures[child]
        found = fit(levels(), self._tiles[child], target.size, backward, THOROUGH)
        replayed = self._replayer.features(parent, child, found.backward, any_tables=True)
        content, misses = frames.content(source, target, np.linalg.inv(found.backward))
        features = np.concatenate([found.features, replayed, content])
        return found.backward, features, found.tiles, found.residual, found.trust, misses

    def _evidence(self, parents: Array, children: Array, found: Sequence[Measured]) -> Evidence:
        backward, features = (np.array([measured[part] for measured in found]) for part in (0, 1))
        sizes = np.array([picture.size for picture in self._pictures])
        traits = np.array(list(map(frames.traits, self._pictures, self._tiles)))
        shapes = frames.shapes(backward, sizes[parents], sizes[children])
        features = np.hstack([features, shapes, traits[children]])
        return Evidence(len(sizes), parents, children, backward, features)


def _contest(ours: Measured, theirs: Measured, steps: Array, detail: Array) -> Array:
    by_block = residuals.contest(
        (ours[2], ours[3], ours[4]), (theirs[2], theirs[3], theirs[4]), steps
    )
    return np.concatenate([by_block, frames.contest(ours[5], theirs[5], detail)])
