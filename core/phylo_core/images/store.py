"""Decoded pixels for the length of a run, within a memory budget."""

from collections.abc import Iterable
from threading import Lock

from phylo_core.arrays import Pixels
from phylo_core.images.reader import Picture

BUDGET = 1200 * 1024**2
LEAST_BUDGET = 160 * 1024**2
FOR_EACH_FILE = 300 * 1024
"""What a run holds of every file anyway: its preview and its keypoints."""


class PixelStore:
    """Keeps what fits and decodes the rest again.

    Stages sweep over a group of pictures in turn, so the oldest is the next to be needed. Pixels in
    use are therefore never dropped; only idle ones make room for them.
    """

    def __init__(self, files: int = 0) -> None:
        self._room = max(BUDGET - files * FOR_EACH_FILE, LEAST_BUDGET)
        self._busy: dict[str, Pixels] = {}
        self._idle: dict[str, Pixels] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[type["PixelStore"], tuple[()]]:
        """Another machine decodes for itself."""
        return PixelStore, ()

    def offer(self, picture: Picture, pixels: Pixels) -> None:
        """Keep pixels that are not needed yet, if there is room."""
        with self._lock:
            self._keep(self._idle, picture.sha256, pixels)

    def release(self, pictures: Iterable[Picture]) -> None:
        """These pictures are no longer in use."""
        with self._lock:
            for key in {picture.sha256 for picture in pictures} & self._busy.keys():
                self._idle[key] = self._busy.pop(key)

    def __getitem__(self, picture: Picture) -> Pixels:
        key = picture.sha256
        with self._lock:
            if key in self._idle:
                self._busy[key] = self._idle.pop(key)
            if key in self._busy:
                return self._busy[key]
        pixels = picture.load()
        with self._lock:
            while self._idle and pixels.nbytes > self._room:
                self._room += self._idle.popitem()[1].nbytes
            self._keep(self._busy, key, pixels)
        return pixels

    def _keep(self, shelf: dict[str, Pixels], key: str, pixels: Pixels) -> None:
        if pixels.nbytes <= self._room and key not in self._busy and key not in self._idle:
            self._room -= pixels.nbytes
            shelf[key] = pixels
