"""The PDF report and the forest's picture: facts and thumbnails, handed to typst templates."""

import math
from dataclasses import replace
from xml.etree import ElementTree

from phylo_core.arrays import Edge
from phylo_core.case.case import Case
from phylo_core.case.records import Details
from phylo_core.case.review import Reviewed
from phylo_core.report import close_ups
from phylo_core.report.contents import Contents
from phylo_core.report.output import signed
from phylo_core.report.pdf_facts import facts
from phylo_core.report.pdf_forest import Drawing
from phylo_core.report.redaction import without_names
from phylo_core.report.typesetting import PPI, as_svg, pixels_as_svg, typeset
from phylo_core.settings import ALGORITHMS
from phylo_core.work import Stage, Work

ILLUSTRATING = Stage("Preparing pictures", 0.2, 0.3)
ENLARGING = Stage("Enlarging small changes", 0.3, 0.35)
TYPESETTING = Stage("Setting the pages", 0.35, 1.0)
MOST_PIXELS = 50_000_000
IMAGES_AT_ONCE = 1000


def report(
    result: Reviewed, contents: Contents, details: Details, case: Case | None, work: Work
) -> bytes:
    about, pictures = facts(result, contents, details, case), _pictures(result, contents, work)
    if contents.pixels and contents.links:
        pictures |= _close_ups(result, work)
    if len(result.images) > IMAGES_AT_ONCE:
        from phylo_core.report.pdf_parts import typeset_in_parts

        return typeset_in_parts(about, pictures, IMAGES_AT_ONCE, TYPESETTING, work)
    return work.map(TYPESETTING, lambda name: typeset(name, about, pictures), ["report"])[0]


def drawing(result: Reviewed, contents: Contents, algorithm: str, kind: str, work: Work) -> bytes:
    """One algorithm's forest on one sheet, as SVG or PNG."""
    result = result if contents.paths else without_names(result)
    forests = result.forests | {"fusion": result.forests[algorithm]}
    shown = replace(result, reconstruction=replace(result.reconstruction, forests=forests))
    about = Drawing(shown).facts(cut=False) | {"algorithm": ALGORITHMS[algorithm]}
    pictures = _pictures(result, contents, work)

    def draw(kind: str) -> bytes:
        svg = typeset("sheet", about, pictures, "svg")
        if kind == "svg":
            return svg
        points = ElementTree.fromstring(svg).attrib["viewBox"].split()[2:]
        ppi = min(PPI, 72 * math.sqrt(MOST_PIXELS / math.prod(map(float, points))))
        return signed(typeset("sheet", about, pictures, "png", ppi))

    return work.map(TYPESETTING, draw, [kind])[0]


def _pictures(result: Reviewed, contents: Contents, work: Work) -> dict[str, str]:
    shown = result.images if contents.pixels else []
    return dict(work.map(ILLUSTRATING, lambda picture: (picture.sha256, as_svg(picture)), shown))


def _close_ups(result: Reviewed, work: Work) -> dict[str, str]:
    """Each is named by the child's SHA-256, and "parent" or "child"."""

    def enlarge(edge: Edge) -> dict[str, str]:
        parent, child = (result.images[node] for node in edge)
        views = close_ups.views(parent, child, result.changes[edge])
        return {
            f"{child.sha256} {end}": pixels_as_svg(view, (close_ups.SIDE, close_ups.SIDE))
            for end, view in zip(("parent", "child"), views, strict=False)
        }

    fused = result.forests["fusion"]
    edges = [(parent, child) for parent, child in result.changes if fused[child] == parent]
    return {name: svg for pair in work.map(ENLARGING, enlarge, edges) for name, svg in pair.items()}
