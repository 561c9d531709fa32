"""The fused code of colour and texture, and search by Hamming distance."""

from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Array
from phylo_core.search.kcca import KernelMap, kcca
from phylo_core.search.nsph import nsph

LEAST_DIMENSIONS = 64


@dataclass(frozen=True)
class FusedHash:
    """Each half of the code is the sign of one map: KCCA and NSPH, multiplied out."""

    colour: KernelMap
    texture: KernelMap

    @classmethod
    def fit(
        cls, colours: Array, textures: Array, *, bits: int, landmarks: int, rng: np.random.Generator
    ) -> "FusedHash":
        dimensions = max(LEAST_DIMENSIONS, bits // 2)
        first, second = kcca(colours, textures, dimensions=dimensions, landmarks=landmarks, rng=rng)
        return cls(
            first.then(*nsph(first(colours), bits // 2)),
            second.then(*nsph(second(textures), bits // 2)),
        )

    @property
    def bits(self) -> int:
        return len(self.colour.offset) + len(self.texture.offset)

    def __call__(self, colours: Array, textures: Array) -> Array:
        return pack(np.concatenate([self.colour(colours), self.texture(textures)], axis=-1) > 0)


def pack(bits: Array) -> Array:
    """Bits along the last axis as 64-bit words, the last filled with zeros."""
    spare = np.zeros((*bits.shape[:-1], -bits.shape[-1] % 64), bool)
    return np.packbits(np.concatenate([bits, spare], axis=-1), axis=-1).view("<u8")


def hamming(columns: Array, code: Array) -> Array:
    """The distance to each of many codes, stored one a column so that the scan is sequential."""
    distances = np.zeros(columns.shape[1], np.uint16)
    for row, word in zip(columns, code, strict=True):
        distances += np.bitwise_count(row ^ word)
    return distances
