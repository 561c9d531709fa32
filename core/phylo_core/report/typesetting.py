"""Handing facts and pictures to the typst templates."""

import base64
import io
from typing import Literal

from PIL import Image

from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import shrink
from phylo_resources import FONTS, ROOT

PPI = 220


def as_svg(picture: Picture, side: int = PREVIEW_SIDE) -> str:
    """Typst takes only text or files, and no picture may be left on disk, so SVG carries it."""
    Image.fromarray(shrink(picture.preview, side)).save(saved := io.BytesIO(), "JPEG", quality=85)
    size = 'width="{}" height="{}"'.format(*picture.size)
    source = f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f'<image {size} preserveAspectRatio="none" href="{source}"/></svg>'
    )


def typeset(
    template: str,
    inputs: dict[str, str],
    kind: Literal["pdf", "svg", "png"] = "pdf",
    ppi: float = PPI,
) -> bytes:
    import typst  # here, so that a search without a PDF starts sooner

    source = ROOT / "report" / f"{template}.typ"
    return typst.compile(source, font_paths=[FONTS], sys_inputs=inputs, format=kind, ppi=ppi)
