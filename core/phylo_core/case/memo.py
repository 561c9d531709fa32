"""Measurements that are saved as the work proceeds."""

import hashlib
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

import cv2
import PIL
import simplejpeg

from phylo_core.arrays import Array
from phylo_core.case.database import Database
from phylo_core.case.packing import pack_arrays, pack_picture, unpack_arrays, unpack_picture
from phylo_core.compare.learned.model import SHIPPED
from phylo_core.images.files import File
from phylo_core.images.reader import Picture
from phylo_core.stages.reading import PictureMemo, sha256_of
from phylo_core.version import VERSION

SAVE_SECONDS = 0.5
MEASURING = ("images", "matching", "compare")
INSERT = {
    "measurements": "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?)",
    "pictures": "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?, ?)",
}


@cache
def provenance() -> dict[str, str]:
    """All that a measurement depends on, besides the files."""
    package, code = Path(__file__).parents[1], hashlib.sha256()
    for source in sorted(path for name in MEASURING for path in (package / name).rglob("*.py")):
        code.update(source.read_text("utf-8").encode())  # whatever line ends git gave it
    return {
        "Phylo": VERSION,
        "Measuring code": code.hexdigest(),
        "Model": hashlib.sha256(SHIPPED.read_bytes()).hexdigest(),
        "OpenCV": cv2.__version__,
        "Pillow": PIL.__version__,
        "simplejpeg": simplejpeg.__version__,
    }


class CaseMemo(PictureMemo):
    """Writes in batches, since a commit for each measurement would cost more than measuring."""

    def __init__(self, database: Database) -> None:
        self.tag = hashlib.sha256(repr(provenance()).encode()).hexdigest()[:16]
        self._database, self._lock = database, Lock()
        self._waiting: list[tuple[str, tuple[object, ...]]] = []
        self._saved = time.monotonic()
        ((self._last_earlier,),) = database.rows("SELECT coalesce(max(rowid), 0) FROM measurements")
        self._reused: set[int] = set()

    @property
    def reused(self) -> int:
        """How many of the measurements that the case already held have been recalled."""
        return len(self._reused)

    def recall(self, key: str, measure: Callable[[], Sequence[Array]]) -> Sequence[Array]:
        query = "SELECT rowid, arrays FROM measurements WHERE tag = ? AND key = ?"
        if rows := self._database.rows(query, self.tag, key):
            with suppress(zlib.error):  # one that the disk has damaged is measured again
                number, known = rows[0][0], unpack_arrays(rows[0][1])
                if number <= self._last_earlier:
                    self._reused.add(number)
                return known
        self._keep("measurements", self.tag, key, pack_arrays(arrays := measure()))
        return arrays

    def recall_picture(self, file: File) -> Picture | None:
        query = "SELECT sha256, facts, preview FROM pictures WHERE sha256 = ? AND tag = ?"
        rows = self._database.rows(query, sha256_of(file.path), self.tag)
        return unpack_picture(file, *rows[0]) if rows else None

    def keep_picture(self, picture: Picture) -> None:
        self._keep("pictures", picture.sha256, self.tag, *pack_picture(picture))

    def save(self) -> None:
        with self._lock:
            waiting, self._waiting, self._saved = self._waiting, [], time.monotonic()
        with self._database.transaction() as connection:
            for table, row in waiting:
                connection.execute(INSERT[table], row)

    def _keep(self, table: str, *row: object) -> None:
        with self._lock:
            self._waiting.append((table, row))
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self.save()
