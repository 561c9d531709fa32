"""The PDF report and the forest's picture: facts and thumbnails, handed to typst templates."""

import base64
import io
import json
import math
from dataclasses import replace
from typing import Literal
from xml.etree import ElementTree

import typst
from PIL import Image

from phylo_core.case.case import Case
from phylo_core.case.records import Details
from phylo_core.case.review import Reviewed
from phylo_core.images.reader import Picture
from phylo_core.report.contents import Contents
from phylo_core.report.output import signed
from phylo_core.report.pdf_facts import facts
from phylo_core.report.pdf_forest import Drawing, Facts
from phylo_core.report.redaction import without_names
from phylo_core.settings import ALGORITHMS
from phylo_core.work import Stage, Work
from phylo_resources import FONTS, ROOT

TEMPLATES = ROOT / "report"
ILLUSTRATING = Stage("Preparing pictures", 0.2, 0.3)
TYPESETTING = Stage("Setting the pages", 0.3, 1.0)
PPI = 220
MOST_PIXELS = 50_000_000


def report(
    result: Reviewed, contents: Contents, details: Details, case: Case | None, work: Work
) -> bytes:
    inputs = _inputs(facts(result, contents, details, case), result, contents, work)
    return work.map(TYPESETTING, lambda name: _typeset(name, inputs, "pdf"), ["report"])[0]


def drawing(result: Reviewed, contents: Contents, algorithm: str, kind: str, work: Work) -> bytes:
    """One algorithm's forest on one sheet, as SVG or PNG."""
    result = result if contents.paths else without_names(result)
    forests = result.forests | {"fusion": result.forests[algorithm]}
    shown = replace(result, reconstruction=replace(result.reconstruction, forests=forests))
    about = Drawing(shown).facts(cut=False) | {"algorithm": ALGORITHMS[algorithm]}
    inputs = _inputs(about, result, contents, work)

    def draw(kind: str) -> bytes:
        svg = _typeset("sheet", inputs, "svg")
        if kind == "svg":
            return svg
        points = ElementTree.fromstring(svg).attrib["viewBox"].split()[2:]
        ppi = min(PPI, 72 * math.sqrt(MOST_PIXELS / math.prod(map(float, points))))
        return signed(_typeset("sheet", inputs, "png", ppi))

    return work.map(TYPESETTING, draw, [kind])[0]


def _inputs(about: Facts, result: Reviewed, contents: Contents, work: Work) -> dict[str, str]:
    pictures = work.map(ILLUSTRATING, _as_svg, result.images if contents.pixels else [])
    return {"facts": json.dumps(about), "pictures": json.dumps(pictures)}


def _as_svg(picture: Picture) -> str:
    """Typst takes only text or files, and no picture may be left on disk, so SVG carries it."""
    Image.fromarray(picture.preview).save(saved := io.BytesIO(), "JPEG", quality=85)
    size = 'width="{}" height="{}"'.format(*picture.size)
    source = f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f'<image {size} preserveAspectRatio="none" href="{source}"/></svg>'
    )


def _typeset(
    template: str, inputs: dict[str, str], kind: Literal["pdf", "svg", "png"], ppi: float = PPI
) -> bytes:
    source = TEMPLATES / f"{template}.typ"
    return typst.compile(source, font_paths=[FONTS], sys_inputs=inputs, format=kind, ppi=ppi)
