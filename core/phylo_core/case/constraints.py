"""What some overrides demand of a forest, and whether they can all hold."""

from collections.abc import Iterable

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Edge, Forest
from phylo_core.case.records import Override
from phylo_core.errors import PhyloError
from phylo_core.forests.edmonds import beyond_any_forest, cheapest_branching
from phylo_core.forests.trees import ancestors, root_of_each
from phylo_core.table import Table

LEAST_SUPPORT = 0.05


class Constraints:
    """Overrides in terms of an analysis's nodes.

    Attributes:
        parents: The parent, or `ROOT`, that is asserted for some nodes.
        asserted: The override that asserts each of those. An excluded node is a root.
        rejected: The edges that are forbidden, each in both directions.
        dormant: By number, why an override that was made on an earlier run no longer applies.
    """

    def __init__(self, analysis: Analysis, overrides: Iterable[Override]) -> None:
        self._analysis = analysis
        groups = enumerate(zip(analysis.images, analysis.copies, strict=True))
        self._nodes = {file.sha256: n for n, (first, rest) in groups for file in (first, *rest)}
        self.parents: dict[int, int] = {}
        self.asserted: dict[int, Override] = {}
        self.rejected: dict[Edge, Override] = {}
        self.excluded: dict[int, Override] = {}
        self.dormant: dict[int, str] = {}
        for override in overrides:
            try:
                self.add(override)
            except PhyloError as error:
                self.dormant[override.number] = str(error)

    def add(self, override: Override) -> None:
        """Raise `PhyloError`, and change nothing, if the override cannot hold with the rest."""
        child = self._node(override.image)
        parent = ROOT if override.parent is None else self._node(override.parent)
        if parent == child:
            raise PhyloError("An image cannot be its own parent")
        for node in (parent, child):
            self._refuse(self.excluded.get(node), f"{self._name(node)} is excluded")
        if override.kind == "exclude":
            self._exclude(child, override)
        elif override.kind == "reject":
            self._reject(parent, child, override)
        elif override.kind == "reverse":
            self._assert(child, parent, override)
        else:
            self._assert(parent, child, override)

    def follow_pins(self) -> list[int]:
        """Hang each pinned root's family under it by measured edges, and return who moved."""
        pins = {node for node, made in self.asserted.items() if made.kind == "root"}
        own, costs = self._analysis.forests["fusion"], self.costs()
        forest = own.copy()
        for family in (kin for kin in self._analysis.families if not pins.isdisjoint(kin)):
            matrix = costs.among(family)
            fewest = cheapest_branching(matrix, root_cost=beyond_any_forest(matrix))
            forest[family] = np.array([*family, ROOT])[fewest]
        forest = self.enforced(forest)
        under = np.isin(root_of_each(forest), list(pins)) & (forest != own)
        moved = [node for node in np.flatnonzero(under).tolist() if node not in self.parents]
        self.parents |= {node: int(forest[node]) for node in moved}
        return moved

    def displaced(self) -> set[int]:
        """The nodes whose own parent was rejected or excluded, and that were given no other."""
        edges = enumerate(self._analysis.forests["fusion"].tolist())
        lost = {c for c, p in edges if p in self.excluded or (p, c) in self.rejected}
        return lost - self.asserted.keys()

    def costs(self) -> Table:
        """An asserted edge is the only one into its child, and cheaper than any measured one."""
        costs = self._analysis.costs
        least = min((costs[edge] for edge in costs), default=0.0)
        cheapest = (min(least, 0.0) if self._analysis.settings.method == "learned" else least) - 1
        columns = {
            child: {
                parent: cost
                for parent, cost in column.items()
                if parent not in self.excluded and (parent, child) not in self.rejected
            }
            for child, column in costs.columns.items()
        }
        for child in self.displaced():
            columns[child] = {p: c for p, c in columns[child].items() if self._supported(p, child)}
        for child, parent in self.parents.items():
            columns[child] = {} if parent == ROOT else {parent: cheapest}
        return Table(costs.default, columns)

    def enforced(self, forest: Forest) -> Forest:
        """A set number of trees, or the fusion's vote, can still leave an asserted edge out."""
        forest = forest.copy()
        for child, parent in self.parents.items():
            line = [parent]
            while line[-1] not in (ROOT, child):
                line.append(int(forest[line[-1]]))
            if line[-1] == child:
                forest[next(node for node in reversed(line) if node not in self.parents)] = ROOT
            forest[child] = parent
        return forest

    def _supported(self, parent: int, child: int) -> bool:
        """A sibling fits an image a little too, and would win once their parent is ruled out."""
        analysis = self._analysis
        if analysis.probabilities is None:
            return True
        if parent in ancestors(analysis.forests["fusion"], child):
            return analysis.costs[parent, child] < 0
        return analysis.probabilities[parent, child] >= LEAST_SUPPORT

    def _exclude(self, node: int, override: Override) -> None:
        for child, parent in self.parents.items():
            if node in (parent, child):
                self._refuse(self.asserted[child], self._claim(child))
        self.parents[node] = ROOT
        self.asserted[node] = self.excluded[node] = override

    def _reject(self, parent: int, child: int, override: Override) -> None:
        self._refuse(self.rejected.get((parent, child)), "That link is already rejected")
        for above, below in ((parent, child), (child, parent)):
            if self.parents.get(below) == above:
                self._refuse(self.asserted[below], self._claim(below))
        self.rejected[parent, child] = self.rejected[child, parent] = override

    def _assert(self, parent: int, child: int, override: Override) -> None:
        if child in self.parents:
            self._refuse(self.asserted[child], self._claim(child))
        self._refuse(self.rejected.get((parent, child)), "That link is rejected")
        line = [parent]
        while line[-1] in self.parents:
            line.append(self.parents[line[-1]])
        if child in line:
            cycle = " → ".join(map(self._name, [*reversed(line), child]))
            raise PhyloError(f"With the earlier overrides, that would make a cycle: {cycle}")
        if parent != ROOT and self._analysis.comparison.map(parent, child) is None:
            pair = f"{self._name(parent)} and {self._name(child)}"
            raise PhyloError(f"{pair} could not be aligned, so they cannot be linked")
        self.parents[child], self.asserted[child] = parent, override

    def _claim(self, child: int) -> str:
        if (parent := self.parents[child]) == ROOT:
            return f"{self._name(child)} is pinned as a root"
        return f"{self._name(parent)} is set as the parent of {self._name(child)}"

    def _refuse(self, obstacle: Override | None, claim: str) -> None:
        if obstacle:
            raise PhyloError(f"{claim}, by override {obstacle.number}. Undo that first")

    def _node(self, sha256: str) -> int:
        if sha256 not in self._nodes:
            raise PhyloError(f"The image with SHA-256 {sha256[:12]}… is not in the set")
        return self._nodes[sha256]

    def _name(self, node: int) -> str:
        return "" if node == ROOT else self._analysis.images[node].name
