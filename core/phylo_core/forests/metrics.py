"""Scores against a known forest: Costa et al. 2014, equations 2 and 3."""

from collections.abc import Mapping

from phylo_core.errors import PhyloError

Parents = Mapping[str, str | None]
METRICS = ("roots", "edges", "leaves", "ancestry")


def evaluate(found: Parents, truth: Parents) -> dict[str, float]:
    """Intersection over union for each of `METRICS`. A lone node is a root, not a leaf."""
    if strays := sorted(found.keys() ^ truth.keys()):
        where = "result" if strays[0] in found else "truth"
        raise PhyloError(
            f"The result and the truth must name the same images, but {strays[0]} is only in "
            f"the {where}" + (f", and {len(strays) - 1} more differ" if strays[1:] else "")
        )
    pairs = zip(METRICS, _elements(found), _elements(truth), strict=True)
    return {name: len(a & b) / len(a | b) if a | b else 1.0 for name, a, b in pairs}


def error_change(score: float, reference: float) -> float | None:
    """The change in error relative to a reference: −0.4 is 40% less. None if it made no error."""
    return (1 - score) / (1 - reference) - 1 if reference < 1 else None


def _elements(parents: Parents) -> tuple[set[object], ...]:
    ancestry: set[object] = set()
    for node, ancestor in parents.items():
        while ancestor is not None:
            if ancestor not in parents:
                raise PhyloError(f"{ancestor} is named as a parent but is not in the forest")
            if (ancestor, node) in ancestry:
                raise PhyloError(f"The forest has a cycle above {node}")
            ancestry.add((ancestor, node))
            ancestor = parents[ancestor]
    edges = {child: parent for child, parent in parents.items() if parent is not None}
    roots, leaves = parents.keys() - edges.keys(), edges.keys() - set(edges.values())
    return set(roots), set(edges.items()), set(leaves), ancestry
