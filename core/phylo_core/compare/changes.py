"""What changed between a parent and its child, measured and put in plain words."""

import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass

import numpy as np

from phylo_core.arrays import Affine, Array, Box, Pixels, Size
from phylo_core.compare.geometry import SIDES, Geometry
from phylo_core.compare.overlay import Overlay
from phylo_core.compare.regions import added_regions
from phylo_core.compare.tone import Tone
from phylo_core.images.reader import Picture
from phylo_core.images.resize import shrink
from phylo_core.images.store import PixelStore
from phylo_core.work import Memo

LEAST_SIDE = 320
"""Local edits are sought at this size, or at a quarter of the picture's if that is more."""


@dataclass(frozen=True)
class Change:
    """One change: its `kind` ("Scale"), its `words` ("scaled to 50%"), and a `tag` for an edge."""

    kind: str
    words: str
    tag: str = ""

    @property
    def sentence(self) -> str:
        return self.words[0].upper() + self.words[1:]


@dataclass(frozen=True)
class Changes:
    """All that changed on one edge.

    Attributes:
        matrix: The map from the parent's upright pixels to the child's.
        items: The changes that are large enough to measure. The last is always the encoding.
        regions: Where the child shows something new, as (left, top, width, height) in its pixels.
    """

    matrix: Affine
    items: tuple[Change, ...]
    regions: tuple[Box, ...] = ()

    @property
    def summary(self) -> str:
        """Such as "Cropped 3% left, scaled to 50%, JPEG 92 → 75"."""
        first, *rest = self.items
        return ", ".join([first.sentence, *(change.words for change in rest)])

    @property
    def label(self) -> str:
        """Short enough for an edge: up to two changes and the encoding, such as "50%, JPEG 75"."""
        *tags, encoding = dict.fromkeys(change.tag for change in self.items if change.tag)
        return ", ".join([*tags[:2], encoding])


def describe(
    parent: Picture,
    child: Picture,
    affine: Affine,
    *,
    sharpness: float = 1.0,
    store: PixelStore | None = None,
    memo: Memo | None = None,
) -> Changes:
    """Without a `store`, only the previews are looked at. `sharpness` is as in `Comparison`."""

    def small(picture: Picture) -> Pixels:
        side = max(picture.size) // 4
        return (
            shrink(store[picture], side) if store and side > LEAST_SIDE * 1.5 else picture.preview
        )

    def measure() -> list[Array]:
        copy, sizes = small(child), (parent.size, child.size)
        overlay = Overlay.of(small(parent), copy, affine, sizes, max(copy.shape))
        return [np.array(astuple(Tone.of(overlay))), np.array(added_regions(overlay, child.size))]

    tone, boxes = (memo or Memo()).recall(f"changes {parent.sha256} {child.sha256}", measure)
    geometry, regions = (
        Geometry.of(affine, parent.size, child.size),
        tuple(map(tuple, boxes.tolist())),
    )
    items = (
        *_geometric(geometry, min(*parent.size, *child.size)),
        *_tonal(Tone(*tone.tolist())),
        *_detail(sharpness, affine),
        *_added(regions, child.size),
        _encoding(parent, child),
    )
    return Changes(affine, items, regions)


def _geometric(geometry: Geometry, side: int) -> Iterator[Change]:
    """A change counts once it moves the edge of the smaller picture by most of a pixel."""
    least = max(0.8 / side, 0.001)
    for kind, verb, tag, sign in (
        ("Crop", "cropped", "crop", 1),
        ("Margin", "margin added", "margin", -1),
    ):
        shares = zip(SIDES, (sign * share for share in geometry.crop), strict=True)
        if parts := [f"{_percent(share)} {where}" for where, share in shares if share > least]:
            yield Change(kind, f"{verb} {_listed(parts)}", tag)
    x_scale, y_scale = geometry.scale
    if abs(x_scale / y_scale - 1) > 2 * least + geometry.shear**2 + abs(geometry.shear) / 10:
        x, y = _scale(x_scale), _scale(y_scale)
        yield Change("Scale", f"scaled to {x} in width and {y} in height", f"{x[:-1]}×{y}")
    elif abs((mean := (x_scale + y_scale) / 2) - 1) > least:
        yield Change("Scale", f"scaled to {_scale(mean)}", _scale(mean))
    if geometry.mirror:
        yield Change("Mirror", f"mirrored {geometry.mirror}", "mirror")
    if (angle := round(abs(geometry.rotation), 1)) > 115 * least:
        yield Change("Rotation", geometry.rotated_by(angle), f"{angle:g}°")
    if abs(geometry.shear) > 2 * least:
        yield Change("Shear", f"sheared by {_percent(abs(geometry.shear))}", "shear")


def _tonal(tone: Tone) -> Iterator[Change]:
    if tone.curve > 0.012:
        yield Change("Tone", "tone curve changed", "tone")
    else:
        if abs(tone.brightness) > 0.008:
            yield Change("Brightness", f"brightness {_signed(tone.brightness)}", "tone")
        if abs(tone.contrast - 1) > 0.02:
            yield Change("Contrast", f"contrast {_signed(tone.contrast - 1)}", "tone")
        if abs(tone.gamma - 1) > 0.025:
            yield Change("Gamma", f"gamma {tone.gamma:.2f}", "tone")
    if tone.saturation == 0:
        yield Change("Saturation", "made greyscale", "grey")
    elif abs(tone.saturation - 1) > 0.08:
        yield Change("Saturation", f"saturation {_signed(tone.saturation - 1)}", "colour")
    if tone.cast > 0.012:
        yield Change("Colour", "colour balance changed", "colour")


def _detail(sharpness: float, affine: Affine) -> Iterator[Change]:
    """Resampling softens or sharpens a little by itself, by how much depends on the editor."""
    resampled = (
        abs(affine - affine.round())[:2, :2].max() > 5e-4 or abs(affine[:2, :2].round()).sum() != 2
    )
    least, most = (0.5, 1.25) if resampled else (0.88, 1.12)
    if sharpness < least:
        yield Change("Sharpness", "strongly blurred" if sharpness < 0.2 else "blurred", "blur")
    elif sharpness > most:
        yield Change(
            "Sharpness", "strongly sharpened" if sharpness > 2.5 else "sharpened", "sharpen"
        )


def _added(regions: tuple[Box, ...], size: Size) -> Iterator[Change]:
    if regions:
        share = min(1.0, sum(width * height for *_, width, height in regions) / math.prod(size))
        what = "1 region" if len(regions) == 1 else f"{len(regions)} regions"
        extent = _percent(share) if share > 0.001 else "under 0.1%"
        yield Change("Regions", f"{what} added or altered ({extent} of the picture)", "edit")


def _encoding(parent: Picture, child: Picture) -> Change:
    before, after = parent.encoding, child.encoding
    if before == after:
        return Change("Encoding", f"saved again as {after}", after)
    shown = after.removeprefix("JPEG ") if parent.jpeg and child.jpeg else after
    return Change("Encoding", f"{before} → {shown}", after)


def _percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.0095 else f"{share:.0%}"


def _signed(share: float) -> str:
    return f"{share:+.0%}".replace("-", "−")


def _scale(factor: float) -> str:
    return f"{factor:.1%}".replace(".0%", "%") if abs(factor - 1) < 0.02 else f"{factor:.0%}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
