"""Tracing each added region of an analysis to the picture that it came from."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, groupby, islice

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import Affine, Array, Box
from phylo_core.compare.donors import Donor, Match, Piece, could_be_pasted, mostly_within, solid
from phylo_core.compare.overlay import Overlay
from phylo_core.compare.regions import changed
from phylo_core.compare.seams import inset
from phylo_core.forests.trees import ancestors
from phylo_core.images.reader import PREVIEW_SIDE
from phylo_core.images.store import PixelStore
from phylo_core.matching.gists import Gist
from phylo_core.matching.likeness import offers
from phylo_core.matching.texture import SURELY_SAME
from phylo_core.matching.views import View
from phylo_core.stages.insets import added_to, find_insets
from phylo_core.stages.survey import Survey
from phylo_core.work import Stage, Work

TRACING = Stage("Tracing pasted regions", 0.97, 1.0)
MOST_TRIED = 4
MOST_FITTED = 16

Region = tuple[int, Box]
Holder = tuple[int, Affine]
"""A picture that shows a piece, and its map onto the piece."""


def find_donors(analysis: Analysis, survey: Survey, store: PixelStore, work: Work) -> list[Donor]:
    tracer = _Tracer(analysis, survey, store, work)
    regions = [
        (node, box)
        for node, picture in enumerate(analysis.images)
        for box in (*added_to(analysis, node), *tracer.insets.get(node, ()))
        if could_be_pasted(box, picture)
    ]
    return list(chain(*work.map(TRACING, tracer, regions)))


class _Tracer:
    def __init__(self, analysis: Analysis, survey: Survey, store: PixelStore, work: Work) -> None:
        self._analysis, self._survey, self._store, self._memo = analysis, survey, store, work.memo
        self._images, self._forest = analysis.images, analysis.forests["fusion"]
        self._family = np.empty(len(analysis.images), int)
        for number, family in enumerate(analysis.families):
            self._family[family] = number
        self.insets = find_insets(analysis, survey.links, self._family)

    def __call__(self, region: Region) -> list[Donor]:
        target, box = region
        if (source := self.insets.get(target, {}).get(box)) is None:
            return self._trace_added(target, box)
        host = self._images[target]
        piece = self._piece(target, box, np.ones(host.preview.shape[:2], np.uint8))
        match = piece.by_pixels(self._images[source], self._store)
        return self._donor(piece, target, {source: match} if match else {})

    def _trace_added(self, target: int, box: Box) -> list[Donor]:
        """The region's donor, or else one for each of the photographs that it is made of."""
        parent, host = self._images[self._forest[target]], self._images[target]
        sizes, matrix = (parent.size, host.size), self._onto_host(target)
        new = changed(Overlay.of(parent.preview, host.preview, matrix, sizes, PREVIEW_SIDE))
        if not solid(box, host, new):
            return []
        piece = self._piece(target, box, new)
        whole = self._donor(piece, target, seen := self._matches(piece, target))
        if any(match.entire for match in seen.values()):
            return whole
        panels = (self._piece(target, panel, new) for panel in piece.panels())
        each = (self._donor(panel, target, self._matches(panel, target)) for panel in panels)
        # A pole or a horizon is a seam too, and cuts one photograph in two.
        runs = groupby(chain(*each), lambda part: part.source)
        parts = [reduce(Donor.joined, run) for _, run in runs]
        return parts if len(parts) > len(whole) else whole

    def _piece(self, target: int, box: Box, new: Array) -> Piece:
        return Piece.of(self._images[target], box, new, self._store, self._memo)

    def _onto_host(self, target: int) -> Affine:
        return self._analysis.changes[int(self._forest[target]), target].matrix

    def _donor(self, piece: Piece, target: int, seen: dict[int, Match]) -> list[Donor]:
        """The likeliest among the pictures that were seen to hold a piece, and their copies."""
        images = self._images
        # If the piece is the whole of one picture, another that has it as a part was given it too.
        nodes = [node for node in seen if piece.is_all_of(images[node], seen[node].onto)] or seen
        if not (holders := [c for n in nodes for c in self._copies(n, seen[n].onto, target)]):
            return []
        holders = [holder for holder in holders if not self._was_given(piece, *holder)] or holders
        best = piece.likeliest_source([(images[node], onto) for node, onto in holders], self._store)
        source, onto = holders[best]
        return [Donor(source, target, piece.within(images[source], onto), piece.box)]

    def _matches(self, piece: Piece, target: int) -> dict[int, Match]:
        """Look closer only until a match is too good to be another shot of the donor's scene."""
        found: dict[int, Match] = {}
        for attempts in self._searches(piece, target):
            found |= {node: match for node, match in attempts.items() if match}
            sure = ((n, match.onto) for n, match in found.items() if match.mismatch < SURELY_SAME)
            if not all(self._was_given(piece, *holder) for holder in sure):
                break
        return found

    def _searches(self, piece: Piece, target: int) -> Iterator[dict[int, Match | None]]:
        """Rounds of attempts on a few other families, cheapest first."""
        index, store = self._survey.index, self._store
        allowed = self._family[self._survey.viewed] != self._family[target]
        likely = offers(piece.view, self._survey.views, index(piece.view, allowed), whole=False)
        alike = self._one_each(offer.other for offer in likely)
        quick = {node: piece.by_keypoints(view, store) for node, view in alike.items()}
        parent = self._images[self._forest[target]]
        cloned = piece.by_keypoints(View.of(Gist.of(parent), self._memo), store)
        yield quick | self._if_moved(piece, target, cloned or piece.as_a_whole(parent, store))
        if piece.photographic:
            coloured = self._one_each(index.with_colours(piece.colours, allowed))
            for node, view in (coloured | alike).items():
                yield {node: piece.by_pixels(view.picture, store)}
            for node, view in alike.items():
                yield {node: piece.by_keypoints(View.of(view.gist, self._memo, fine=True), store)}

    def _one_each(self, ranked: Iterable[int]) -> dict[int, View]:
        """Of some of the survey's views, the first in each of the first few families."""
        first: dict[int, tuple[int, View]] = {}
        for place in ranked:
            node = int(self._survey.viewed[place])
            first.setdefault(self._family[node], (node, self._survey.views[place]))
        return dict(islice(first.values(), MOST_TRIED))

    def _if_moved(self, piece: Piece, target: int, match: Match | None) -> dict[int, Match | None]:
        """A part of the parent itself may have been pasted back in another place."""
        moved = match and piece.moved(match.onto, self._onto_host(target))
        return {int(self._forest[target]): match} if moved else {}

    def _copies(self, seen: int, onto: Affine, target: int) -> Iterator[Holder]:
        """A holder, and others of its family that were not made from the target."""
        yield seen, onto
        family = self._analysis.families[self._family[seen]]
        others = (n for n in family if n != seen and target not in (n, *ancestors(self._forest, n)))
        for node in islice(others, MOST_FITTED):
            if (affine := self._analysis.comparison.map(node, seen)) is not None:
                yield node, onto @ affine

    def _was_given(self, piece: Piece, node: int, onto: Affine) -> bool:
        """A picture that was itself given the piece is not where the piece came from."""
        box = piece.within(self._images[node], onto)
        given = (*added_to(self._analysis, node), *self.insets.get(node, ()))
        return any(mostly_within(box, one) for one in given) or inset(self._images[node], box)
