"""Evidence from really saving the parent as the child was saved.

A site that saves its own output again changes only a few blocks, which sampled tiles would miss.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels, read_only
from phylo_core.compiled import kernel
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.images.turns import Turn

FEATURES = 24
ALIKE = 2
_SIGNS = np.random.default_rng(0).permutation(np.repeat([-1, 1], 32)).reshape(8, 8, 1)
_PROBES = np.array([_SIGNS * [77, 150, 29], _SIGNS * [160, -256, 96]], np.int32).reshape(2, 8, 24)


class Replayer:
    """Saves a parent at most once in each way, and keeps only a sketch of the result."""

    def __init__(self, pictures: Sequence[Picture], store: PixelStore) -> None:
        self._pictures, self._store = pictures, store
        self._sketches: dict[tuple[int, Turn, Jpeg | None], Array] = {}

    def features(self, parent: int, child: int, backward: Affine, *, any_tables: bool) -> Array:
        """Zeros unless the child could be the parent saved again, with no edit but a turn."""
        before, after = self._pictures[parent], self._pictures[child]
        if after.jpeg and (any_tables or before.jpeg == after.jpeg):
            turn = Turn.undoing(backward, before.size, after.size, within=2)
            if turn and _alike(turn(before.preview), after.preview):
                own, replayed = self._sketch(parent, turn), self._sketch(parent, turn, after.jpeg)
                return compare(own, replayed, self._sketch(child, Turn()))
        return np.zeros(FEATURES, np.float32)

    def _sketch(self, node: int, turn: Turn, saved_as: Jpeg | None = None) -> Array:
        if (key := (node, turn, saved_as)) not in self._sketches:
            pixels = turn(self._store[self._pictures[node]])
            pixels = read_only(saved_as.replay(pixels) if saved_as else pixels)
            self._sketches[key] = sketch(pixels)
        return self._sketches[key]


def _alike(one: Pixels, other: Pixels) -> bool:
    """Whether most of two previews is the same. A paste may cover the rest."""
    return 2 * int((cv2.absdiff(one[::2], other[::2]) <= ALIKE).sum()) > one[::2].size


@kernel
def sketch(pixels: Pixels) -> Array:
    """A random projection of each block's luma, and of its colour. Both keep distances."""
    height, width = pixels.shape[:2]
    blocks = np.zeros((2, -(-height // 8), -(-width // 8)), np.int32)
    rows, sums = pixels.reshape(height, -1), np.zeros(24 * blocks.shape[2], np.int32)
    probes = np.empty((8, len(sums)), np.int16)
    for kind in range(2):
        for y in range(8):
            for at in range(len(sums)):
                probes[y, at] = _PROBES[kind, y, at % 24]
        for top in range(0, height, 8):
            sums[:] = 0
            for y in range(top, min(top + 8, height)):
                row, probe = rows[y], probes[y - top]
                for at in range(len(row)):
                    sums[at] += row[at] * probe[at]
            for block in range(blocks.shape[2]):
                for at in range(24):
                    blocks[kind, top // 8, block] += sums[24 * block + at]
    return blocks.reshape(2, -1)


@kernel
def compare(parent: Array, replayed: Array, child: Array) -> Array:
    """How many blocks differ and by how much, before saving and after, and how far saving moves.

    Each save wears detail away, so a change that points towards zero says which came first.
    """
    sums, blocks = np.zeros((3, 4)), child.shape[1]
    wear, explained, spoilt = np.zeros((2, 3)), 0, 0
    for block in range(blocks):
        same = 0
        for kind, (one, other) in enumerate(
            ((replayed, child), (parent, child), (replayed, parent))
        ):
            luma = abs(one[0, block] - other[0, block]) / 256
            colour = abs(one[1, block] - other[1, block]) / 256
            sums[kind, 0] += luma + colour > 0
            sums[kind, 1] += luma > 3
            sums[kind, 2] += luma
            sums[kind, 3] += colour
            same += (luma + colour == 0) << kind
        explained, spoilt = explained + (same & 3 == 1), spoilt + (same & 3 == 2)
        for plane in range(2):
            before, after = parent[plane, block] / 256, child[plane, block] / 256
            grown = (abs(after) - abs(before)) / (abs(after - before) + 8)
            wear[plane, 0] += grown
            wear[plane, 1] += grown * grown
            wear[plane, 2] += abs(grown)
    features = np.empty(FEATURES, np.float32)
    for measure in range(4):
        for kind in range(3):
            features[4 * kind + measure] = np.log((sums[kind, measure] + 0.5) / blocks)
        features[12 + measure] = np.arcsinh(10 * (features[measure] - features[4 + measure]))
    for plane in range(2):
        features[16 + plane] = np.arcsinh(wear[plane, 0] / np.sqrt(wear[plane, 1] + 0.01))
        features[18 + plane] = np.arcsinh(10 * wear[plane, 0] / (wear[plane, 2] + 0.1))
    features[20], features[21] = (
        (explained + 0.1) / (sums[1, 0] + 1),
        (spoilt + 0.1) / (sums[0, 0] + 1),
    )
    features[22], features[23] = sums[0, 0] == 0, 1
    return features
