"""The PDF report: check the evidence, then hand its facts and pictures to the typst template."""

import base64
import io
import json
from typing import TYPE_CHECKING

from PIL import Image

from phylo_core.case.records import Details
from phylo_core.case.review import Reviewed
from phylo_core.errors import PhyloError
from phylo_core.images.reader import Picture
from phylo_core.report.contents import Contents
from phylo_core.report.pdf_facts import facts
from phylo_core.work import Stage, Work
from phylo_resources import FONTS, ROOT

if TYPE_CHECKING:
    from phylo_core.case.case import Case

TEMPLATE = ROOT / "report" / "report.typ"
ILLUSTRATING = Stage("Preparing pictures", 0.2, 0.3)
TYPESETTING = Stage("Setting the pages", 0.3, 1.0)


def report(
    result: Reviewed, contents: Contents, details: Details, case: "Case | None", work: Work
) -> bytes:
    inputs = {
        "facts": json.dumps(facts(result)),
        "pictures": json.dumps(work.map(ILLUSTRATING, _as_svg, result.images)),
    }
    return work.map(TYPESETTING, _typeset, [inputs])[0]


def drawing(result: Reviewed, contents: Contents, algorithm: str, kind: str, work: Work) -> bytes:
    raise PhyloError(f"This version cannot draw a forest as {kind.upper()}")


def _as_svg(picture: Picture) -> str:
    """Typst takes only text or files, and no picture may be left on disk, so SVG carries it."""
    Image.fromarray(picture.preview).save(saved := io.BytesIO(), "JPEG", quality=85)
    size = 'width="{}" height="{}"'.format(*picture.size)
    source = f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f'<image {size} preserveAspectRatio="none" href="{source}"/></svg>'
    )


def _typeset(inputs: dict[str, str]) -> bytes:
    import typst  # here, so that the other commands start sooner

    return typst.compile(TEMPLATE, font_paths=[FONTS], sys_inputs=inputs)
