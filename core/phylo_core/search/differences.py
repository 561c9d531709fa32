"""How a hit differs from the query, as far as the library's thumbnail can show it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.changes import Change, Changes, describe
from phylo_core.compare.geometry import Geometry
from phylo_core.compare.overlay import Overlay
from phylo_core.compare.tone import Tone
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.search.warping import grey

# Shrinking and compressing a thumbnail change its colours, shape and detail by less than these.
LEAST_SATURATION = 0.2
LEAST_CAST = 0.025
LEAST_SHEAR, LEAST_DEGREES = 0.01, 0.5
LEAST_FOCUS, LEAST_FOCUS_IF_MOVED = 1.1, 1.35
MOVES = {"Crop", "Extent", "Scale", "Rotation", "Shear"}
LEAST_SAMPLES = 2000
NOTHING_SEEN = Change("Edits", "no edit shows at thumbnail size")


def differences(query: Picture, hit: Picture, affine: Affine) -> Changes:
    changes = describe(query, hit, affine)
    lay = partial(Overlay.of, affine=affine, sizes=(query.size, hit.size), side=PREVIEW_SIDE)
    tone = cache(lambda: Tone.of(lay(query.preview, hit.preview)))
    *edits, encoding = changes.items
    geometry = Geometry.of(affine, query.size, hit.size)
    edits = [_undirected(change) for change in edits if _beyond_doubt(change, tone, geometry)]
    moved = any(change.kind in MOVES for change in edits)
    greys = lay(grey(query.preview), grey(hit.preview))
    edits += _focus(greys, LEAST_FOCUS_IF_MOVED if moved else LEAST_FOCUS)
    if query.encoding == hit.encoding:
        encoding = replace(encoding, words=f"both {hit.encoding}")
    return replace(changes, items=(*(edits or [NOTHING_SEEN]), encoding))


def look_alike(affine: Affine) -> Changes:
    """Another shot was not edited from the query, and a symmetric scene also fits mirrored."""
    return Changes(affine, (Change("Likeness", "not verified as a copy", "look-alike"),))


def _beyond_doubt(change: Change, tone: Callable[[], Tone], geometry: Geometry) -> bool:
    match change.kind:
        case "Saturation":
            return abs(tone().saturation - 1) > LEAST_SATURATION
        case "Colour":
            return tone().cast > LEAST_CAST
        case "Shear":
            return abs(geometry.shear) > LEAST_SHEAR
        case "Rotation":
            return abs(geometry.rotation) > LEAST_DEGREES
    return True


def _undirected(change: Change) -> Change:
    """A hit may be what the query was cropped from, in which case nothing was added to it."""
    if change.kind != "Margin":
        return change
    return Change("Extent", f"shows more ({change.words.removeprefix('margin added ')})", "more")


def _focus(overlay: Overlay, least: float) -> Iterator[Change]:
    inner = cv2.erode(overlay.inside, np.ones((9, 9), np.uint8)) > 0
    if np.count_nonzero(inner) >= LEAST_SAMPLES:
        before, after = (_crispness(it, inner) for it in (overlay.parent, overlay.child))
        if before > least * after:
            yield Change("Sharpness", "blurred", "blur")
        elif after > least * before:
            yield Change("Sharpness", "sharpened", "sharpen")


def _crispness(plane: Array, inner: Array) -> float:
    """Fine detail against coarser, so that a change of contrast cancels out."""
    soft = cv2.GaussianBlur(plane, (0, 0), 1)
    fine, coarse = plane - soft, soft - cv2.GaussianBlur(soft, (0, 0), 3)
    return float((abs(fine[inner]).mean() + 0.01) / (abs(coarse[inner]).mean() + 0.05))
