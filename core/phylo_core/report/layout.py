"""Which trees of a forest go together, in what order and shape. Every drawing starts from this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import ROOT
from phylo_core.case.review import Reviewed
from phylo_core.forests.trees import tidy_layout, trees
from phylo_core.report.sentences import CUT, EXCLUDED, SPLIT, TOO_PLAIN

ONE_SCENE = "Same scene, different shots"
UNLINKED = "Linked to no other"
APART = (TOO_PLAIN, EXCLUDED)

Tree = dict[int, tuple[float, int]]
"""Each node's offset and depth, depth first. A number beyond the images is a missing ancestor."""


@dataclass(frozen=True)
class Group:
    """One family, or several that the `caption` has in common. Each is a list of trees."""

    caption: str
    families: list[list[Tree]]

    @property
    def trees(self) -> list[Tree]:
        return [tree for family in self.families for tree in family]


@dataclass(frozen=True)
class Section:
    """A numbered family, or single images under one title, as a list or a report gives them."""

    title: str
    trees: list[Tree]
    remark: str = ""
    number: int = 0


class Layout:
    """The largest families come first, and the images that are set apart last.

    Attributes:
        forest: The algorithm's, with a further node for each missing ancestor.
    """

    def __init__(self, result: Reviewed, algorithm: str = "fusion") -> None:
        self._size, parents = len(result.images), result.forests[algorithm].tolist()
        for orphans in result.missing_ancestors:
            if len(roots := [node for node in orphans if parents[node] == ROOT]) > 1:
                for root in roots:
                    parents[root] = len(parents)
                parents.append(ROOT)
        self.forest = np.array(parents, int)
        self.groups = self._groups(result)

    def images(self, *of: Tree) -> list[int]:
        """The nodes of some trees, without the missing ancestors."""
        return [node for tree in of for node in tree if node < self._size]

    def sections(self) -> Iterator[Section]:
        lone, number = defaultdict[str, list[Tree]](list), 0
        for group in self.groups:
            first, singles = 0, list[Tree]()
            for family in group.families:
                if len(self.images(*family)) == 1:
                    singles += family
                else:
                    remark = f"Another shot of the scene of family {first}." if first else ""
                    number += 1
                    first = first or number
                    yield Section(f"Family {number}", family, remark, number)
            if group.caption != ONE_SCENE:
                lone[group.caption or UNLINKED] += singles
            elif singles:
                title = f"Look-alikes of family {first}" if first else "Look-alikes"
                yield Section(title, singles, "Shots of one scene that do not appear to be copies.")
        yield from (Section(title, lone[title]) for title in (UNLINKED, *APART) if lone[title])

    def _groups(self, result: Reviewed) -> list[Group]:
        family_of = {node: index for index, kin in enumerate(result.families) for node in kin}
        families = defaultdict[int, list[Tree]](list)
        for nodes, places in zip(trees(self.forest), tidy_layout(self.forest), strict=True):
            families[family_of[min(nodes)]].append({node: places[node] for node in nodes})
        keys = {family_of[roots[0]]: (SPLIT, family_of[roots[0]]) for roots in result.split}
        keys |= {family_of[roots[0]]: (CUT, family_of[roots[0]]) for roots in result.cut}
        keys |= {index: (ONE_SCENE, scene[0]) for scene in result.look_alikes for index in scene}
        for caption, nodes in zip(APART, (result.plain, list(result.excluded)), strict=True):
            alone = (family_of[n] for n in nodes if len(result.families[family_of[n]]) == 1)
            keys |= dict.fromkeys(alone, (caption, 0))
        together = defaultdict[tuple[str, int], list[list[Tree]]](list)
        for index in sorted(families):
            together[keys.get(index, ("", index))].append(families[index])
        groups = [Group(caption, members) for (caption, _), members in together.items()]
        return sorted(groups, key=lambda group: group.caption in APART)
