"""Tracing each added region of an analysis to a donor among its other families."""

from collections.abc import Mapping

from phylo_core.analysis import Analysis
from phylo_core.arrays import Box
from phylo_core.compare.donors import MOST_FITTED, Donor, Piece, could_be_pasted
from phylo_core.images.store import PixelStore
from phylo_core.matching.likeness import resembling
from phylo_core.matching.views import View
from phylo_core.work import Stage, Work

TRACING = Stage("Tracing pasted regions", 0.97, 1.0)
MOST_TRIED = 4


def find_donors(
    analysis: Analysis, views: Mapping[int, View], store: PixelStore, work: Work
) -> list[Donor]:
    images, forest = analysis.images, analysis.forests["fusion"]
    family_of = {node: family for family in analysis.families for node in family}
    added = [
        (child, box)
        for (parent, child), changes in sorted(analysis.changes.items())
        for box in changes.regions
        if forest[child] == parent
        and len(family_of[child]) < len(views)
        and could_be_pasted(box, images[child])
    ]

    def trace(region: tuple[int, Box]) -> Donor | None:
        target, box = region
        piece = Piece.of(images[target], box, store, work.memo)
        others = [node for node in views if family_of[node] is not family_of[target]]
        for index, mirrored in resembling(piece.view, [views[node] for node in others], MOST_TRIED):
            seen = others[index]
            if (onto := piece.lies_in(images[seen], views[seen], mirrored=mirrored)) is not None:
                maps = {
                    node: analysis.comparison.map(node, seen)
                    for node in family_of[seen][:MOST_FITTED]
                }
                copies = {node: onto @ to for node, to in maps.items() if to is not None} | {
                    seen: onto
                }
                best = piece.likeliest_source([(images[n], to) for n, to in copies.items()], store)
                source = list(copies)[best]
                return Donor(source, target, piece.within(images[source], copies[source]), box)
        return None

    return list(filter(None, work.map(TRACING, trace, added)))
