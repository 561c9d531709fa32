"""Finding the picture that a pasted region came from."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Box, Pixels, read_only
from phylo_core.compare.geometry import bounds
from phylo_core.compare.learned.fit import THOROUGH, fit
from phylo_core.compare.learned.residuals import MISSES
from phylo_core.compare.learned.sampling import pyramid
from phylo_core.compare.learned.tiles import cut
from phylo_core.compare.seams import panels
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import rescaling, shrink, size_of
from phylo_core.images.store import PixelStore
from phylo_core.matching.gists import Gist, palette
from phylo_core.matching.keypoints import carry, corners, register
from phylo_core.matching.patches import Patch
from phylo_core.matching.texture import MOST_MISMATCH, grey, inkless, mismatch
from phylo_core.matching.views import View
from phylo_core.work import Memo

LEAST_SHARE = 0.015
LEAST_SIDE = 40
MOST_PANELS = 12
LEAST_NEW = 0.4
LEAST_COVERED = 0.4


@dataclass(frozen=True)
class Donor:
    """`source_box` of the picture `source` was pasted into `target`, as `target_box`."""

    source: int
    target: int
    source_box: Box
    target_box: Box

    def joined(self, other: "Donor") -> "Donor":
        """Two neighbouring parts of one paste, as one."""
        boxes = (
            _around(self.source_box, other.source_box),
            _around(self.target_box, other.target_box),
        )
        return Donor(self.source, self.target, *boxes)


class Match(NamedTuple):
    """The map from a picture onto a piece that it shows, and how much their textures differ.

    It is `entire` if it leaves no room in the piece for another photograph.
    """

    onto: Affine
    mismatch: float
    entire: bool


@dataclass(frozen=True)
class Piece:
    """An added region of a picture, as a picture of its own.

    Its `outline` marks what is new in that picture's preview, and leaves out the host around it.
    """

    box: Box
    picture: Picture
    pixels: Pixels
    view: View
    corner: tuple[int, int]
    outline: Array

    @classmethod
    def of(cls, host: Picture, box: Box, new: Array, store: PixelStore, memo: Memo) -> "Piece":
        """It starts on the host's JPEG grid, so that its compression can still be read.

        `new` marks what was added, in a small copy of the host.
        """
        left, top, width, height = box
        x, y = host.jpeg.origin(host.size) if host.jpeg else (0, 0)
        left, top = left + (x - left) % 8, top + (y - top) % 8
        width, height = (box[0] + width - left) // 8 * 8, (box[1] + height - top) // 8 * 8
        pixels = read_only(store[host][top : top + height, left : left + width])
        name = hashlib.sha256(f"{host.sha256} {box}".encode()).hexdigest()
        preview = shrink(pixels, PREVIEW_SIDE)
        picture = replace(host, sha256=name, size=(width, height), preview=preview)
        onto = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ rescaling(
            size_of(new), host.size
        )
        onto = rescaling(picture.size, size_of(preview)) @ onto
        outline = cv2.warpAffine(_filled(new), onto[:2], size_of(preview), flags=cv2.INTER_NEAREST)
        return cls(box, picture, pixels, View.of(Gist.of(picture), memo), (left, top), outline)

    @cached_property
    def patch(self) -> Patch:
        return Patch(grey(self.picture.preview), self.outline.astype(np.float32), self.picture.size)

    @cached_property
    def _inkless(self) -> Patch:
        return replace(self.patch, weights=self.patch.weights * inkless(self.patch.levels))

    @property
    def photographic(self) -> bool:
        """Whether enough of it is not lettering, and it has not the shape of a line of text."""
        size = self.picture.size
        return bool(self._inkless.weights.mean() > 0.1 and max(size) < 4 * min(size))

    @cached_property
    def colours(self) -> Array:
        return palette(self.picture.preview, self.outline)

    def panels(self) -> list[Box]:
        """The boxes, in the host, of photographs that may lie side by side in it."""
        inked = self._inkless.weights.sum() < 0.5 * self.outline.sum()
        if inked or np.sort(self.colours)[-3:].sum() > 0.7:  # the strokes of letters are seams too
            return []
        scale, boxes = self.picture.size[0] / self.outline.shape[1], list[Box]()
        for panel in panels(self.picture.preview, self.outline):
            left, top, width, height = (round(n * scale) for n in panel)
            if min(width, height) >= LEAST_SIDE:
                boxes.append((self.corner[0] + left, self.corner[1] + top, width, height))
        return boxes if 1 < len(boxes) <= MOST_PANELS else []

    def by_keypoints(self, view: View, store: PixelStore) -> Match | None:
        theirs, ours = view.keypoints, self.view.keypoints
        found = filter(None, (register(points, ours) for points in (theirs, theirs.mirrored)))
        return self._match(view.picture, [onto for onto, _ in found], store)

    def by_pixels(self, picture: Picture, store: PixelStore) -> Match | None:
        return self._match(picture, self.patch.places(picture), store)

    def as_a_whole(self, picture: Picture, store: PixelStore) -> Match | None:
        return self._match(picture, [rescaling(picture.size, self.picture.size)], store)

    def _match(self, donor: Picture, guesses: list[Affine], store: PixelStore) -> Match | None:
        """Settle the best guess on the donor's own pixels, at a size where both are sharp."""
        if not guesses or (onto := self.patch.best(donor, guesses)) is None:
            return None
        zoom, longest = math.sqrt(abs(np.linalg.det(onto))), max(self.picture.size)
        side = max(32, round(min(longest, longest / zoom, PREVIEW_SIDE)))
        levels = grey(shrink(store[donor], round(1.5 * max(donor.size) * zoom * side / longest)))
        if not (settled := self.patch.shrunk(side).settled(levels, donor.size, onto)):
            return None
        patch = self._inkless.shrunk(side)
        moved, shared = patch.under(levels, donor.size, onto := settled[1])
        if shared.sum() < LEAST_COVERED * patch.weights.sum() or shared.mean() < 0.1:
            return None
        miss = mismatch(moved, patch.levels, (shared > 0.9).view(np.uint8))
        if miss >= MOST_MISMATCH:
            return None
        likeness = np.corrcoef(moved[shared > 0], patch.levels[shared > 0])[0, 1]
        return Match(onto, miss, min(likeness, shared.sum() / patch.weights.sum()) > 0.9)

    def likeliest_source(self, copies: Sequence[tuple[Picture, Affine]], store: PixelStore) -> int:
        """Which of some copies of the donor, each with its map onto the piece, explains it best."""
        if len(copies) == 1:
            return 0
        tiles, size = cut(self.picture, self.pixels), self.picture.size
        fits = [
            fit(pyramid(store[copy]), tiles, size, np.linalg.inv(onto), THOROUGH)
            for copy, onto in copies
        ]
        most = max(len(found.tiles) for found in fits)
        return int(
            np.argmin([f.features[MISSES] if len(f.tiles) >= 0.9 * most else np.inf for f in fits])
        )

    def moved(self, onto: Affine, onto_host: Affine) -> bool:
        """Whether a picture's map onto the piece differs from its map onto the piece's host."""
        in_host = carry(onto_host @ np.linalg.inv(onto), own := corners(self.picture.size))
        return bool(abs(in_host - self.corner - own).max() > 0.25 * min(self.picture.size))

    def is_all_of(self, donor: Picture, onto: Affine) -> bool:
        return math.prod(self.within(donor, onto)[2:]) > 0.7 * math.prod(donor.size)

    def within(self, donor: Picture, onto: Affine) -> Box:
        return bounds(np.linalg.inv(onto), self.picture.size, donor.size)


