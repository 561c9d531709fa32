"""Creating and opening a database, and saying why it cannot be used."""

import os
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from uuid import uuid4

from phylo_core.errors import PhyloError
from phylo_core.storage.header import format_of

CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. All that was saved before is kept",
    sqlite3.SQLITE_BUSY: "another program is using it",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CORRUPT: "the file is damaged or cut off",
}


@dataclass(frozen=True)
class FileKind:
    """`noun` is what the user calls such a file, and `format` the newest that can be read."""

    noun: str
    application: bytes
    format: int
    wait_seconds: float

    @contextmanager
    def creating(self, path: Path) -> Iterator[sqlite3.Connection]:
        """The file appears whole or not at all."""
        if not os.path.isdir(path.parent):  # noqa: PTH112  (`Path.is_dir` raises on a long name)
            raise PhyloError(f"Cannot write {path}: the folder {path.parent} does not exist")
        draft = path.parent / f".{uuid4().hex}.part"
        with self.explained(path):
            try:
                with closing(sqlite3.connect(draft)) as connection, connection:
                    yield connection
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def connect(self, path: Path) -> sqlite3.Connection:
        """The header is checked first, because SQLite may write to any database that it opens."""
        with self.explained(path):
            if not path.exists():
                raise PhyloError(f"There is no {self.noun} at {path}")
            if path.is_file():
                path.open("rb").close()  # for the reason; `os.access` ignores Windows's ACLs
            if (version := format_of(path, self.application)) is None:
                raise PhyloError(f"{path} is not a Phylo {self.noun}")
            if version > self.format:
                raise PhyloError(
                    f"{path} was made by a newer Phylo: its format is {version}, "
                    f"and this version reads up to {self.format}"
                )
            return sqlite3.connect(path, self.wait_seconds, check_same_thread=False)

    @contextmanager
    def explained(self, path: Path) -> Iterator[None]:
        """Turn a full disk, a lock or a damaged file into an error for the user."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            cause = CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, cause)
            raise PhyloError(f"Cannot use the {self.noun} {path}: {cause}") from error


class Closing(ABC):
    """Holds a file open until `close`, or the end of a `with` block."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...
