"""Tracing each added region of an analysis to a donor among its other families."""

from collections.abc import Iterator

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import Affine, Box
from phylo_core.compare.donors import Donor, Piece, could_be_pasted
from phylo_core.images.store import PixelStore
from phylo_core.matching.likeness import Offer, offers
from phylo_core.matching.views import View
from phylo_core.survey import Survey
from phylo_core.work import Stage, Work

TRACING = Stage("Tracing pasted regions", 0.97, 1.0)
MOST_TRIED = 4
MOST_FITTED = 16


def find_donors(analysis: Analysis, survey: Survey, store: PixelStore, work: Work) -> list[Donor]:
    images, forest = analysis.images, analysis.forests["fusion"]
    label = np.empty(len(images), int)
    for number, family in enumerate(analysis.families):
        label[family] = number

    def trace(region: tuple[int, Box]) -> Donor | None:
        target, box = region
        outsiders = label[survey.nodes] != label[target]
        if not outsiders.any():
            return None
        piece = Piece.of(images[target], box, store, work.memo)
        likely = survey.index(piece.view, outsiders)
        for offer, view in candidates(piece, offers(piece.view, survey.views, likely, whole=False)):
            onto = piece.lies_in(view, mirrored=offer.mirrored)
            if onto is not None:
                copies = copies_of(int(survey.nodes[offer.other]), onto)
                best = piece.likeliest_source([(images[n], to) for n, to in copies], store)
                source, onto = copies[best]
                return Donor(source, target, piece.within(images[source], onto), box)
        return None

    def candidates(piece: Piece, ranked: list[Offer]) -> Iterator[tuple[Offer, View]]:
        """The likeliest pictures as they were surveyed, then a closer look at a few families."""
        yield from ((offer, survey.views[offer.other]) for offer in ranked[:MOST_TRIED])
        families = {label[survey.nodes[offer.other]]: offer for offer in reversed(ranked)}
        for offer in sorted(families.values(), reverse=True)[: MOST_TRIED * piece.photographic]:
            yield offer, View.of(survey.views[offer.other].picture, work.memo, fine=True)

    def copies_of(seen: int, onto: Affine) -> list[tuple[int, Affine]]:
        """The picture that holds the piece and others of its family, with their maps onto it."""
        others = [node for node in analysis.families[label[seen]] if node != seen][:MOST_FITTED]
        maps = ((node, analysis.comparison.map(node, seen)) for node in others)
        return [(seen, onto), *((node, onto @ to) for node, to in maps if to is not None)]

    added = [
        (child, box)
        for (parent, child), changes in sorted(analysis.changes.items())
        for box in changes.regions
        if forest[child] == parent and could_be_pasted(box, images[child])
    ]
    return list(filter(None, work.map(TRACING, trace, added)))
