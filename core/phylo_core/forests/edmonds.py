"""Optimum branchings of a dense matrix in O(n²): Edmonds (1967), organised as by Tarjan (1977)."""

import numpy as np

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.compiled import kernel

UNSEEN, ON_PATH, DONE = 0, 1, 2


def cheapest_branching(costs: Array, *, root_cost: float | None = None) -> Forest:
    """The forest of least cost, where `costs[parent, child]` is infinite for a missing edge.

    Each root costs `root_cost`. Without one, the forest has as few roots as the edges allow: for
    a complete matrix, it is the minimum spanning arborescence with a free root.
    """
    entering = np.empty((len(costs), len(costs) + 1))
    entering[:, :-1], entering[:, -1] = costs.T, root_cost or 0.0
    return _solve(entering, root_cost is None)


def beyond_any_forest(costs: Array) -> float:
    """More than the costs of any two forests can differ by."""
    return float(1 + 2 * len(costs) * np.abs(costs[np.isfinite(costs)]).max(initial=0))


@kernel
def _solve(entering: Array, spanning: bool) -> Forest:
    """Follow cheapest entering edges backwards, contracting each cycle into its first slot.

    `entering[slot, source]` is the cheapest way into a slot, with the last column for "be a root";
    `targets` says at which node that edge really ends. Nodes and cycles nest, as `above` records.
    """
    size = len(entering)
    targets = np.empty((size, size + 1), np.int32)
    for node in range(size):
        targets[node] = node
    slot_of, occupant = np.arange(size), np.arange(size)
    state, path = np.zeros(size, np.int64), np.zeros(size, np.int64)
    above = np.full(2 * size, -1)
    chosen_source, chosen_target = np.full(2 * size, -1), np.full(2 * size, -1)
    made = size
    for start in range(size):
        slot, length = slot_of[start], 0
        while state[slot] == UNSEEN:
            state[slot], path[length] = ON_PATH, slot
            length += 1
            source, least = size, np.inf if spanning else entering[slot, size]
            for node in range(size):
                if entering[slot, node] < least and slot_of[node] != slot:
                    source, least = node, entering[slot, node]
            chosen_source[occupant[slot]] = source
            chosen_target[occupant[slot]] = targets[slot, source]
            if source == size:
                break
            for node in range(size + 1):
                entering[slot, node] -= least
            slot = slot_of[source]
            if state[slot] == ON_PATH:
                while state[slot] == ON_PATH:
                    length -= 1
                    member = path[length]
                    state[member], above[occupant[member]] = UNSEEN, made
                    _absorb(entering, targets, slot_of, slot, member)
                occupant[slot] = made
                made += 1
        for step in range(length):
            state[path[step]] = DONE

    # An edge into a cycle displaces the edges of everything it passes through on its way in.
    forest, displaced = np.full(size, ROOT), np.zeros(2 * size, np.int64)
    for outer in range(made - 1, -1, -1):
        if not displaced[outer]:
            inner = chosen_target[outer]
            forest[inner] = ROOT if chosen_source[outer] == size else chosen_source[outer]
            while inner != outer:
                displaced[inner] = 1
                inner = above[inner]
    return forest


@kernel
def _absorb(entering: Array, targets: Array, slot_of: Array, slot: int, member: int) -> None:
    for node in range(len(slot_of) + 1):
        if entering[member, node] < entering[slot, node]:
            entering[slot, node] = entering[member, node]
            targets[slot, node] = targets[member, node]
    for node in range(len(slot_of)):
        if slot_of[node] == member:
            slot_of[node] = slot
