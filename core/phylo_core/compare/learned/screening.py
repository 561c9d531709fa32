"""What the quick look at a group suggests, and where that leaves a doubt worth a thorough one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import log

from phylo_core.arrays import ROOT, Array
from phylo_core.compare.learned import inputs
from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.frames import OUTSIDE
from phylo_core.compare.learned.network import Network
from phylo_core.compare.odds import parent_probabilities

ALWAYS_KEPT = 2
MOST_KEPT = 7
LEAST_BELIEF = 0.004
LEAST_KIN = 0.1
SURE = 0.97
WITNESSES = 2
ONE_ROOT = 1.3
MAYBE_ORPHAN = 0.005
OVERHANG = 0.12


@dataclass(frozen=True)
class Screening:
    """Log odds for each edge of the `evidence`: against being a root, and of its ends being kin."""

    evidence: Evidence
    scores: Array
    kin_scores: Array

    @classmethod
    def of(cls, evidence: Evidence, screen: Network, kin: Network) -> "Screening":
        rows = inputs.for_screening(evidence)
        either_way = kin(rows)
        return cls(evidence, screen(rows), (either_way + either_way[evidence.reverse]) / 2)

    @cached_property
    def belief(self) -> Array:
        """The probability of each edge, and in the last row of each root."""
        return parent_probabilities(self.evidence.matrix(-self.scores, np.inf))[0]

    @cached_property
    def kin(self) -> Array:
        """The probability that two pictures are copies of one photograph. 0 if not measured."""
        return self.evidence.matrix(1 / (1 + np.exp(-self.kin_scores)), 0)

    @cached_property
    def shortlist(self) -> Array:
        """Marks the edges that are not ruled out, and their reverses."""
        evidence, belief = self.evidence, self.belief
        table = evidence.matrix(belief[evidence.parents, evidence.children], -1)
        rank = _ranks(table)
        chosen = (rank < ALWAYS_KEPT) | ((rank < MOST_KEPT) & (table > LEAST_BELIEF))
        # A parent must explain the child better than the grandparent does.
        parents = belief.argmax(axis=0)
        above = np.append(parents, evidence.size)[parents]
        known = above < evidence.size
        chosen[above[known], known] = True
        chosen &= (self.kin > LEAST_KIN) | (belief[:ROOT] > 0.5)
        return np.asarray((chosen | chosen.T)[evidence.parents, evidence.children])

    @cached_property
    def doubtful(self) -> Array:
        """Marks the pictures whose parent the quick look has not settled."""
        evidence, belief = self.evidence, self.belief
        doubtful: Array = belief.max(axis=0) < SURE
        # Where a family may lack its source, an orphan can pass for the child of another.
        doubtful |= belief[ROOT] + self.kin @ belief[ROOT] > ONE_ROOT
        # So can all the children of a root, of which tiles alone notice little.
        doubtful |= (belief[ROOT] @ belief[:ROOT] > 0.5) & (belief[ROOT] > MAYBE_ORPHAN)
        # Tiles cannot tell whether two frames only overlap.
        beyond = evidence.features[:, OUTSIDE] > OVERHANG
        likely = belief[evidence.parents, evidence.children] > 0.5
        doubtful[evidence.children[likely & beyond & beyond[evidence.reverse]]] = True
        return doubtful

    @cached_property
    def judged(self) -> Array:
        """Marks the edges whose scores the judge replaces. A settled child is no candidate."""
        parents, children = self.evidence.parents, self.evidence.children
        settled = ~self.doubtful[parents] & (self.belief[children, parents] >= SURE)
        return np.asarray(self.shortlist & self.doubtful[children] & ~settled)

    @cached_property
    def witnesses(self) -> Array:
        """Marks, for each child in doubt, edges from a few relatives that were not made from it."""
        parents, children = self.evidence.parents, self.evidence.children
        likeliest = self.evidence.matrix(self.scores, -np.inf).argmax(axis=0)[children]
        apart = self._apart(likeliest, children, parents) > 0.5
        suitable = apart & (parents != likeliest) & self.doubtful[children]
        rank = _ranks(self.evidence.matrix(np.where(suitable, self.scores, -np.inf), -np.inf))
        return np.asarray(suitable & (rank[parents, children] < WITNESSES))

    @cached_property
    def examined(self) -> Array:
        """Marks the edges that the judge must see: its own, their reverses and the witnesses."""
        return np.asarray(self.judged | self.judged[self.evidence.reverse] | self.witnesses)

    def for_judge(self, examined: Evidence) -> Array:
        """A row for each edge that is `judged`."""
        ours, theirs = examined.rivals.T
        parents, children = examined.parents, examined.children
        apart = self._apart(parents[ours], children[ours], parents[theirs])
        rows = [
            inputs.for_judging(examined, self.belief, apart),
            self._surroundings(parents, children),
        ]
        return np.asarray(np.hstack(rows)[self.judged[self.examined]])

    @cached_property
    def _above(self) -> Array:
        """The probability that a walk from a column's picture up to a root meets a row's."""
        visits = np.linalg.inv(np.eye(self.evidence.size) - 0.9999 * self.belief[:ROOT])
        return np.asarray(visits / visits.diagonal()[:, None])

    def _apart(self, parent: Array, child: Array, other: Array) -> Array:
        """The probability that `other` is kin, but descends from the child only via `parent`."""
        above = self._above
        below = above[child, other] - above[child, parent] * above[parent, other]
        return np.asarray(self.kin[other, child] * (1 - below.clip(0, 1)))

    def _surroundings(self, parent: Array, child: Array) -> Array:
        """What the rest of the family is like. One orphan makes another likelier, and a picture
        that was copied often was probably copied once more."""
        edges, roots, kin = self.belief[:ROOT], self.belief[ROOT], self.kin
        children, size, other_roots = edges.sum(axis=1), kin.sum(axis=1) + 1, kin @ roots
        siblings = children[:, None] - edges

        def over_family(values: Array) -> Array:
            return np.asarray((kin @ values + values) / size)

        columns = [
            log(roots[parent] + 0.02),
            log((other_roots[child] - kin[child, parent] * roots[parent]).clip(0) + 0.03),
            other_roots[child].clip(0, 4),
            log(size[child].clip(0, 25)),
            log(siblings[parent, child].clip(0, 20) + 0.2),
            siblings[parent, child] / size[child],
            log(siblings[child, parent].clip(0, 20) + 0.2),
            np.sqrt(over_family(children**2))[child].clip(0, 5),
            over_family(children.clip(0, 1))[child],
            ((edges * siblings).sum(axis=0) / size)[child],
            log(kin[parent, child] + 0.01),
            log(1.01 - kin[parent, child]),
        ]
        return np.array(columns, np.float32).T


def _ranks(table: Array) -> Array:
    """The place of each value in its column, from the highest down."""
    return np.argsort(np.argsort(-table, axis=0, kind="stable"), axis=0)
