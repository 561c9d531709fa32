"""The forest as it is drawn: its sections, and each image with its link."""

from typing import Any

import numpy as np

from phylo_core.arrays import ROOT, Array, Box, Size
from phylo_core.case.review import Reviewed
from phylo_core.forests.trees import tidy_layout, trees
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import carry
from phylo_core.report import sentences
from phylo_core.report.panels import cut_into_panels
from phylo_core.report.phrases import counted, percent

Facts = dict[str, Any]

WEAK = 0.8
BRIEF = 56


class Drawing:
    """Images are numbered from #1 down each family in turn, so a family's numbers run on.

    Attributes:
        forest: The fused one, with a further node for each missing ancestor.
        sections: Each one's `title`, `remark` and `trees`; a family also has its `number`.
        titles: What to call each image in a sentence.
    """

    def __init__(self, result: Reviewed) -> None:
        self._result, parents = result, result.forests["fusion"].tolist()
        for roots in result.missing_ancestors:
            for root in roots:
                parents[root] = len(parents)
            parents.append(ROOT)
        self.forest, size = np.array(parents, int), len(result.images)
        self.sections = self._sections()
        order = [n for part in self.sections for tree in part["trees"] for n in tree if n < size]
        self.numbers = {node: f"#{number}" for number, node in enumerate(order, 1)}
        self.titles = [f"{self.numbers[n]} {brief(i.name)}" for n, i in enumerate(result.images)]

    def facts(self, *, cut: bool) -> Facts:
        """With `cut`, a tree is in panels that each fit a page."""
        result = self._result
        images = {node: self._image(node) for node in self.numbers}
        for dispute in result.disputes:
            images[dispute.child]["dispute"] = {
                "sentences": dispute.explain(self.titles),
                "parents": [choice.parent for choice in dispute.choices if choice.parent != ROOT],
            }
        whole = {next(iter(places)): [places] for places in tidy_layout(self.forest)}

        def laid_out(tree: list[int]) -> Facts:
            panels = whole[tree[0]]
            if cut:
                panels = [part.places(self.forest) for part in cut_into_panels(self.forest, tree)]
            return {
                "nodes": [node for node in tree if node in images],
                "panels": [[[n, *place] for n, place in places.items()] for places in panels],
            }

        return {
            "images": list(images.values()),
            "placeholders": len(self.forest) - len(images),
            "sections": [s | {"trees": list(map(laid_out, s["trees"]))} for s in self.sections],
            "confident": result.probabilities is not None,
            "weak": f"{WEAK:.0%}",
        }

    def _sections(self) -> list[Facts]:
        result, sections, lone = self._result, list[Facts](), []
        tree_of = {node: tree for tree in trees(self.forest) for node in tree}
        scenes = {index: alike for alike in result.look_alikes for index in alike}
        groups = {tuple(scenes.get(i, [i])): None for i in range(len(result.families))}

        def add(title: str, found: list[list[int]], remark: str = "", number: int = 0) -> None:
            if found:
                images = counted(sum(n < len(result.images) for t in found for n in t), "image")
                about = {"title": f"{title}: {images}", "remark": remark, "number": number}
                sections.append(about | {"trees": found})

        for group in groups:
            families, first = [result.families[index] for index in group], None
            for family in (family for family in families if len(family) > 1):
                number = 1 + sum(section["number"] > 0 for section in sections)
                remark = f"Another shot of the scene of family {first}." if first else ""
                parts = {tree_of[node][0]: tree_of[node] for node in family}
                add(f"Family {number}", sorted(parts.values(), key=len)[::-1], remark, number)
                first = first or number
            singles = [family for family in families if len(family) == 1]
            if len(group) == 1:
                lone += singles
            else:
                scene = (
                    f"Other shots of the scene of family {first}" if first else "Shots of one scene"
                )
                add(scene, singles, "They look alike, but do not appear to be copies.")
        out, plain = set(result.excluded), set(result.plain) - set(result.excluded)
        add("Linked to no other", [tree for tree in lone if tree[0] not in out | plain])
        add(sentences.TOO_PLAIN, [tree for tree in lone if tree[0] in plain])
        add(sentences.EXCLUDED, [tree for tree in lone if tree[0] in out])
        return sections

    def _image(self, node: int) -> Facts:
        result = self._result
        picture, parent = result.images[node], int(result.forests["fusion"][node])
        agreement = float(result.reconstruction.agreement[parent, node])
        confidence, asserted = result.confidence(node), node in result.asserted
        marks = [f"+ {self.numbers[d.source]}" for d in result.donors if d.target == node]
        marks += ["date"] * any(found.node == node for found in result.anachronisms)
        marks += [f"×{len(result.copies[node]) + 1}"] * bool(result.copies[node])
        return _file(picture) | {
            "node": node,
            "above": int(self.forest[node]),
            "number": self.numbers[node],
            "brief": brief(picture.name),
            "caption": printable(picture.name.rpartition("/")[2]),
            "marks": marks,
            "copies": [_file(copy) for copy in result.copies[node]],
            "own": None if node in result.plain else self._own(node),
            "cut": any(node in roots for roots in result.cut),
            "agreement": None if asserted else f"{agreement:.0%}",
            "confidence": None if confidence is None else percent(confidence),
            "weak": not asserted and (agreement if confidence is None else confidence) < WEAK,
            "asserted": asserted,
            "apart": node in result.excluded or node in result.plain,
            "machine": sentences.machine_answer(result, node, self.titles)
            if node in result.moved
            else None,
            "dispute": None,
            "link": None if parent == ROOT else self._link(parent, node),
        }

    def _own(self, node: int) -> Facts:
        """What the algorithms made of an image before any override."""
        machine = self._result.machine
        parent, confidence = int(machine.forests["fusion"][node]), machine.confidence(node)
        return {
            "answers": [self.numbers.get(int(forest[node])) for forest in machine.forests.values()],
            "agreement": f"{machine.reconstruction.agreement[parent, node]:.0%}",
            "confidence": None if confidence is None else percent(confidence),
        }

    def _link(self, parent: int, child: int) -> Facts:
        """`kept` and `regions` are outlines, in shares of the parent's and the child's sides."""
        result = self._result
        changes, size = result.changes[parent, child], result.images[child].size
        cropped = any(change.kind == "Crop" for change in changes.items)
        frame = carry(np.linalg.inv(changes.matrix), _corners(0, 0, *size) - 0.5) + 0.5
        return {
            "parent": parent,
            "undirected": result.undirected(parent, child),
            "label": changes.label,
            "changes": [[change.kind, change.sentence] for change in changes.items],
            "kept": [(frame / result.images[parent].size).tolist()] if cropped else [],
            "regions": [outline(box, size) for box in changes.regions],
        }


def outline(box: Box, size: Size) -> Any:
    return (_corners(*box) / size).tolist()


def brief(name: str) -> str:
    shown, kept = printable(name), (BRIEF - 1) // 2
    return shown if len(shown) <= BRIEF else f"{shown[:kept]}…{shown[-kept:]}"


def _file(picture: Picture) -> Facts:
    return {
        "name": printable(picture.name),
        "sha256": picture.sha256,
        "size": picture.size,
        "encoding": picture.encoding,
        "bytes": counted(picture.file_size, "byte"),
        "notes": picture.notes,
    }


def _corners(left: int, top: int, width: int, height: int) -> Array:
    right, bottom = left + width, top + height
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
