"""Decoded pixels for the length of a run, within a memory budget."""

from threading import Lock

from phylo_core.arrays import Pixels
from phylo_core.images.reader import Picture

BUDGET = 1536 * 1024**2


class PixelStore:
    """Keeps what fits and decodes the rest again.

    Nothing is evicted: stages sweep over all pictures in turn, so the oldest is needed next.
    """

    def __init__(self, budget: int = BUDGET) -> None:
        self._room = budget
        self._kept: dict[bytes, Pixels] = {}
        self._lock = Lock()

    def offer(self, picture: Picture, pixels: Pixels) -> None:
        with self._lock:
            if pixels.nbytes <= self._room and picture.pixel_digest not in self._kept:
                self._room -= pixels.nbytes
                self._kept[picture.pixel_digest] = pixels

    def __getitem__(self, picture: Picture) -> Pixels:
        if (pixels := self._kept.get(picture.pixel_digest)) is None:
            self.offer(picture, pixels := picture.load())
        return pixels