def could_be_pasted(box: Box, host: Picture) -> bool:
    return (
        min(box[2:]) >= LEAST_SIDE and box[2] * box[3] >= LEAST_SHARE * host.size[0] * host.size[1]
    )


def solid(box: Box, host: Picture, new: Array) -> bool:
    """Whether much of a box is new, and not just some strokes or edges in it."""
    left, top, width, height = (round(n * new.shape[1] / host.size[0]) for n in box)
    return bool(new[top : top + height, left : left + width].sum() > LEAST_NEW * width * height)


def mostly_within(box: Box, other: Box) -> bool:
    (start, size), (other_start, other_size) = np.reshape([box, other], (2, 2, 2))
    shared = np.minimum(start + size, other_start + other_size) - np.maximum(start, other_start)
    return bool(shared.clip(0).prod() > size.prod() / 2)


def _around(one: Box, other: Box) -> Box:
    left, top = min(one[0], other[0]), min(one[1], other[1])
    right, bottom = (max(box[axis] + box[axis + 2] for box in (one, other)) for axis in (0, 1))
    return left, top, right - left, bottom - top


def _filled(new: Array) -> Array:
    """Without the holes where a paste happens to look like its host, or the rim where they mix."""
    filled = cv2.morphologyEx(new, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    contours, _ = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(filled, contours, -1, 1, cv2.FILLED)
    return cv2.erode(filled, np.ones((7, 7), np.uint8), borderValue=0)
