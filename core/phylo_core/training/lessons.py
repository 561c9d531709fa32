"""Measuring a simulated case as an analysis would, with its truth beside each edge."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.compare.learned import inputs
from phylo_core.compare.learned.comparer import believe
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.examiner import Examiner
from phylo_core.compare.learned.network import Network
from phylo_core.images.files import File, find_files
from phylo_core.images.store import PixelStore
from phylo_core.reading import read_files
from phylo_core.survey import Survey
from phylo_core.training.descent import Lesson
from phylo_core.work import Work


@dataclass(frozen=True)
class Group:
    """Aligned pictures, the quick look at them, and each one's true parent and family."""

    files: list[File]
    screened: Evidence
    parents: Forest
    families: Array

    def for_screen(self) -> Lesson:
        return self._lesson(self.screened, inputs.for_screening(self.screened))

    def for_kin(self) -> Lesson:
        kin = self.families[self.screened.parents] == self.families[self.screened.children]
        return Lesson(inputs.for_screening(self.screened), kin)

    def for_judge(self, screen: Network) -> Lesson:
        belief = believe(screen, self.screened, inputs.for_screening(self.screened))
        chosen = inputs.shortlist(self.screened, belief)
        found, _ = read_files(self.files, store := PixelStore(), Work())
        evidence = Examiner([first for first, *_ in found], store, Work()).examine(
            self.screened, chosen
        )
        return self._lesson(evidence, inputs.for_judging(evidence, belief))

    def _lesson(self, evidence: Evidence, rows: Array) -> Lesson:
        """Where a true edge was not measured, the nearest measured ancestor stands in."""
        measured, forest = evidence.matrix(np.ones(len(rows)), 0), self.parents.copy()
        for child in range(evidence.size):
            while forest[child] != ROOT and not measured[forest[child], child]:
                forest[child] = self.parents[forest[child]]
        edges = np.array([evidence.parents, evidence.children])
        return Lesson(rows, forest[evidence.children] == evidence.parents, edges)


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
