"""Cutting a tree into panels that each fit a page at one legible size."""

from dataclasses import dataclass, field

import numpy as np

from phylo_core.arrays import ROOT, Forest
from phylo_core.forests.trees import tidy_layout

COLUMNS = 6
ROWS = 9


@dataclass
class Panel:
    """A part of a tree. Its first node is the root, or repeats a node of an earlier panel."""

    depths: dict[int, int]
    leaves: set[int] = field(default_factory=set)

    def has_room_under(self, parent: int) -> bool:
        return self.depths[parent] + 1 < COLUMNS and len(self.leaves - {parent}) < ROWS

    def add(self, parent: int, child: int) -> None:
        self.depths[child] = self.depths[parent] + 1
        self.leaves = self.leaves - {parent} | {child}

    def places(self, forest: Forest) -> dict[int, tuple[float, int]]:
        """Each node's (row, column)."""
        nodes = list(self.depths)
        part = np.array([ROOT, *(nodes.index(forest[node]) for node in nodes[1:])])
        layout = tidy_layout(part)[0]
        return {node: layout[index] for index, node in enumerate(nodes)}


def cut_into_panels(forest: Forest, tree: list[int]) -> list[Panel]:
    """Panels that hold each edge of one of `trees(forest)` exactly once."""
    root, *rest = tree
    panels = [Panel({root: 0})]
    latest = {root: panels[0]}
    for child in rest:
        parent = int(forest[child])
        if not latest[parent].has_room_under(parent):
            panels.append(Panel({parent: 0}))
            latest[parent] = panels[-1]
        latest[parent].add(parent, child)
        latest[child] = latest[parent]
    return panels
