"""Evidence from whole frames: crops and captions are inherited, and lost colour stays lost."""

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.learned.tiles import SIDE, Tiles
from phylo_core.compare.overlay import Overlay
from phylo_core.compiled import fast_kernel
from phylo_core.images.reader import Picture

OVERLAY_SIDE = 128
MAP_SIDE = 32
WORST_MISS = 40
LEAST_CLEAR = 12
OUTSIDE = -1
"""The column of `shapes` that holds the share of the child's frame beyond the parent's."""
LOSSY = {"WebP", "AVIF", "HEIF", "JPEG XL", "JPEG 2000"}
_ZONES, _MEASURES, _FLAT_IN_CHILD = 7, 11, 9


def traits(picture: Picture, tiles: Tiles) -> Array:
    """How a picture was saved."""
    steps = np.log(tiles.steps[:64].reshape(8, 8))
    return np.array(
        [
            steps[:3, :3].mean(),
            steps[4:, 4:].mean(),
            picture.jpeg is not None,
            picture.jpeg is not None and picture.jpeg.standard,
            picture.format in LOSSY,
            picture.format == "GIF",
            np.log(np.clip(np.sqrt(np.prod(picture.size)), 60, 1500) / 600),
        ],
        np.float32,
    )


def shapes(backward: Affine, parents: Array, children: Array) -> Array:
    """For many edges, given the sizes of their ends: scale, turn, and what each frame lacks."""
    linear = backward[:, :2, :2]
    stretch = np.log(np.linalg.norm(linear, axis=1))
    turn = np.minimum(abs(linear[:, :, 0]), abs(linear[:, :, 1])).sum(axis=1) / np.exp(stretch).sum(
        axis=1
    )
    middles = np.array([[0, 0.5], [0.5, 0], [1, 0.5], [0.5, 1]]) * children[:, None] - 0.5
    reach = middles @ linear.swapaxes(1, 2) + backward[:, None, :2, 2] + 0.5
    beyond = np.hstack([-reach.min(axis=1), reach.max(axis=1) - parents])
    overhang = beyond.clip(0) / np.tile(np.ptp(reach, axis=1), 2)
    beyond /= np.exp(stretch.mean(axis=1, keepdims=True).clip(0))
    offset = backward[:, :2, 2]
    columns = [
        np.arcsinh(30 * stretch.mean(axis=1)),
        stretch.mean(axis=1).clip(-2.5, 2.5),
        np.log(abs(stretch[:, 0] - stretch[:, 1]) + 1e-3),
        np.log(turn + 3e-4),
        np.linalg.det(linear) < 0,
        abs(linear[:, 0, 1]) > abs(linear[:, 0, 0]),
        np.log(abs(offset - offset.round()).max(axis=1) + 0.03),
        abs((offset + 4) % 8 - 4).max(axis=1) < 0.3,
        (parents == children).all(axis=1),
        *np.sort(np.arcsinh(beyond.clip(-300, 300)), axis=1).T,
        1 - (1 - overhang[:, :2] - overhang[:, 2:]).clip(0).prod(axis=1),
    ]
    return np.array(columns, np.float32).T


def content(parent: Picture, child: Picture, affine: Affine) -> tuple[Array, Array]:
    """What each shows where the other does not reach, differs, or is clipped; and a small map of
    how much of the child the parent leaves unexplained."""
    overlay = Overlay.of(
        parent.preview, child.preview, affine, (parent.size, child.size), OVERLAY_SIDE
    )
    zones = _by_zone(
        overlay.parent, overlay.child, overlay.inside, overlay.shared, overlay.unexplained
    )
    misses = np.where(
        overlay.inside, overlay.unexplained.clip(0, WORST_MISS), np.float32(WORST_MISS)
    )
    return zones, _coarse(misses)


def unaltered(misses: Array, origins: Array, size: tuple[int, int]) -> Array:
    """The tiles that lie clear of pastes and captions, by `content`'s map, if enough of them do."""
    column, row = ((origins + SIDE // 2) * MAP_SIDE // size).T
    usual = np.quantile(misses.clip(max=WORST_MISS / 4), 0.25)
    clear = np.flatnonzero(misses[row * MAP_SIDE + column] < 6 + 4 * usual)
    return clear if len(clear) >= LEAST_CLEAR else np.arange(len(origins))


def shows_more(contents: Array) -> Array:
    """For rows of `content`, whether the child has much photograph beyond the parent's frame."""
    area, flat = np.exp(contents[:, 0]), (np.exp(contents[:, _FLAT_IN_CHILD]) - 0.1) / 10
    return np.asarray((area > 0.15) & (flat < 0.25))


def detail(picture: Picture) -> Array:
    """How much there is to explain, on the grid of `content`'s map."""
    green = cv2.extractChannel(picture.preview, 1)
    return _coarse(cv2.absdiff(green, cv2.blur(green, (3, 3))).astype(np.float32)).clip(0, 4)


def _coarse(values: Array) -> Array:
    return cv2.resize(values, (MAP_SIDE, MAP_SIDE), interpolation=cv2.INTER_AREA).ravel()


@fast_kernel
def _by_zone(
    parent: Array, child: Array, inside: Array, shared: Array, unexplained: Array
) -> Array:
    """Zones: outside the parent; shared; changed a little; changed much; clipped in either;
    and the rim of what changed, where a paste leaves a seam."""
    sums = np.zeros((_ZONES, _MEASURES), np.float32)
    values = np.ones(_MEASURES, np.float32)
    for y in range(len(child) - 1):
        for x in range(child.shape[1] - 1):
            values[1] = unexplained[y, x]
            values[2], values[3], values[4], values[5] = _looks(parent, y, x)
            values[6], values[7], values[8], values[9] = _looks(child, y, x)
            values[10] = abs(parent[y, x, 1] - child[y, x, 1])
            within = shared[y, x] > 0
            zones = (
                inside[y, x] == 0,
                within,
                within and values[1] > 8,
                within and values[1] > 30,
                within and values[4] > 0,
                within and values[8] > 0,
                within and (values[1] > 12) != (unexplained[y + 1, x + 1] > 12),
            )
            for zone in range(_ZONES):
                if zones[zone]:
                    for measure in range(_MEASURES):
                        sums[zone, measure] += values[measure]
    features = np.empty((_ZONES, _MEASURES), np.float32)
    for zone in range(_ZONES):
        features[zone, 0] = np.log(sums[zone, 0] / inside.size + 2e-4)
        for measure in range(1, _MEASURES):
            features[zone, measure] = np.log(sums[zone, measure] / (sums[zone, 0] + 2) + 0.1)
    return features.reshape(-1)


@fast_kernel
def _looks(pixels: Array, y: int, x: int) -> tuple[float, float, float, float]:
    """A pixel's detail and colourfulness, and whether it is black or white, and flat."""
    red, green, blue = pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2]
    least, most = min(red, green, blue), max(red, green, blue)
    detail = abs(pixels[y, x + 1, 1] - green) + abs(pixels[y + 1, x, 1] - green)
    return detail, most - least, 10.0 * (most < 4 or least > 251), 10.0 * (detail < 0.3)
