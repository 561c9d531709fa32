"""The terms of the fit: pictures of a tile whose weighted sum can imitate any ordinary edit."""

import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.learned import sampling
from phylo_core.compare.learned.sampling import BORDER, LEVELS, PADDED, Pyramid
from phylo_core.compare.learned.tiles import AREA, SIDE
from phylo_core.compiled import fast_kernel

# The resampled parent, two more terms of tone, six of geometry and two of sharpness.
PLAIN, SHIFTS, FILTERS, QUICK_TERMS = 0, 3, 9, 11
# Then three of finer sharpness, three other kernels and three wide blurs; six of tone and colour;
# and four for filters that work in linear light.
COLOURS, ALL_TERMS = 20, 30
ONLY = np.array([0])[0]  # numba would compile a callee again for each plain literal
_F = np.float32


@fast_kernel
def inside(backward: Affine, origins: Array, size: tuple[int, int], most: int) -> Array:
    """The first tiles that lie wholly on the parent. `backward` maps the child onto it."""
    chosen, count = np.empty(most, np.int64), 0
    for tile in range(len(origins)):
        fits = count < most
        for axis in range(2):
            x, y = origins[tile, 0] + 7.5, origins[tile, 1] + 7.5
            centre = backward[axis, 0] * x + backward[axis, 1] * y + backward[axis, 2]
            half = 7.5 * (abs(backward[axis, 0]) + abs(backward[axis, 1]))
            fits &= centre - half >= -0.5 and centre + half <= size[axis] - 0.5
        if fits:
            chosen[count] = tile
            count += 1
    return chosen[:count]


