"""A query, and what search works out about it once."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from phylo_core.arrays import Affine, Box, Pixels
from phylo_core.errors import PhyloError
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.images.resize import rescaling, shrink, size_of
from phylo_core.matching.gists import Gist, too_plain
from phylo_core.matching.keypoints import Keypoints
from phylo_core.search.vocabulary import SIDE, spread_keypoints

# The library's own scale, and a finer one for copies that are small crops.
LOOKS = ((SIDE, 240), (PREVIEW_SIDE, 400))


@dataclass(frozen=True, eq=False)
class Query:
    """A picture to search for, or a `box` of it: (left, top, width, height) in its pixels."""

    picture: Picture
    preview: Pixels
    box: Box | None = None

    @classmethod
    def of(cls, picture: Picture, box: Box | None = None) -> "Query":
        """A box is cut from the file, which is read again for its full detail."""
        return (
            cls(picture, picture.preview)
            if box is None
            else _cut(picture, picture.load_srgb(), box)
        )

    @classmethod
    def of_pixels(cls, pixels: Pixels, name: str = "Pasted", box: Box | None = None) -> "Query":
        """For a picture that has no file."""
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or not pixels.size:
            raise PhyloError("A query's pixels must be 8-bit RGB, height × width × 3")
        pixels = np.array(pixels, order="C")
        digest, preview = hashlib.sha256(pixels.data), shrink(pixels, PREVIEW_SIDE)
        facts = digest.hexdigest(), pixels.nbytes, "bitmap", size_of(pixels)
        picture = Picture(Path(name), name, *facts, None, (), digest.digest(), preview)
        return cls(picture, preview) if box is None else _cut(picture, pixels, box)

    @property
    def plain(self) -> bool:
        """Whether it is too flat or too small for any match to mean something."""
        return too_plain(self.gist.picture)

    @cached_property
    def gist(self) -> Gist:
        """Of `preview`, as a picture in its own right."""
        return Gist.of(replace(self.picture, size=size_of(self.preview), preview=self.preview))

    @property
    def enlarge(self) -> Affine:
        """The map from `preview` to the picture's own pixels."""
        left, top, width, height = self.box or (0, 0, *self.picture.size)
        shift = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        affine: Affine = shift @ rescaling(size_of(self.preview), (width, height))
        return affine

    @cached_property
    def ways(self) -> tuple[Keypoints, Keypoints]:
        """Its keypoints, plain and mirrored."""
        looks = [spread_keypoints(self.preview, *look, hasty=False) for look in LOOKS]
        points = np.vstack([look.points for look in looks])
        descriptors = np.vstack([look.descriptors for look in looks])
        plain = replace(looks[0], points=points, descriptors=descriptors)
        return plain, plain.mirrored


def _cut(picture: Picture, pixels: Pixels, box: Box) -> Query:
    left, top, width, height = box
    across, down = picture.size
    if not (0 <= left < left + width <= across and 0 <= top < top + height <= down):
        raise PhyloError(f"The box must lie within {picture.name}, which is {across} × {down}")
    part = np.ascontiguousarray(pixels[top : top + height, left : left + width])
    return Query(picture, shrink(part, PREVIEW_SIDE), box)
