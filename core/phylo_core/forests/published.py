"""AOK, AOB and E-AOB, from Costa, Oikawa, Dias, Goldenstein and Rocha, "Image phylogeny forests
reconstruction", IEEE Transactions on Information Forensics and Security, 2014."""

from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.compiled import kernel
from phylo_core.forests.edmonds import cheapest_branching
from phylo_core.forests.trees import root_of_each


@dataclass(frozen=True)
class StopRule:
    """Edges are taken cheapest first until one of these says stop.

    Attributes:
        gamma: The published rule: once more than half of a tree's edges are taken, stop at one
            that exceeds the last by this many standard deviations of those taken.
        ceiling: Stop at an edge that costs this much.
        trees: Stop when this many trees are left.
    """

    gamma: float = np.inf
    ceiling: float = np.inf
    trees: int = 1


def aok(costs: Array, rule: StopRule) -> Forest:
    """Automatic Oriented Kruskal: offer every edge."""
    parents, children = np.nonzero(costs < rule.ceiling)
    return _offer(costs, parents, children, rule)


def aob(costs: Array, rule: StopRule) -> Forest:
    """Automatic Optimum Branching: offer the edges of the minimum spanning arborescence."""
    spanning = cheapest_branching(costs)
    children = np.flatnonzero(spanning != ROOT)
    return _offer(costs, spanning[children], children, rule)


def eaob(costs: Array, aob_forest: Forest) -> Forest:
    """Extended AOB: solve each of AOB's trees again, by itself."""
    tree = root_of_each(aob_forest)
    return cheapest_branching(np.where(tree[:, None] == tree, costs, np.inf))


def _offer(costs: Array, parents: Array, children: Array, rule: StopRule) -> Forest:
    offered = costs[parents, children]
    order = np.argsort(offered, kind="stable")
    edges = parents[order], children[order], offered[order]
    return _grow(len(costs), *edges, float(rule.gamma), float(rule.ceiling), rule.trees)


@kernel
def _grow(
    size: int,
    parents: Array,
    children: Array,
    costs: Array,
    gamma: float,
    ceiling: float,
    trees: int,
) -> Forest:
    forest, leader = np.full(size, ROOT), np.arange(size)
    taken, last, mean, squares = 0, 0.0, 0.0, 0.0
    for edge in range(len(costs)):
        top, child, cost = parents[edge], children[edge], costs[edge]
        if forest[child] != ROOT:
            continue
        while leader[top] != top:
            leader[top] = leader[leader[top]]
            top = leader[top]
        if top == child:
            continue
        settled = taken > max(1, (size - 1) / 2)
        jumps = settled and cost - last > gamma * np.sqrt(squares / (taken - 1))
        if jumps or cost >= ceiling or size - taken <= trees:
            break
        forest[child], leader[child] = parents[edge], top
        taken, last, step = taken + 1, cost, cost - mean
        mean += step / taken
        squares += step * (cost - mean)
    return forest
