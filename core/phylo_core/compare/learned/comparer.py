"""The learned method, from one group of aligned pictures to the cost of each edge among them."""

from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.learned import inputs
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.examiner import CONTENT, Examiner
from phylo_core.compare.learned.frames import shows_more
from phylo_core.compare.learned.kin import gather
from phylo_core.compare.learned.model import shipped
from phylo_core.compare.learned.network import Network
from phylo_core.compare.learned.residuals import SHARPNESS
from phylo_core.compare.lossless import lossless
from phylo_core.compare.odds import parent_probabilities
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.alignment import Alignment
from phylo_core.table import Table
from phylo_core.work import Work

OVERLAPPING = -4.0
HUNCH = 0.6
"""For a lossless turn, formats may hint at a direction, but never by more than these log odds."""


def compare(
    pictures: Sequence[Picture], alignment: Alignment, store: PixelStore, work: Work
) -> Comparison:
    model, examiner = shipped(), Examiner(pictures, store, work)
    screened = examiner.screen(alignment)
    quick = inputs.for_screening(screened)
    belief = believe(model.screen, screened, quick)
    evidence = examiner.examine(screened, inputs.shortlist(screened, belief))
    scores = model.judge(inputs.for_judging(evidence, belief))
    # Two pictures that each go on where the other ends only overlap, however well they match.
    more = shows_more(evidence.features[:, CONTENT:])
    scores = np.where(more & more[evidence.reverse], scores.clip(max=OVERLAPPING), scores)
    costs = evidence.matrix(-scores, np.inf)
    edges = list(zip(evidence.parents.tolist(), evidence.children.tolist(), strict=True))
    maps = dict(zip(edges, np.linalg.inv(evidence.backward), strict=True))
    for (a, b), affine in maps.items():
        if a < b and lossless(pictures[b], pictures[a], affine, store):
            dearer = (a, b) if costs[a, b] > costs[b, a] else (b, a)
            costs[dearer] = min(costs[dearer], costs[dearer[::-1]] + HUNCH)
    sharpness = dict(zip(edges, np.exp(evidence.features[:, SHARPNESS]).tolist(), strict=True))
    kinship = screened.matrix(model.kin(quick), np.nan)

    def apart(one: int, other: int) -> bool:
        affine = alignment.maps(np.array(one), np.array(other))
        return Agreement.of(pictures[one], pictures[other], affine).different

    kin = gather((kinship + kinship.T) / 2, parent_probabilities(costs)[0], apart)
    scene, frames = list(range(len(pictures))), dict(enumerate(alignment.frames))
    return Comparison(Table.of(costs, np.inf), maps, sharpness, kin, [scene], frames)


def believe(network: Network, evidence: Evidence, rows: Array) -> Array:
    """The probability of each edge, and in the last row of each root."""
    return parent_probabilities(evidence.matrix(-network(rows), np.inf))[0]
