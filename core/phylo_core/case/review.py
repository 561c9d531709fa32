"""An analysis as it stands after the analyst's overrides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Forest
from phylo_core.case.constraints import Constraints
from phylo_core.case.records import Override
from phylo_core.compare.changes import describe
from phylo_core.forests.fusion import Reconstruction
from phylo_core.forests.likeliest import likeliest
from phylo_core.forests.trees import ancestors, root_of_each
from phylo_core.images.store import PixelStore
from phylo_core.pipeline import conclude
from phylo_core.table import Table
from phylo_core.work import Work


@dataclass(frozen=True, eq=False, kw_only=True)
class Reviewed(Analysis):
    """The forests under the overrides. Nodes, `costs` and `probabilities` are the machine's.

    Attributes:
        machine: The analysis without any override.
        overrides: Those that have not been undone, oldest first.
    """

    machine: Analysis
    overrides: tuple[Override, ...] = ()

    @classmethod
    def of(
        cls, analysis: Analysis, machine: Analysis | None = None, overrides: Sequence[Override] = ()
    ) -> "Reviewed":
        """Any analysis as a reviewed one, so that a reader need not tell the two apart."""
        if isinstance(analysis, Reviewed):
            return analysis
        values = {field.name: getattr(analysis, field.name) for field in fields(Analysis)}
        return cls(**values, machine=machine or analysis, overrides=tuple(overrides))

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints(self.machine, self.overrides)

    @property
    def asserted(self) -> dict[int, Override]:
        """The nodes whose parent, or lack of one, is the analyst's word, with the override."""
        return self.constraints.asserted

    @property
    def excluded(self) -> dict[int, Override]:
        """The nodes that were taken out. Each is a root and a family of one."""
        return self.constraints.excluded

    @cached_property
    def moved(self) -> dict[int, int]:
        """The machine's own parent, or `ROOT`, for each node where it differs."""
        own, fused = self.machine.forests["fusion"].tolist(), self.forests["fusion"]
        return {node: parent for node, parent in enumerate(own) if parent != fused[node]}

    @cached_property
    def fallbacks(self) -> set[int]:
        """The nodes that lost their parent to an override, and now have an ancestor or none."""
        own, fused = self.machine.forests["fusion"], self.forests["fusion"]
        return {n for n in self.constraints.displaced() if fused[n] in (ROOT, *ancestors(own, n))}

    @cached_property
    def missing_ancestors(self) -> list[list[int]]:
        """The roots under each absent ancestor. A tree that was split off is not one."""
        tops = root_of_each(self.forests["fusion"])
        standing = set(tops[self._uncut() == ROOT].tolist())
        sets = ([node for node in family if node in standing] for family in self.families)
        return [roots for roots in sets if len(roots) > 1]

    @cached_property
    def split(self) -> list[list[int]]:
        """The roots of each family that is in several parts only because of an override."""
        return [roots for roots in self._parted() if roots not in self.cut]

    @cached_property
    def cut(self) -> list[list[int]]:
        """The roots of each family that is in several parts only because of `trees` or `gamma`."""
        if self.settings.separable:
            return []
        own = self.machine.forests["fusion"] == ROOT
        family = {node: kin for kin in self.families for node in kin}
        return [roots for roots in self._parted() if len(roots) <= own[family[roots[0]]].sum()]

    @property
    def unjoined(self) -> list[int]:
        """The machine's roots, if there are more than the number of trees that was set."""
        roots = np.flatnonzero(self.machine.forests["fusion"] == ROOT).tolist()
        return roots if self.settings.trees and len(roots) > self.settings.trees else []

    def _uncut(self) -> Forest:
        """The machine's forest without `trees` and `gamma`, where the costs have a natural zero."""
        forest = self.machine.forests["fusion"].copy()
        if self.settings.method == "learned" and not self.settings.separable:
            for kin in self.machine.families:
                if np.count_nonzero(forest[kin] == ROOT) > 1:
                    forest[kin] = np.array([*kin, ROOT])[likeliest(self.costs.among(kin))]
        return forest

    def _parted(self) -> list[list[int]]:
        fused, orphans = self.forests["fusion"], set(chain(*self.missing_ancestors))
        sets = ([node for node in family if fused[node] == ROOT] for family in self.families)
        return [roots for roots in sets if len(roots) > 1 and not orphans.issuperset(roots)]

    def confidence(self, node: int, algorithm: str = "fusion") -> float | None:
        """What the machine made of this answer before any override; None for an assertion."""
        return None if node in self.asserted else super().confidence(node, algorithm)

    def undirected(self, parent: int, child: int) -> bool:
        settled = parent in self.asserted and self.forests["fusion"][parent] == ROOT
        return not settled and child not in self.asserted and super().undirected(parent, child)


def review(machine: Analysis, overrides: Sequence[Override], work: Work) -> Reviewed:
    """Solve the forests again under some overrides."""
    constraints, comparison = Constraints(machine, overrides), machine.comparison
    if len(constraints.dormant) == len(overrides):
        return Reviewed.of(machine, machine, overrides)
    out, settings, moved = set(constraints.excluded), machine.settings, constraints.follow_pins()
    edges = [(parent, child) for child, parent in constraints.parents.items() if parent != ROOT]
    maps = {edge: affine for edge in edges if (affine := comparison.map(*edge)) is not None}
    asserted = {
        edge: describe(
            machine.images[edge[0]],
            machine.images[edge[1]],
            affine,
            sharpness=comparison.sharpness.get(edge, 1.0),
            store=PixelStore(),
            memo=work.memo,
        )
        for edge, affine in maps.items()
        if edge not in machine.changes
    }
    start = replace(
        machine,
        changes=machine.changes | asserted,
        settings=replace(
            settings, trees=settings.trees and min(settings.trees + len(out), len(machine.images))
        ),
        comparison=replace(
            comparison,
            maps=comparison.maps | maps,
            kin=[[node for node in kin if node not in out] for kin in comparison.kin],
            scenes=[[node for node in scene if node not in out] for scene in comparison.scenes],
        ),
        shots=[pair for pair in machine.shots if not out & set(pair)],
        donors=[donor for donor in machine.donors if not out & {donor.source, donor.target}],
    )
    solved = conclude(start, work, costs=constraints.costs())
    forests = {name: constraints.enforced(forest) for name, forest in solved.forests.items()}
    # An edge that a pin forced wins every vote, which says nothing in its favour.
    earned = {node: machine.reconstruction.agreement.column(node) for node in moved}
    votes = Table(0.0, {**solved.reconstruction.agreement.columns, **earned})
    result = replace(
        solved,
        settings=settings,
        reconstruction=Reconstruction(forests, votes),
        probabilities=machine.probabilities,
        finished=machine.finished,
    )
    return Reviewed.of(result, machine, overrides)
