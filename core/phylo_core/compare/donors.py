"""Finding the picture that a pasted region came from."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from phylo_core.arrays import Affine, Box, Pixels, read_only
from phylo_core.compare.geometry import bounds
from phylo_core.compare.learned.fit import THOROUGH, fit
from phylo_core.compare.learned.residuals import MISSES
from phylo_core.compare.learned.sampling import pyramid
from phylo_core.compare.learned.tiles import cut
from phylo_core.compare.overlay import Overlay
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import shrink
from phylo_core.images.store import PixelStore
from phylo_core.matching.gists import Gist
from phylo_core.matching.keypoints import carry, corners
from phylo_core.matching.links import link
from phylo_core.matching.relief import correlation
from phylo_core.matching.views import View
from phylo_core.work import Memo

LEAST_SHARE = 0.015
LEAST_SIDE = 40


@dataclass(frozen=True)
class Donor:
    """`source_box` of the picture `source` was pasted into `target`, as `target_box`."""

    source: int
    target: int
    source_box: Box
    target_box: Box


@dataclass(frozen=True)
class Piece:
    """An added region of a picture, as a picture of its own."""

    picture: Picture
    pixels: Pixels
    view: View
    corner: tuple[int, int]

    @classmethod
    def of(cls, host: Picture, box: Box, store: PixelStore, memo: Memo) -> "Piece":
        """It starts on the host's JPEG grid, so that its compression can still be read."""
        left, top, width, height = box
        x, y = host.jpeg.origin(host.size) if host.jpeg else (0, 0)
        left, top = left + (x - left) % 8, top + (y - top) % 8
        width, height = (box[0] + width - left) // 8 * 8, (box[1] + height - top) // 8 * 8
        pixels = read_only(store[host][top : top + height, left : left + width])
        name = hashlib.sha256(f"{host.sha256} {box}".encode()).hexdigest()
        picture = replace(
            host, sha256=name, size=(width, height), preview=shrink(pixels, PREVIEW_SIDE)
        )
        return cls(picture, pixels, View.of(Gist.of(picture), memo), (left, top))

    @property
    def photographic(self) -> bool:
        """Lettering and bars are mostly black or white, or of one colour."""
        levels = np.bincount(self.picture.preview[..., 1].ravel() // 4, minlength=64)
        return bool(
            max(levels.max() / 2, levels[:3].sum() + levels[-3:].sum()) < 0.25 * levels.sum()
        )

    def lies_in(self, view: View, *, mirrored: bool) -> Affine | None:
        """The map from a picture onto this piece, if the piece shows a part of it."""
        donor, found = view.picture, link(view, self.view, mirrored=mirrored)
        if not found or math.isinf(found.error):
            return None
        sizes = donor.size, self.picture.size
        overlay = Overlay.of(donor.preview, self.picture.preview, found.affine, sizes, 96)
        return found.affine if _shows_the_same(overlay) else None

    def likeliest_source(self, copies: Sequence[tuple[Picture, Affine]], store: PixelStore) -> int:
        """Which of some copies of the donor, each with its map onto the piece, explains it best."""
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

    def within(self, donor: Picture, onto: Affine) -> Box:
        return bounds(np.linalg.inv(onto), self.picture.size, donor.size)


def could_be_pasted(box: Box, host: Picture) -> bool:
    return (
        min(box[2:]) >= LEAST_SIDE and box[2] * box[3] >= LEAST_SHARE * host.size[0] * host.size[1]
    )


def mostly_within(box: Box, other: Box) -> bool:
    (start, size), (other_start, other_size) = np.reshape([box, other], (2, 2, 2))
    shared = np.minimum(start + size, other_start + other_size) - np.maximum(start, other_start)
    return bool(shared.clip(0).prod() > size.prod() / 2)


def _shows_the_same(overlay: Overlay) -> bool:
    """Most of the piece must match in colour and in texture, not only in its lettering."""
    matching = (overlay.shared > 0) & (overlay.unexplained < 2 + 0.1 * overlay.child.std())
    greens = [cv2.extractChannel(pixels, 1) for pixels in (overlay.parent, overlay.child)]
    ink = cv2.dilate((abs(greens[1] - 128) > 115).astype(np.uint8), np.ones((5, 5), np.uint8))
    if matching.mean() < 0.4 or (plain := matching & (ink == 0)).mean() < 0.1:
        return False
    return correlation(greens[0], greens[1], plain, 1.0) > 0.8
