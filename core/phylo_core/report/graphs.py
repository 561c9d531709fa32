"""The fused forest for other programs: CSV, GraphML and NIST's provenance graph."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

from phylo_core.arrays import ROOT
from phylo_core.case.review import Reviewed
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.report.data import encode
from phylo_core.report.spreadsheet import as_text, to_csv

NODE_KEYS = {"name": "string", "sha256": "string", "family": "int", "excluded": "boolean"}
EDGE_KEYS = {"relation": "string", "by": "string", "confidence": "double", "changes": "string"}


class Row(NamedTuple):
    """`relation` is parent, undirected, identical, donor, or root, which has no source."""

    source: Picture | None
    target: Picture
    relation: str
    by: str = "machine"
    confidence: float | None = None
    changes: str = ""


def _rows(result: Reviewed) -> Iterator[Row]:
    images = result.images
    for child, parent in enumerate(result.forests["fusion"].tolist()):
        by, odds = "analyst" if child in result.asserted else "machine", result.confidence(child)
        if parent == ROOT:
            yield Row(
                None, images[child], "excluded" if child in result.excluded else "root", by, odds
            )
        else:
            relation = "undirected" if result.undirected(parent, child) else "parent"
            summary = result.changes[parent, child].summary
            yield Row(images[parent], images[child], relation, by, odds, summary)
        for copy in result.copies[child]:
            yield Row(images[child], copy, "identical", confidence=1.0, changes="The same pixels")
    for donor in result.donors:
        yield Row(images[donor.source], images[donor.target], "donor")


def edges_csv(result: Reviewed) -> bytes:
    head = ["parent", "child", *EDGE_KEYS, "parent_sha256", "child_sha256"]
    rows = (
        [as_text(a.name) if a else "", as_text(b.name), *rest, a.sha256 if a else "", b.sha256]
        for a, b, *rest in _rows(result)
    )
    return to_csv([head, *rows])


def matrix_csv(result: Reviewed) -> bytes:
    """The machine's costs, with a row for each parent. A pair that was ruled out is empty."""
    names = [as_text(image.name) for image in result.images]
    rows = (
        [name, *(cost if math.isfinite(cost) else "" for cost in row.tolist())]
        for name, row in zip(names, result.costs.among(range(len(names))), strict=True)
    )
    return to_csv([["", *names], *rows])


def graphml(result: Reviewed) -> bytes:
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in (("node", NODE_KEYS), ("edge", EDGE_KEYS)):
        for key, kind in keys.items():
            about = {"id": key, "for": owner, "attr.name": key, "attr.type": kind}
            ElementTree.SubElement(root, "key", about)
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")
    ids = {file: f"n{index}" for index, file in enumerate(result.files)}

    def add(tag: str, about: dict[str, str], keys: Iterable[str], values: Sequence[Any]) -> None:
        element = ElementTree.SubElement(graph, tag, about)
        for key, value in zip(keys, values, strict=True):
            if value is not None:
                ElementTree.SubElement(element, "data", key=key).text = printable(str(value))

    for number, family in enumerate(result.families, 1):
        for node in family:
            excluded = str(node in result.excluded).lower()
            for file in (result.images[node], *result.copies[node]):
                add(
                    "node", {"id": ids[file]}, NODE_KEYS, [file.name, file.sha256, number, excluded]
                )
    for source, target, *values in _rows(result):
        if source:
            add("edge", {"source": ids[source], "target": ids[target]}, EDGE_KEYS, values)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def nist(result: Reviewed) -> bytes:
    """The format demands a score. An asserted link gets the machine's own, however low."""
    nodes = {image: node for node, image in enumerate(result.images)}
    out = {file for n in result.excluded for file in (result.images[n], *result.copies[n])}
    index = {file: i for i, file in enumerate(f for f in result.files if f not in out)}

    def score(source: Picture, link: Row) -> float:
        if link.relation in {"identical", "donor"}:
            return 1.0
        odds = result.probabilities or result.machine.reconstruction.agreement
        return odds[nodes[source], nodes[link.target]]

    return encode(
        {
            "directed": True,
            "nodes": [
                {"id": f"n{i}", "file": file.name, "nodeConfidenceScore": 1.0}
                for file, i in index.items()
            ],
            "links": [
                {
                    "source": index[link.source],
                    "target": index[link.target],
                    "relationshipConfidenceScore": score(link.source, link),
                }
                for link in _rows(result)
                if link.source in index and link.source
            ],
        }
    )
