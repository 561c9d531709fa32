"""Tracing each added region of an analysis to the picture that it came from."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import Affine, Box
from phylo_core.compare.donors import Donor, Piece, could_be_pasted, mostly_within
from phylo_core.forests.trees import ancestors
from phylo_core.images.store import PixelStore
from phylo_core.matching.gists import Gist
from phylo_core.matching.likeness import Offer, offers
from phylo_core.matching.views import View
from phylo_core.stages.survey import Survey
from phylo_core.work import Stage, Work

TRACING = Stage("Tracing pasted regions", 0.97, 1.0)
MOST_TRIED = 4
MOST_FITTED = 16

Holder = tuple[int, Affine]
"""A picture that shows a piece, and its map onto the piece."""


def find_donors(analysis: Analysis, survey: Survey, store: PixelStore, work: Work) -> list[Donor]:
    added = [
        (child, box)
        for (parent, child), changes in sorted(analysis.changes.items())
        for box in changes.regions
        if analysis.forests["fusion"][child] == parent
        and could_be_pasted(box, analysis.images[child])
    ]
    return list(filter(None, work.map(TRACING, _Tracer(analysis, survey, store, work), added)))


class _Tracer:
    def __init__(self, analysis: Analysis, survey: Survey, store: PixelStore, work: Work) -> None:
        self._analysis, self._survey, self._store, self._memo = analysis, survey, store, work.memo
        self._forest, self._family = analysis.forests["fusion"], np.empty(len(analysis.images), int)
        for number, family in enumerate(analysis.families):
            self._family[family] = number

    def __call__(self, region: tuple[int, Box]) -> Donor | None:
        (target, box), images = region, self._analysis.images
        piece = Piece.of(images[target], box, self._store, self._memo)
        seen = [*self._in_other_families(piece, target), *self._in_the_parent(piece, target)]
        if not (holders := [copy for holder in seen for copy in self._copies(*holder, target)]):
            return None
        # A picture that was itself given the piece is not where the piece came from.
        holders = [holder for holder in holders if not self._was_given(piece, *holder)] or holders
        best = piece.likeliest_source([(images[node], onto) for node, onto in holders], self._store)
        source, onto = holders[best]
        return Donor(source, target, piece.within(images[source], onto), box)

    def _in_other_families(self, piece: Piece, target: int) -> list[Holder]:
        """Try the likeliest picture of a few families, and look closer if none holds the piece."""
        survey, family = self._survey, self._family[self._survey.viewed]
        likely = survey.index(piece.view, family != self._family[target])
        ranked = offers(piece.view, survey.views, likely, whole=False)
        one_each = {family[offer.other]: offer for offer in reversed(ranked)}
        best = sorted(one_each.values(), reverse=True)[:MOST_TRIED]

        def holder(offer: Offer, *, fine: bool) -> Holder | None:
            view = survey.views[offer.other]
            view = View.of(view.gist, self._memo, fine=True) if fine else view
            onto = piece.lies_in(view, mirrored=offer.mirrored)
            return None if onto is None else (int(survey.viewed[offer.other]), onto)

        found = list(filter(None, (holder(offer, fine=False) for offer in best)))
        if found or not piece.photographic:
            return found
        return list(islice(filter(None, (holder(offer, fine=True) for offer in best)), 1))

    def _in_the_parent(self, piece: Piece, target: int) -> Iterator[Holder]:
        """A part of the host itself may have been pasted back in another place."""
        parent = int(self._forest[target])
        view = View.of(Gist.of(self._analysis.images[parent]), self._memo)
        onto = piece.lies_in(view, mirrored=False)
        if onto is not None and piece.moved(onto, self._analysis.changes[parent, target].matrix):
            yield parent, onto

    def _copies(self, seen: int, onto: Affine, target: int) -> Iterator[Holder]:
        """A holder, and others of its family that were not made from the target."""
        yield seen, onto
        family = self._analysis.families[self._family[seen]]
        others = (n for n in family if n != seen and target not in (n, *ancestors(self._forest, n)))
        for node in islice(others, MOST_FITTED):
            if (affine := self._analysis.comparison.map(node, seen)) is not None:
                yield node, onto @ affine

    def _was_given(self, piece: Piece, node: int, onto: Affine) -> bool:
        changes = self._analysis.changes.get((int(self._forest[node]), node))
        box = piece.within(self._analysis.images[node], onto)
        return changes is not None and any(mostly_within(box, added) for added in changes.regions)
