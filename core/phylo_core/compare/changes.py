"""What changed between a parent and its child, measured and put in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from phylo_core.arrays import Affine
from phylo_core.compare.geometry import SIDES, Geometry
from phylo_core.images.reader import Picture

Box = tuple[int, int, int, int]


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
        *tags, encoding = (change.tag for change in self.items if change.tag)
        return ", ".join([*tags[:2], encoding])


def describe(parent: Picture, child: Picture, affine: Affine) -> Changes:
    geometry = Geometry.of(affine, parent.size, child.size)
    items = (*_geometric(geometry, min(*parent.size, *child.size)), _encoding(parent, child))
    return Changes(affine, items)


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
    if abs(x_scale / y_scale - 1) > 2 * least:
        x, y = _scale(x_scale), _scale(y_scale)
        yield Change("Scale", f"scaled to {x} in width and {y} in height", f"{x[:-1]}×{y}")
    elif abs((mean := (x_scale + y_scale) / 2) - 1) > least:
        yield Change("Scale", f"scaled to {_scale(mean)}", _scale(mean))
    if geometry.mirror:
        yield Change("Mirror", f"mirrored {geometry.mirror}", "mirror")
    if (angle := round(abs(geometry.rotation), 1)) > 115 * least:
        way = "" if angle == 180 else " clockwise" if geometry.rotation > 0 else " anticlockwise"
        yield Change("Rotation", f"rotated {angle:g}°{way}", f"{angle:g}°")
    if abs(geometry.shear) > 2 * least:
        yield Change("Shear", f"sheared by {_percent(abs(geometry.shear))}", "shear")


def _encoding(parent: Picture, child: Picture) -> Change:
    before, after = parent.encoding, child.encoding
    if before == after:
        return Change("Encoding", f"saved again as {after}", after)
    shown = after.removeprefix("JPEG ") if parent.jpeg and child.jpeg else after
    return Change("Encoding", f"{before} → {shown}", after)


def _percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.0095 else f"{share:.0%}"


def _scale(factor: float) -> str:
    return f"{factor:.1%}".replace(".0%", "%") if abs(factor - 1) < 0.02 else f"{factor:.0%}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
