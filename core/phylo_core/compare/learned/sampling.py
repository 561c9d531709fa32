"""Resampling a parent onto one tile of its child, as an editor might have done it."""

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels, read_only
from phylo_core.compiled import fast_kernel

BORDER = 2
PADDED = 16 + 2 * BORDER
PHASES = 128
LEVELS = 10
CUBIC, LANCZOS, LINEAR, ALIASED = range(4)
_RADIUS = np.array([2, 3, 1, 1])
_ONE, _TWO = np.uint64(1), np.uint64(2)  # numba checks signed indices for being negative
_FINENESS = 1024
_X = np.arange(3 * _FINENESS + 1) / _FINENESS
_SHAPES = np.array(
    [
        np.where(_X < 1, 1.5 * _X**3 - 2.5 * _X**2 + 1, -0.5 * (_X - 1) * (_X - 2) ** 2 * (_X < 2)),
        np.sinc(_X) * np.sinc(_X / 3),
        (1 - _X).clip(0),
        (1 - _X).clip(0),
    ],
    np.float32,
)

_SQUARES = np.arange(256, dtype=np.uint16) ** 2
_NOTHING = read_only(np.zeros((1, 1, 1), np.uint8))

Pyramid = tuple[Pixels, ...]


def pyramid(pixels: Pixels, shrink: float = np.inf, *, thorough: bool = True) -> Pyramid:
    """A picture at every power of two, pixel x of level k lying at x·2ᵏ; then each level's glow.

    Levels keep their colour as far as a fit may `shrink` the picture. Only a thorough fit reads
    further ones, which are green alone, and the glows: how much brighter, in quarters of a level,
    averaging in linear light would leave a level. What was not made is one grey pixel, so that
    every pyramid has the same type and the kernels compile once.
    """
    levels, glows = list[Array]([pixels]), list[Array]([_NOTHING])
    while len(levels) < LEVELS and shrink > 2 ** len(levels):
        levels.append(cv2.pyrDown(levels[-1]))
    if thorough:
        green = cv2.extractChannel(pixels, 1)
        light = cv2.LUT(green, _SQUARES)
        for level in range(1, LEVELS):
            green, light = cv2.pyrDown(green), cv2.pyrDown(light)
            root = cv2.sqrt(light.astype(np.float32))
            glows.append(cv2.addWeighted(root, 4, green, -4, 4, dtype=cv2.CV_8U)[..., None])
            if level == len(levels):
                levels.append(green[..., None])
    made = tuple(map(read_only, levels + glows))
    return made + (_NOTHING,) * (2 * LEVELS - len(made))


@fast_kernel
def filter_bank(kernel: int, shrink: float) -> Array:
    """A kernel's weights at each phase. All but `ALIASED` widen when the picture shrinks."""
    width = max(shrink, 1.0)
    if kernel == ALIASED:
        width = 1.0 if shrink > 1.02 else 0.51
    half = int(np.ceil(_RADIUS[kernel] * width - 0.05))
    bank = np.empty((PHASES, 2 * half), np.float32)
    for phase in range(PHASES):
        total = np.float32(0)
        for tap in range(2 * half):
            at = int(abs(tap + 1 - half - phase / PHASES) / width * _FINENESS + 0.5)
            bank[phase, tap] = _SHAPES[kernel, min(at, 3 * _FINENESS)]
            total += bank[phase, tap]
        for tap in range(2 * half):
            bank[phase, tap] /= total
    return bank


@fast_kernel
def patch(pixels: Pixels, channel: Array, tile: Affine, reach: int, swap: bool) -> Array:
    """One channel of the pixels under a tile, whose map is moved to point into the patch.

    With `swap`, the map's first row counts rows of `pixels` rather than columns.
    """
    first, length = np.empty(2, np.int64), np.empty(2, np.int64)
    for axis in range(2):
        # The first pass of `resample` runs past the tile's corners when the tile is turned.
        slant = (
            (PADDED + 2 * reach) * abs(tile[0, 1]) * (1 + abs(tile[1, 0] / tile[1, 1])) * (1 - axis)
        )
        across, down = (PADDED - 1) * tile[axis, 0], (PADDED - 1) * tile[axis, 1]
        margin = reach + 2 + slant
        first[axis] = np.floor(tile[axis, 2] + min(across, 0) + min(down, 0) - margin)
        length[axis] = abs(across) + abs(down) + 2 * margin + 2
        tile[axis, 2] -= first[axis]
    values = np.empty((length[1], length[0]), np.float32)
    red, green, blue = channel[0], channel[1], channel[2]
    last_u, last_v = pixels.shape[1 - swap] - 1, pixels.shape[0 + swap] - 1
    u_stride, v_stride = (3 * pixels.shape[1], 3) if swap else (3, 3 * pixels.shape[1])
    flat = pixels.reshape(-1)
    for v in range(length[1]):
        row = min(max(first[1] + v, 0), last_v) * v_stride
        for u in range(length[0]):
            at = np.uint64(row + min(max(first[0] + u, 0), last_u) * u_stride)
            values[v, u] = red * flat[at] + green * flat[at + _ONE] + blue * flat[at + _TWO]
    return values


