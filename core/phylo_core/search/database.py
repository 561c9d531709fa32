"""The library's file: an SQLite database that says what it is and which format it has."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

from phylo_core.errors import PhyloError

FORMAT = 1
APPLICATION = b"PhyL"
WAIT_SECONDS = 30
# Search loads all of `hashes` and only a few rows of `details`, so they are kept apart.
SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(APPLICATION)};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (method TEXT NOT NULL, model BLOB NOT NULL);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, folder BLOB NOT NULL,
    stamp TEXT NOT NULL, skipped TEXT, width INTEGER, height INTEGER
);
CREATE TABLE hashes (
    id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    paper BLOB, long BLOB, words BLOB, signatures BLOB
);
CREATE TABLE details (
    id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    facts TEXT, places BLOB, thumbnail BLOB
);
"""


def create(path: Path, method: str, model: bytes) -> None:
    """The file appears whole or not at all."""
    draft = path.parent / f".{uuid4().hex}.part"
    if not os.path.isdir(path.parent):  # noqa: PTH112  (`Path.is_dir` raises on a long name)
        raise PhyloError(f"Cannot write {path}: the folder {path.parent} does not exist")
    with explained(path):
        try:
            with closing(sqlite3.connect(draft)) as connection, connection:
                connection.executescript(SCHEMA)
                connection.execute("INSERT INTO about VALUES (?, ?)", (method, model))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def connect(path: Path) -> sqlite3.Connection:
    """The header is checked first, because SQLite may write to any database that it opens."""
    with explained(path):
        if not path.exists():
            raise PhyloError(f"There is no library at {path}")
        header = b""
        if path.is_file():
            with path.open("rb") as file:
                header = file.read(72)
        if not header.startswith(b"SQLite format 3\0") or header[68:] != APPLICATION:
            raise PhyloError(f"{path} is not a Phylo library")
        if (version := int.from_bytes(header[60:64])) > FORMAT:
            raise PhyloError(
                f"{path} was made by a newer Phylo: its format is {version}, "
                f"and this version reads up to {FORMAT}"
            )
        connection = sqlite3.connect(path, WAIT_SECONDS, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        return connection


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a full disk, a lock or a damaged file into an error for the user."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise PhyloError(f"Cannot use the library {path}: {cause}") from error
