"""A picture as alignment by keypoints sees it. All of it comes from the preview."""

from dataclasses import dataclass

import numpy as np

from phylo_core.arrays import Array
from phylo_core.images.reader import PREVIEW_SIDE, Picture
from phylo_core.matching.gists import Gist, stretched_grey
from phylo_core.matching.keypoints import Keypoints, detect
from phylo_core.work import Memo

PACKING = 600


@dataclass(frozen=True)
class View:
    """`points`, `packed` and `pixel` are its `keypoints`, with descriptors packed as bytes."""

    gist: Gist
    points: Array
    packed: Array
    pixel: Array

    @classmethod
    def of(cls, gist: Gist, memo: Memo, *, fine: bool = False) -> "View":
        """A `fine` view takes three times as long, and has keypoints in every small part."""
        side, count, contrast = (PREVIEW_SIDE, 2000, 0.002) if fine else (200, 220, 0.004)
        picture = gist.picture

        def measure() -> list[Array]:
            grey = stretched_grey(picture.preview)
            found = detect(grey, picture.size, side=side, count=count, contrast=contrast)
            packed = (found.descriptors * PACKING).round().clip(0, 255).astype(np.uint8)
            return [found.points, packed, np.array(found.pixel)]

        return cls(gist, *memo.recall(f"view{side} {picture.sha256}", measure))

    @property
    def picture(self) -> Picture:
        return self.gist.picture

    def descriptors(self, count: int | None = None) -> Array:
        return np.asarray(self.packed[:count] * np.float32(1 / PACKING))

    @property
    def keypoints(self) -> Keypoints:
        return Keypoints(self.points, self.descriptors(), float(self.pixel))
