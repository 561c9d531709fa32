"""The forest as it is drawn: its sections, and each image with its link."""

from phylo_core.arrays import ROOT, Box
from phylo_core.case.review import Reviewed
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import corners
from phylo_core.report import sentences
from phylo_core.report.layout import Layout, Section, Tree
from phylo_core.report.links import WEAK, Link, links
from phylo_core.report.panels import cut_into_panels
from phylo_core.report.phrases import counted, percent, short_name
from phylo_core.report.typesetting import Facts, shares

BRIEF = 56


class Drawing:
    """Images are numbered from #1 down each family in turn, so a family's numbers run on.

    Attributes:
        titles: What to call each image in a sentence.
    """

    def __init__(self, result: Reviewed) -> None:
        self._result, self._layout = result, Layout(result)
        self._sections = list(self._layout.sections())
        order = [node for part in self._sections for node in self._layout.images(*part.trees)]
        self.numbers = {node: f"#{number}" for number, node in enumerate(order, 1)}
        self.titles = [f"{self.numbers[n]} {brief(i.name)}" for n, i in enumerate(result.images)]

    def facts(self, *, cut: bool) -> Facts:
        """With `cut`, a tree is in panels that each fit a page."""
        found = links(self._result)
        return {
            "images": [self._image(found[node]) for node in self.numbers],
            "placeholders": len(self._layout.forest) - len(found),
            "sections": [self._section(section, cut=cut) for section in self._sections],
            "confident": self._result.probabilities is not None,
            "weak": f"{WEAK:.0%}",
        }

    def _section(self, section: Section, *, cut: bool) -> Facts:
        forest, images = self._layout.forest, self._layout.images

        def laid_out(tree: Tree) -> Facts:
            panels = (
                [it.places(forest) for it in cut_into_panels(forest, [*tree])] if cut else [tree]
            )
            return {
                "nodes": images(tree),
                "panels": [[[n, *place] for n, place in places.items()] for places in panels],
            }

        return {
            "title": f"{section.title}: {counted(len(images(*section.trees)), 'image')}",
            "remark": section.remark,
            "number": section.number,
            "trees": list(map(laid_out, section.trees)),
        }

    def _image(self, link: Link) -> Facts:
        result, node = self._result, link.node
        picture, moved = result.images[node], node in result.moved
        marks = [f"+ {self.numbers[d.source]}" for d in result.donors if d.target == node]
        marks += ["date"] * any(found.node == node for found in result.anachronisms)
        marks += [f"×{len(result.copies[node]) + 1}"] * bool(result.copies[node])
        return _file(picture) | {
            "node": node,
            "above": int(self._layout.forest[node]),
            "number": self.numbers[node],
            "brief": brief(picture.name),
            "caption": short_name(picture),
            "marks": marks,
            "copies": [_file(copy) for copy in result.copies[node]],
            "own": None if node in result.plain else self._own(node),
            "cut": any(node in roots for roots in result.cut),
            "agreement": None if link.decided else f"{link.agreement:.0%}",
            "confidence": None if link.confidence is None else percent(link.confidence),
            "weak": link.weak,
            "asserted": link.decided,
            "apart": node in result.excluded or node in result.plain,
            "machine": sentences.machine_answer(result, node, self.titles) if moved else None,
            "dispute": self._dispute(link),
            "link": self._edge(link),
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

    def _dispute(self, link: Link) -> Facts | None:
        if not (dispute := link.dispute):
            return None
        parents = [choice.parent for choice in dispute.choices if choice.parent != ROOT]
        return {"sentences": dispute.explain(self.titles), "parents": parents}

    def _edge(self, link: Link) -> Facts | None:
        """`kept` is an outline on the parent, and `regions` are those on the child."""
        if not (changes := link.changes):
            return None
        parent, child = self._result.images[link.parent], self._result.images[link.node]
        return {
            "parent": link.parent,
            "undirected": link.undirected,
            "label": link.label,
            "changes": [[change.kind, change.sentence] for change in changes.items],
            "kept": [shares(shape, parent) for shape in link.kept(child)],
            "regions": [outline(box, child) for box in changes.regions],
        }


def outline(box: Box, picture: Picture) -> object:
    return shares(corners(box[2:]) + box[:2], picture)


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