@fast_kernel
def resample(values: Array, tile: Affine, across: Array, down: Array, out: Array) -> None:
    """Filter along rows, then along columns (Catmull and Smith 1980)."""
    slope = tile[0, 1] / tile[1, 1]
    step = tile[0, 0] - slope * tile[1, 0]
    rise, fall = (PADDED - 1) * tile[1, 0], (PADDED - 1) * tile[1, 1]
    top = int(tile[1, 2] + min(rise, 0) + min(fall, 0)) - down.shape[1] // 2
    rows = int(abs(rise) + abs(fall)) + down.shape[1] + 3
    columns = np.empty((PADDED, len(values)), np.float32)
    for v in range(top, top + rows):
        _filter(values[v], tile[0, 2] + slope * (v - tile[1, 2]), step, across, columns[:, v])
    for x in range(PADDED):
        _filter(columns[x], tile[1, 2] + x * tile[1, 0], tile[1, 1], down, out[:, x])


@fast_kernel
def _filter(line: Array, start: float, step: float, bank: Array, out: Array) -> None:
    taps = np.uint64(bank.shape[1])
    start = (start + 1 - bank.shape[1] // 2) * PHASES + 0.5
    for index in range(PADDED):
        position = np.uint64(np.int64(start + index * step * PHASES))
        first, phase = position // np.uint64(PHASES), position % np.uint64(PHASES)
        total, tap = np.float32(0), np.uint64(0)
        while tap < taps:
            total += bank[phase, tap] * line[first + tap]
            total += bank[phase, tap + _ONE] * line[first + tap + _ONE]
            tap += _TWO
        out[index] = total


@fast_kernel
def locate(level: Pixels, tile: Affine, scale: float, places: Array, shares: Array) -> None:
    """Where a tile's pixels fall on one level: the pixel above and left, and how far beyond it."""
    right, bottom = (
        np.float32(max(level.shape[1] - 1.01, 0)),
        np.float32(max(level.shape[0] - 1.01, 0)),
    )
    (u_x, u_y, u_0), (v_x, v_y, v_0) = _row(tile, 0, scale), _row(tile, 1, scale)
    for at in range(len(places)):
        x, y = np.float32(BORDER + (at & 15)), np.float32(BORDER + (at >> 4))
        u = max(min(u_x * x + u_y * y + u_0, right), np.float32(0))
        v = max(min(v_x * x + v_y * y + v_0, bottom), np.float32(0))
        places[at] = np.int32(v) * np.int32(level.shape[1]) + np.int32(u)
        shares[0, at], shares[1, at] = u - np.floor(u), v - np.floor(v)


@fast_kernel
def _row(tile: Affine, axis: int, scale: float) -> tuple[np.float32, np.float32, np.float32]:
    by_x, by_y, start = tile[axis, 0] * scale, tile[axis, 1] * scale, tile[axis, 2] * scale
    return np.float32(by_x), np.float32(by_y), np.float32(start)


@fast_kernel
def bilinear(level: Pixels, colour: int, places: Array, shares: Array, out: Array) -> None:
    """One colour at the places that `locate` found on a level of this size."""
    colours, flat = np.uint64(level.shape[2]), level.reshape(-1)[colour:]
    across = colours * np.uint64(level.shape[1] > 1)
    down = colours * np.uint64(level.shape[1] * (level.shape[0] > 1))
    for at in range(len(places)):
        first, u, v = colours * np.uint64(places[at]), shares[0, at], shares[1, at]
        a, b = np.float32(flat[first]), np.float32(flat[first + across])
        c, d = np.float32(flat[first + down]), np.float32(flat[first + down + across])
        upper, lower = a + u * (b - a), c + u * (d - c)
        out[BORDER + (at >> 4), BORDER + (at & 15)] = upper + v * (lower - upper)
