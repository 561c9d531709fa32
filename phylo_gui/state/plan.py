"""Which trees of a forest are drawn together, and in what order, whatever the view's shape."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from phylo_core import ROOT, Reviewed
from phylo_core.forests.trees import tidy_layout, trees
from phylo_core.report.sentences import CUT, EXCLUDED, SPLIT, TOO_PLAIN

LOOK_ALIKES = "Same scene, different shots"

Tree = dict[int, tuple[float, int]]
"""Each node's offset and depth, depth first. A number beyond the images is a missing ancestor."""


@dataclass(frozen=True)
class Group:
    caption: str
    trees: list[Tree]


def orphans(analysis: Reviewed, algorithm: str) -> list[list[int]]:
    """The roots of each family that lacks their common ancestor."""
    forest = analysis.forests[algorithm]
    sets = ([n for n in roots if forest[n] == ROOT] for roots in analysis.missing_ancestors)
    return [roots for roots in sets if len(roots) > 1]


def plan(analysis: Reviewed, algorithm: str) -> list[Group]:
    """The largest come first, but a donor follows its host and those set apart come last."""
    size, missing = len(analysis.images), orphans(analysis, algorithm)
    forest = np.append(analysis.forests[algorithm], np.full(len(missing), ROOT))
    for placeholder, roots in enumerate(missing, size):
        forest[roots] = placeholder
    family_of = {node: index for index, nodes in enumerate(analysis.families) for node in nodes}
    scene_of = {family: scene[0] for scene in analysis.look_alikes for family in scene}
    split = {family_of[roots[0]]: SPLIT for roots in analysis.split}
    split |= {family_of[roots[0]]: CUT for roots in analysis.cut}
    plain, together = set(analysis.plain), defaultdict[tuple[str, int], list[Tree]](list)
    for nodes, places in zip(trees(forest), tidy_layout(forest), strict=True):
        node, tree = min(nodes), {each: places[each] for each in nodes}
        if node in analysis.excluded:
            together[EXCLUDED, 0].append(tree)
        elif node in plain:
            together[TOO_PLAIN, 0].append(tree)
        elif family_of[node] in scene_of:
            together[LOOK_ALIKES, scene_of[family_of[node]]].append(tree)
        elif family_of[node] in split:
            together[split[family_of[node]], family_of[node]].append(tree)
        else:
            together["", node].append(tree)
    groups = [Group(caption, members) for (caption, _), members in together.items()]
    place = {node: i for i, group in enumerate(groups) for tree in group.trees for node in tree}
    follows = {place[donor.source]: place[donor.target] for donor in analysis.donors}

    def rank(index: int) -> tuple[bool, int, int]:
        apart = groups[index].caption in (TOO_PLAIN, EXCLUDED)
        return apart, min(follows.get(index, index), index), index

    return [groups[index] for index in sorted(range(len(groups)), key=rank)]
