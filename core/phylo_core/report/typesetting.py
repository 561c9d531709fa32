"""Handing facts and pictures to the typst templates."""

import base64
import io
import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from PIL import Image

from phylo_core.arrays import Array, Pixels, Size
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import shrink
from phylo_resources import FONTS, ROOT

if TYPE_CHECKING:
    import typst

PPI = 220
DOCUMENTS_REMEMBERED = 10

Facts = dict[str, Any]


def as_svg(picture: Picture, side: int = PREVIEW_SIDE) -> str:
    return pixels_as_svg(shrink(picture.preview, side), picture.size)


def pixels_as_svg(pixels: Pixels, shape: Size) -> str:
    """Typst takes only text or files, and no picture may be left on disk, so SVG carries it."""
    Image.fromarray(pixels).save(saved := io.BytesIO(), "JPEG", quality=85)
    size = 'width="{}" height="{}"'.format(*shape)
    source = f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f'<image {size} preserveAspectRatio="none" href="{source}"/></svg>'
    )


def shares(outline: Array, picture: Picture) -> Any:
    """Points of a picture as the templates take them, in shares of its sides."""
    return ((outline + 0.5) / picture.size).tolist()


def typeset(
    template: str,
    facts: Facts,
    pictures: Mapping[str, str],
    kind: Literal["pdf", "svg", "png"] = "pdf",
    ppi: float = PPI,
    *,
    tags: bool = True,
) -> bytes:
    """`pictures` are SVG, by SHA-256. They stay out of the JSON, whose encoding holds the GIL."""
    import typst  # here, so that a search without a PDF starts sooner

    source, inputs = ROOT / "report" / f"{template}.typ", {"facts": json.dumps(facts), **pictures}
    made = typst.compile(
        source, font_paths=_fonts(), sys_inputs=inputs, format=kind, ppi=ppi, pdf_tags=tags
    )
    # Typst keeps all its working for the last few documents, and only further ones displace it.
    no_fonts = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False)
    for _ in range(DOCUMENTS_REMEMBERED + 1):
        typst.compile(ROOT / "report" / "blank.typ", font_paths=no_fonts)
    return made


@cache
def _fonts() -> "typst.Fonts":
    """Listing the system's fonts holds the GIL too, so it is done once and by itself."""
    import typst

    return typst.Fonts(font_paths=[FONTS])
