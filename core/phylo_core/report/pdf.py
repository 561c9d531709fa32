"""The PDF report: check the evidence, then hand its facts and pictures to the typst template."""

import base64
import io
import json
import os
from pathlib import Path

from PIL import Image

from phylo_core.analysis import Analysis
from phylo_core.images.reader import Picture
from phylo_core.report import output
from phylo_core.report.pdf_facts import facts
from phylo_core.work import Stage, Work
from phylo_resources import FONTS, ROOT

TEMPLATE = ROOT / "report" / "report.typ"
VERIFYING = Stage("Checking each file's SHA-256", 0.0, 0.2)
ILLUSTRATING = Stage("Preparing pictures", 0.2, 0.3)
TYPESETTING = Stage("Setting the pages", 0.3, 1.0)


def export_pdf(analysis: Analysis, path: str | os.PathLike[str], work: Work | None = None) -> None:
    """Write the report. Raises `PhyloError` if a file has changed since it was analysed."""
    work, target = work or Work(), Path(path)
    output.check_target(target, analysis.evidence)
    work.map(VERIFYING, _verify, analysis.files)
    inputs = {
        "facts": json.dumps(facts(analysis)),
        "pictures": json.dumps(work.map(ILLUSTRATING, _as_svg, analysis.images)),
    }
    (document,) = work.map(TYPESETTING, _typeset, [inputs])
    output.write(target, document, analysis.evidence)


def _verify(picture: Picture) -> None:
    """Drop the bytes, or all the files would be in memory at once."""
    picture.verified_bytes()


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
