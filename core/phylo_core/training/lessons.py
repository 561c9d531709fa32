"""Measuring a simulated case as an analysis would, with its truth beside each edge."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.compare.learned import inputs
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.examiner import Examiner
from phylo_core.compare.learned.network import Network
from phylo_core.compare.learned.screening import Screening
from phylo_core.images.files import File, find_files
from phylo_core.images.store import PixelStore
from phylo_core.stages.reading import read_files
from phylo_core.stages.survey import Survey
from phylo_core.training.descent import Lesson
from phylo_core.work import Memo, Work

ROOTLESS = 0.2
"""The weight of a group without its roots, which sets how readily the judge sees a lost source."""


@dataclass(frozen=True)
class Group:
    """Aligned pictures, the quick look at them, and each one's true parent and family."""

    files: list[File]
    screened: Evidence
    parents: Forest
    families: Array

    def for_screen(self) -> Lesson:
        edges = np.array([self.screened.parents, self.screened.children])
        return Lesson(self._rows, self._true(np.ones(len(self._rows), bool)), edges)

    def for_kin(self) -> Lesson:
        kin = self.families[self.screened.parents] == self.families[self.screened.children]
        return Lesson(self._rows, kin)

    def for_judge(self, screen: Network, kin: Network) -> list[Lesson]:
        """The group as it is, without its roots, and without a fifth of the rest.

        Losses are what the judge finds hardest, and these take few new measurements.
        """
        found, _ = read_files(self.files, store := PixelStore(), Work())
        pictures, work = [first for first, *_ in found], Work(memo=_Remembering())
        roots = self.parents == ROOT
        unlucky = np.array([int(picture.sha256, 16) % 5 == 0 for picture in pictures])
        lessons = []
        for lost, weight in ((np.zeros_like(roots), 1), (roots, ROOTLESS), (unlucky & ~roots, 1)):
            examiner = Examiner(list(compress(pictures, ~lost)), store, work)
            if lesson := self._without(lost)._judged(examiner, screen, kin):
                lessons.append(replace(lesson, weight=weight))
        return lessons

    def _without(self, lost: Array) -> "Group":
        """The children of the lost hang from the nearest ancestor that is left."""
        parents, number = self.parents.copy(), np.append(np.cumsum(~lost) - 1, ROOT)
        for node in np.flatnonzero(lost):
            parents[parents == node] = parents[node]
        whole = self.screened
        kept = ~lost[whole.parents] & ~lost[whole.children]
        ends = number[whole.parents[kept]], number[whole.children[kept]]
        screened = Evidence(int(sum(~lost)), *ends, whole.backward[kept], whole.features[kept])
        files = list(compress(self.files, ~lost))
        return Group(files, screened, number[parents[~lost]], self.families[~lost])

    def _judged(self, examiner: Examiner, screen: Network, kin: Network) -> Lesson | None:
        """None if no edge is left, or the quick look leaves no doubt."""
        if not len((screened := self.screened).parents):
            return None
        screening = Screening.of(screened, screen, kin)
        if not (judged := screening.judged).any():
            return None
        return Lesson(
            screening.for_judge(examiner.examine(screened, screening.examined, judged)),
            self._true(screening.shortlist)[judged],
            np.array([screened.parents, screened.children])[:, judged],
            screened.matrix(np.where(screening.shortlist, -screening.scores, np.inf), np.inf),
        )

    @cached_property
    def _rows(self) -> Array:
        return inputs.for_screening(self.screened)

    def _true(self, offered: Array) -> Array:
        """Marks the true edges. Where one is not on offer, the nearest ancestor's stands in."""
        on_offer, forest = self.screened.matrix(offered, 0), self.parents.copy()
        for child in range(len(forest)):
            while forest[child] != ROOT and not on_offer[forest[child], child]:
                forest[child] = self.parents[forest[child]]
        return np.asarray(forest[self.screened.children] == self.screened.parents)


class _Remembering(Memo):
    def __init__(self) -> None:
        self._known: dict[str, Sequence[Array]] = {}

    def recall(self, key: str, measure: Callable[[], Sequence[Array]]) -> Sequence[Array]:
        if key not in self._known:
            self._known[key] = measure()
        return self._known[key]


def groups_of(case: Path) -> list[Group]:
    truth, store, work = json.loads((case / "truth.json").read_text()), PixelStore(), Work()
    family = {name: number for number, names in enumerate(truth["families"]) for name in names}
    found, _ = read_files(find_files(case / "images"), store, work)
    pictures, groups = [first for first, *_ in found], []
    for alignment in Survey.of(pictures, work).groups:
        members = [pictures[node] for node in alignment.nodes]
        index = {picture.name: node for node, picture in enumerate(members)}
        parents = np.array([index.get(truth["parents"][name], ROOT) for name in index])
        screened = Examiner(members, store, work).screen(alignment)
        files = [File(picture.path, picture.name) for picture in members]
        groups.append(Group(files, screened, parents, np.array([family[name] for name in index])))
    return groups
