"""The hashes of a library in memory: its codes by column, and its keypoints by visual word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from phylo_core.arrays import Array
from phylo_core.compiled import kernel

SHELF = 16_384
REACH = 19
WEIGHTS = np.exp(-np.square(np.arange(REACH + 1) / 9)).astype(np.float32)


@dataclass(frozen=True)
class Postings:
    """An inverted file of up to `SHELF` pictures, few enough for their votes to stay in cache.

    The keypoints of a word lie from `starts[word]` to `starts[word + 1]`, by picture.
    """

    size: int
    starts: Array
    owners: Array
    signatures: Array

    @classmethod
    def of(cls, words: Sequence[bytes], signatures: Sequence[bytes], known: int) -> "Postings":
        flat = np.frombuffer(b"".join(words), "<u2")
        starts = np.r_[0, np.bincount(flat, minlength=known).cumsum()]
        owners = np.arange(len(words), dtype=np.uint16).repeat([len(w) // 2 for w in words])
        order = flat.argsort(kind="stable")
        return cls(len(words), starts, owners[order], columns([b"".join(signatures)])[order, 0])

    def votes(self, words: Array, signatures: Array, rarity: Array) -> Array:
        """Each picture's votes from a query's keypoints, one a row, with several words each."""
        votes = np.zeros(self.size, np.float32)
        _vote(votes, self.starts, self.owners, self.signatures, words, signatures, rarity)
        return votes


def columns(codes: Sequence[bytes]) -> Array:
    """Codes of one length, as `hamming` takes them."""
    return np.frombuffer(b"".join(codes), "<u8").reshape(len(codes), -1).T.copy()


@kernel
def _vote(
    votes: Array,
    starts: Array,
    owners: Array,
    stored: Array,
    words: Array,
    signatures: Array,
    rarity: Array,
) -> None:
    """A keypoint votes once for a picture, so that a repeated pattern does not swamp the rest."""
    voter, cast = np.full(len(votes), -1, np.int32), np.zeros(len(votes), np.float32)
    for point in range(len(words)):
        for choice in range(words.shape[1]):
            word, signature = words[point, choice], signatures[point, choice]
            listed = stored[starts[word] : starts[word + 1]]
            for place in range(len(listed)):
                distance = _count_bits(listed[place] ^ signature)
                if distance <= REACH:
                    owner, weight = owners[starts[word] + place], WEIGHTS[distance] * rarity[word]
                    before = cast[owner] if voter[owner] == point else np.float32(0)
                    if weight > before:
                        votes[owner] += weight - before
                        voter[owner], cast[owner] = point, weight


@kernel
def _count_bits(word: Any) -> Any:
    """LLVM knows this idiom, and compiles it to one instruction."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
