"""Numbers for edges, of which a large set has very few."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from phylo_core.arrays import ROOT, Array, Edge


@dataclass(frozen=True)
class Table:
    """`table[parent, child]`, which is `default` unless set. The parent may be `ROOT`."""

    default: float
    columns: Mapping[int, Mapping[int, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, matrix: Array, default: float) -> "Table":
        """From a square matrix, or one with a further row for `ROOT`."""
        columns = {}
        for child, column in enumerate(matrix.T):
            parents = np.flatnonzero(column != default)
            named = np.where(parents < matrix.shape[1], parents, ROOT)
            columns[child] = dict(zip(named.tolist(), column[parents].tolist(), strict=True))
        return cls(default, columns)

    @classmethod
    def joined(cls, parts: Iterable[tuple[Array, "Table"]], default: float) -> "Table":
        """From the tables of separate sets of nodes, each given with its nodes' new numbers."""
        columns = {}
        for nodes, table in parts:
            number = [*nodes.tolist(), ROOT]
            for child, column in table.columns.items():
                columns[number[child]] = {number[parent]: value for parent, value in column.items()}
        return cls(default, columns)

    def __getitem__(self, edge: Edge) -> float:
        return self.column(edge[1]).get(edge[0], self.default)

    def __iter__(self) -> Iterator[Edge]:
        return ((parent, child) for child, column in self.columns.items() for parent in column)

    def column(self, child: int) -> Mapping[int, float]:
        """The values that are set for one child, by parent."""
        return self.columns.get(child, {})

    def among(self, nodes: Sequence[int]) -> Array:
        """The square matrix of some nodes, with a row for each parent."""
        matrix, row = np.full((len(nodes),) * 2, self.default), {n: i for i, n in enumerate(nodes)}
        for index, child in enumerate(nodes):
            for parent, value in self.column(child).items():
                if parent in row:
                    matrix[row[parent], index] = value
        return matrix


def connected(size: int, edges: Iterable[Edge]) -> list[list[int]]:
    """The nodes that edges join, group by group, in the order of each group's first node."""
    sets = _Sets(size)
    for edge in edges:
        sets.join(*edge)
    groups: dict[int, list[int]] = {}
    for node in range(size):
        groups.setdefault(sets.lead(node), []).append(node)
    return list(groups.values())


def spanning(size: int, edges: Iterable[Edge]) -> list[Edge]:
    """The edges that close no cycle with earlier ones, as in Kruskal's algorithm."""
    sets = _Sets(size)
    return [edge for edge in edges if sets.join(*edge)]


class _Sets:
    """Disjoint sets. scipy's would add a fifth of a second to every start."""

    def __init__(self, size: int) -> None:
        self._leader = list(range(size))

    def lead(self, node: int) -> int:
        leader = self._leader
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    def join(self, one: int, other: int) -> bool:
        """Whether the two were apart."""
        one, other = self.lead(one), self.lead(other)
        self._leader[one] = other
        return one != other
