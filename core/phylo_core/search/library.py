"""An open library: the files that it knows and their records. Any thread may use it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from threading import Lock
from typing import Any

from phylo_core.errors import PhyloError
from phylo_core.search import drives
from phylo_core.search.database import LIBRARY
from phylo_core.search.model import NOT_A_MODEL, Model
from phylo_core.search.records import Record
from phylo_core.storage.files import Closing


@dataclass(frozen=True)
class Entry:
    """A file as it was when it was read. It has a `size`, or the reason why it was `skipped`."""

    path: Path
    folder: Path
    stamp: str
    skipped: str | None = None
    size: tuple[int, int] = (0, 0)

    @property
    def state(self) -> drives.State:
        """What has become of the file since. This looks at the disk."""
        return drives.state(self.path, self.folder, self.stamp)


@dataclass(frozen=True)
class Folder:
    path: Path
    pictures: int
    online: bool


class Library(Closing):
    """`model` is the library's own copy of the one that made it, so it outlives any upgrade."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._connection, self._lock = LIBRARY.connect(self.path), Lock()
        try:
            self._rows("PRAGMA foreign_keys = ON")
            ((method, model),) = self._rows("SELECT method, model FROM about")
            self.model = Model.from_bytes(model)
        except NOT_A_MODEL as error:
            self.close()
            raise PhyloError(f"Cannot use the library {path}: its model is damaged") from error
        except PhyloError:
            self.close()
            raise
        self.method: str = method
        self.model_sha256 = hashlib.sha256(model).hexdigest()

    def close(self) -> None:
        self._connection.close()

    def folders(self) -> list[Folder]:
        rows = self._rows("SELECT folder, sum(skipped IS NULL) FROM files GROUP BY 1 ORDER BY 1")
        return [Folder(_path(name), count, drives.online(_path(name))) for name, count in rows]

    def entries(self, under: Path) -> list[Entry]:
        """The files at or under an absolute path."""
        name, separator = os.fsencode(under), os.sep.encode()
        inside = name.rstrip(separator) + separator
        query = "SELECT * FROM files WHERE path = ? OR path BETWEEN ? AND ?"
        return [_entry(*row[1:]) for row in self._rows(query, name, inside, inside + b"\xff" * 8)]

    def numbered(self, numbers: Sequence[int]) -> dict[int, Entry]:
        """Files that were forgotten in the meantime are left out."""
        query = "SELECT * FROM files WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0]: _entry(*row[1:]) for row in self._rows(query, str(list(numbers)))}

    def record(self, number: int) -> Record | None:
        columns = "facts, thumbnail, paper, long, words, signatures, places"
        rows = self._rows(f"SELECT {columns} FROM hashes NATURAL JOIN details WHERE id = ?", number)
        return Record(*rows[0]) if rows else None

    def hashes(self, count: int, *, keypoints: bool) -> Iterator[list[Any]]:
        """Rows of number, both codes, words and signatures, up to `count` at a time."""
        columns = "id, paper, long, " + ("words, signatures" if keypoints else "x'', x''")
        query, last = f"SELECT {columns} FROM hashes WHERE id > ? ORDER BY id LIMIT ?", 0
        while rows := self._rows(query, last, count):
            last = rows[-1][0]
            yield rows

    def store(self, files: Iterable[tuple[Entry, Record | None]]) -> None:
        """Add or replace files, all or none of them."""
        with self._transaction() as sql:
            for entry, record in files:
                names = os.fsencode(entry.path), os.fsencode(entry.folder)
                number = sql.execute(
                    "REPLACE INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                    (*names, entry.stamp, entry.skipped, *entry.size),
                ).lastrowid
                if record:
                    hashes = record.paper, record.long, record.words, record.signatures
                    sql.execute("INSERT INTO hashes VALUES (?, ?, ?, ?, ?)", (number, *hashes))
                    details = record.facts, record.places, record.thumbnail
                    sql.execute("INSERT INTO details VALUES (?, ?, ?, ?)", (number, *details))

    def forget(self, entries: Iterable[Entry]) -> None:
        with self._transaction() as sql:
            names = ((os.fsencode(entry.path),) for entry in entries)
            sql.executemany("DELETE FROM files WHERE path = ?", names)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction() as sql:
            return sql.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._lock, LIBRARY.explained(self.path), self._connection:
            yield self._connection


def _path(name: bytes) -> Path:
    return Path(os.fsdecode(name))


def _entry(path: bytes, folder: bytes, stamp: str, skipped: str | None, *size: int) -> Entry:
    return Entry(_path(path), _path(folder), stamp, skipped, (size[0], size[1]))