@fast_kernel
def build(
    parent: Pyramid, backward: Affine, origins: Array, channel: Array, frame: Array, terms: Array
) -> None:
    """Fill `terms[tile, term]`. `frame` scales the child's pixels so that they run from 0 to 2."""
    thorough = terms.shape[1] == ALL_TERMS
    shrink = np.sqrt(abs(backward[0, 0] * backward[1, 1] - backward[0, 1] * backward[1, 0]))
    level = min(max(int(np.log2(shrink / (1.75 if thorough else 1.1))), 0), LEVELS - 5)
    while parent[level].shape[2] < 3:  # a map may shrink more than the pyramid was made for
        level -= 1
    near = min(max(int(np.log2(shrink) + 0.5), 0), LEVELS - 4)
    swap = abs(backward[1, 0]) > abs(backward[1, 1])
    banks = []
    for kernel in range(4 if thorough else 1):
        for axis in (int(swap), int(not swap)):
            stretch = np.hypot(backward[axis, 0], backward[axis, 1]) / 2**level
            banks.append(sampling.filter_bank(kernel, stretch))
    reach = max([bank.shape[1] for bank in banks]) // 2
    planes = np.empty((14, PADDED, PADDED), np.float32)
    tile, local = np.empty((2, 3)), np.empty((2, 3))
    for number in range(len(origins)):
        left, top = origins[number, 0], origins[number, 1]
        for axis in range(2):
            by_x, by_y = backward[axis, 0], backward[axis, 1]
            tile[axis, 0], tile[axis, 1] = by_x, by_y
            tile[axis, 2] = by_x * (left - BORDER) + by_y * (top - BORDER) + backward[axis, 2]
            for column in range(3):
                local[axis ^ swap, column] = tile[axis, column] / 2**level
        values = sampling.patch(parent[level], channel, local, reach, swap)
        for kernel in range(len(banks) // 2):
            across, down = banks[2 * kernel], banks[2 * kernel + 1]
            sampling.resample(values, local, across, down, planes[kernel])
        _quick(planes[0], left * frame[0] - 1, top * frame[1] - 1, frame, terms[number])
        if thorough:
            _coarse(parent, tile, level, near, planes)
            for row in range(len(values)):
                for column in range(values.shape[1]):
                    values[row, column] *= values[row, column]
            sampling.resample(values, local, banks[0], banks[1], planes[10])
            _thorough(planes, terms[number])


@fast_kernel
def _coarse(parent: Pyramid, tile: Affine, level: int, near: int, planes: Array) -> None:
    """Planes 4 to 6 take the colours, 7 to 9 three wide blurs, and 11 to 13 the glows.

    The blurs are of green, which is the middle colour of a level, or its only one.
    """
    places, shares = np.empty(AREA, np.int32), np.empty((2, AREA), np.float32)
    sampling.locate(parent[level], tile, 0.5**level, places, shares)
    for colour in range(3):
        sampling.bilinear(parent[level], colour, places, shares, planes[4 + colour])
    planes[11] = 0
    if level:
        sampling.bilinear(parent[LEVELS + level], ONLY, places, shares, planes[11])
    for step in range(3):
        wide = near + 1 + step
        sampling.locate(parent[wide], tile, 0.5**wide, places, shares)
        sampling.bilinear(
            parent[wide], parent[wide].shape[2] // 2, places, shares, planes[7 + step]
        )
        if step < 2:
            sampling.bilinear(parent[LEVELS + wide], ONLY, places, shares, planes[12 + step])


@fast_kernel
def _quick(plain: Array, left: float, top: float, frame: Array, terms: Array) -> None:
    for at in range(AREA):
        y, x = _place(at)
        here = plain[y, x]
        west, east, north, south = (
            plain[y, x - 1],
            plain[y, x + 1],
            plain[y - 1, x],
            plain[y + 1, x],
        )
        level = here - _F(128)
        terms[PLAIN, at], terms[1, at], terms[2, at] = level, 128, level * level / _F(128)
        x_slope = (_F(8) * (east - west) - plain[y, x + 2] + plain[y, x - 2]) / _F(12)
        y_slope = (_F(8) * (south - north) - plain[y + 2, x] + plain[y - 2, x]) / _F(12)
        across, down = _F(left + (x - BORDER) * frame[0]), _F(top + (y - BORDER) * frame[1])
        terms[3, at], terms[4, at], terms[5, at] = x_slope * across, x_slope * down, x_slope
        terms[6, at], terms[7, at], terms[8, at] = y_slope * across, y_slope * down, y_slope
        terms[9, at], terms[10, at] = here + here - west - east, here + here - north - south


@fast_kernel
def _thorough(planes: Array, terms: Array) -> None:
    p = planes[0]
    for at in range(AREA):
        y, x = _place(at)
        here = p[y, x]
        beside, above = p[y, x - 1] + p[y, x + 1], p[y - 1, x] + p[y + 1, x]
        diagonal = p[y - 1, x - 1] + p[y - 1, x + 1] + p[y + 1, x - 1] + p[y + 1, x + 1]
        terms[11, at] = _F(6) * here - _F(4) * beside + p[y, x - 2] + p[y, x + 2]
        terms[12, at] = _F(6) * here - _F(4) * above + p[y - 2, x] + p[y + 2, x]
        terms[13, at] = _F(4) * here - _F(2) * (beside + above) + diagonal
        red, green, blue = planes[4, y, x], planes[5, y, x], planes[6, y, x]
        for other in range(3):
            terms[14 + other, at] = planes[1 + other, y, x] - here
            terms[17 + other, at] = green - planes[7 + other, y, x]
        luma, level = _F(0.299) * red + _F(0.587) * green + _F(0.114) * blue, here / _F(128) - _F(1)
        red, green, blue = red - luma, green - luma, blue - luma
        spread = _F(0.299) * red * red + _F(0.587) * green * green + _F(0.114) * blue * blue
        terms[20, at] = _F(128) * level * (level * level - _F(0.6))
        terms[21, at] = _F(16) * np.sqrt(max(here, _F(1))) - _F(181) - _F(90) * level
        terms[22, at], terms[23, at], terms[24, at] = red, blue, _F(4) * spread / (luma + _F(16))
        # Squares are near enough to linear light. With no shrinking, the neighbours stand in.
        slopes = (p[y, x + 1] - p[y, x - 1]) ** 2 + (p[y + 1, x] - p[y - 1, x]) ** 2
        terms[26, at] = np.sqrt(max(planes[10, y, x], _F(0))) - here + planes[11, y, x] / _F(4)
        terms[27, at] = np.sqrt(here * here + slopes / _F(4)) - here
        terms[28, at], terms[29, at] = planes[12, y, x] / _F(4), planes[13, y, x] / _F(4)
        terms[25, at] = max(red, green, blue) + min(red, green, blue)


@fast_kernel
def _place(at: int) -> tuple[int, int]:
    """Where a tile's values lie in its padded planes: block by block, then row by row."""
    return BORDER + (at >> 7) * 8 + (at >> 3 & 7), BORDER + (at >> 6 & 1) * (SIDE // 2) + (at & 7)
