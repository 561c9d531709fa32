"""The library's file: an SQLite database that says what it is and which format it has."""

from pathlib import Path

from phylo_core.storage.files import FileKind

LIBRARY = FileKind("library", b"PhyL", format=1, wait_seconds=30)
# Search loads all of `hashes` and only a few rows of `details`, so they are kept apart.
SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(LIBRARY.application)};
PRAGMA user_version = {LIBRARY.format};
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
    with LIBRARY.creating(path) as connection:
        connection.executescript(SCHEMA)
        connection.execute("INSERT INTO about VALUES (?, ?)", (method, model))
