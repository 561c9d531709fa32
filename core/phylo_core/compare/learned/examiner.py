"""Gathering the evidence on candidate edges: a quick look at many, then a thorough one at few."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress

import numpy as np

from phylo_core.arrays import Affine, Array, Edge
from phylo_core.compare.learned import frames, residuals, walk
from phylo_core.compare.learned.contests import Rival, contests
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.fit import QUICK, THOROUGH, fit
from phylo_core.compare.learned.replay import FEATURES, Replayer
from phylo_core.compare.learned.sampling import Pyramid, pyramid
from phylo_core.compare.learned.tiles import Tiles, cut
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.alignment import Alignment
from phylo_core.work import Stage, Work

CUTTING = Stage("Reading compression grids", 0.0, 0.05)
SCREENING = Stage("Screening pairs", 0.05, 0.25)
PARTING = Stage("Screening pairs", 0.25, 0.25)
FITTING = Stage("Fitting likely parents", 0.25, 0.83)
CONTESTING = Stage("Weighing rival parents", 0.83, 0.87)

NO_TILES = 1e6
UNLIKE = 0.4
CONTENT = residuals.SUMMARY + THOROUGH.terms + 1 + FEATURES
"""The column of a thorough row at which the features of whole frames begin."""

Measured = Sequence[Array]
"""An edge's refined map and its features, then whatever its contests need."""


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
        found: dict[Edge, Measured] = {}
        pairs, misses = walk.first_pairs(alignment), np.full(alignment.related.shape, np.inf)
        for round_ in range(1, walk.ROUNDS + 1):
            parents, children = np.nonzero(pairs)
            stage = SCREENING if pairs is alignment.related else SCREENING.part(round_, walk.ROUNDS)
            backward = alignment.maps(children, parents)
            new = self._each(stage, parents, children, backward, thorough=False)
            for (parent, child), measured in zip(np.argwhere(pairs).tolist(), new, strict=True):
                found[parent, child] = measured
                misses[parent, child] = measured[1][residuals.MISSES] or NO_TILES
            if not (pairs := walk.next_pairs(misses, alignment.related)).any():
                break
        edges = sorted(found.keys() - self._strangers(alignment, found))
        parents, children = np.transpose(edges)
        return self._evidence(parents, children, [found[edge] for edge in edges])

    def _strangers(self, alignment: Alignment, found: dict[Edge, Measured]) -> set[Edge]:
        """Edges between pictures with nothing in common, such as a composite's host and donor."""

        def unrelated(pair: Edge) -> bool:
            source, target = (self._pictures[node] for node in pair)
            return Agreement.of(source, target, alignment.maps(*np.array(pair))).unrelated

        fitted = {edge: row for edge, (_, row) in found.items() if row[residuals.MISSES]}
        poor = {edge for edge, row in fitted.items() if residuals.likeness(row) < UNLIKE}
        linked = set(map(tuple, np.sort(alignment.links).tolist()))
        pairs = sorted({(min(edge), max(edge)) for edge in poor} - linked)
        apart = compress(pairs, self._work.map(PARTING, unrelated, pairs))
        return {edge for pair in apart for edge in (pair, pair[::-1])}

    def examine(self, screened: Evidence, chosen: Array, judged: Array) -> Evidence:
        """Look thoroughly at the `chosen` edges, and set each `judged` one against its rivals."""
        parents, children = screened.parents[chosen], screened.children[chosen]
        found = self._each(FITTING, parents, children, screened.backward[chosen], thorough=True)
        judged = judged[chosen]

        def into(child: int) -> tuple[Array, Array]:
            edges = np.flatnonzero(children == child)
            pairs = np.argwhere(judged[edges, None] & (edges[:, None] != edges))
            rivals = [_as_rival(found[edge]) for edge in edges]
            detail = frames.detail(self._pictures[child])
            return edges[pairs], contests(rivals, pairs, self._tiles[child], detail)

        by_child = self._work.map(CONTESTING, into, np.unique(children[judged]).tolist())
        pairs, outcomes = map(np.vstack, zip(*by_child, strict=True))
        return replace(self._evidence(parents, children, found), rivals=pairs, contests=outcomes)

    def _each(
        self, stage: Stage, parents: Array, children: Array, backward: Affine, *, thorough: bool
    ) -> list[Measured]:
        """One task for each parent, which decodes it at most once."""
        measure = self._thorough if thorough else self._quick

        def from_one(parent: int) -> list[Measured]:
            source, found = self._pictures[parent], []
            edges = range(*np.searchsorted(parents, [parent, parent + 1]))
            shrink = np.sqrt(abs(np.linalg.det(backward[edges])).max())
            levels = cache(lambda: pyramid(self._store[source], shrink, thorough=thorough))
            for edge in edges:
                self._work.check()
                target = self._pictures[children[edge]]
                key = f"{'thorough' if thorough else 'quick'} {source.sha256} {target.sha256}"
                task = partial(measure, levels, parent, children[edge], backward[edge])
                found.append(self._work.memo.recall(key, task))
            return found

        by_parent = self._work.map(stage, from_one, np.unique(parents).tolist())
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
        content, misses = frames.content(source, target, np.linalg.inv(backward))
        clear = frames.unaltered(misses, self._tiles[child].origins, target.size)
        found = fit(levels(), self._tiles[child].only(clear), target.size, backward, THOROUGH)
        replayed = self._replayer.features(parent, child, found.backward, any_tables=True)
        features = np.concatenate([found.features, replayed, content])
        return (
            found.backward,
            features,
            clear[found.tiles],
            found.residual.astype(np.float16),
            found.trust,
            misses,
        )

    def _evidence(self, parents: Array, children: Array, found: Sequence[Measured]) -> Evidence:
        backward, features = (np.array([measured[part] for measured in found]) for part in (0, 1))
        sizes = np.array([picture.size for picture in self._pictures])
        traits = np.array(list(map(frames.traits, self._pictures, self._tiles)))
        shapes = frames.shapes(backward, sizes[parents], sizes[children])
        features = np.hstack([features, traits[children], shapes])
        return Evidence(len(sizes), parents, children, backward, features)


def _as_rival(measured: Measured) -> Rival:
    _, _, tiles, residual, trust, misses = measured
    return Rival(tiles, residual.astype(np.float32), trust, misses)
