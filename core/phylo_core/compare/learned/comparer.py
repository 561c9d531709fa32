"""The learned method, from one group of aligned pictures to the cost of each edge among them."""

from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import Affine, Array, Edge
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.examiner import CONTENT, Examiner
from phylo_core.compare.learned.frames import shows_more
from phylo_core.compare.learned.kin import gather
from phylo_core.compare.learned.model import shipped
from phylo_core.compare.learned.residuals import SHARPNESS
from phylo_core.compare.learned.screening import Screening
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
    screening = Screening.of(screened, model.screen, model.kin)
    scores = np.where(screening.shortlist, screening.scores, -np.inf)
    maps, sharpness = _measured(screened, np.flatnonzero(screening.shortlist))
    if screening.judged.any():
        examined = examiner.examine(screened, screening.examined, screening.judged)
        scores[screening.judged] = model.judge(screening.for_judge(examined))
        # Two pictures that each go on where the other ends only overlap, however well they match.
        more = shows_more(examined.features[:, CONTENT:])
        listed = screening.shortlist[screening.examined]
        overlapping = np.flatnonzero(screening.examined)[listed & more & more[examined.reverse]]
        scores[overlapping] = scores[overlapping].clip(max=OVERLAPPING)
        finer_maps, finer_sharpness = _measured(examined, np.flatnonzero(listed))
        maps, sharpness = maps | finer_maps, sharpness | finer_sharpness
    costs = screened.matrix(-scores, np.inf)
    for (a, b), affine in maps.items():
        if a < b and lossless(pictures[b], pictures[a], affine, store):
            dearer = (a, b) if costs[a, b] > costs[b, a] else (b, a)
            costs[dearer] = min(costs[dearer], costs[dearer[::-1]] + HUNCH)

    def apart(one: int, other: int) -> bool:
        affine = alignment.maps(np.array(one), np.array(other))
        return Agreement.of(pictures[one], pictures[other], affine).different

    kinship = screened.matrix(screening.kin_scores, np.nan)
    kin = gather(kinship, parent_probabilities(costs)[0], apart)
    scene, frames = list(range(len(pictures))), dict(enumerate(alignment.frames))
    return Comparison(Table.of(costs, np.inf), maps, sharpness, kin, [scene], frames)


def _measured(evidence: Evidence, rows: Array) -> tuple[dict[Edge, Affine], dict[Edge, float]]:
    """The map and the sharpness of some edges."""
    edges = list(map(tuple, np.c_[evidence.parents, evidence.children][rows].tolist()))
    maps = dict(zip(edges, np.linalg.inv(evidence.backward[rows]), strict=True))
    sharpness = np.exp(evidence.features[rows, SHARPNESS]).tolist()
    return maps, dict(zip(edges, sharpness, strict=True))
