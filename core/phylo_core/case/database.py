"""The case's file: an SQLite database that says what it is. docs/cases.md gives the format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from phylo_core.case.header import APPLICATION, FORMAT
from phylo_core.storage.files import FileKind

CASE = FileKind("case", APPLICATION, FORMAT, wait_seconds=10)
SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA application_id = {int.from_bytes(APPLICATION)};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sources (path BLOB PRIMARY KEY);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB NOT NULL, name BLOB NOT NULL,
    node INTEGER, sha256 TEXT, skipped TEXT
);
CREATE TABLE pictures (
    sha256 TEXT PRIMARY KEY, tag TEXT NOT NULL, facts TEXT NOT NULL, preview BLOB NOT NULL
);
CREATE TABLE measurements (
    tag TEXT NOT NULL, key TEXT NOT NULL, arrays BLOB NOT NULL, PRIMARY KEY (tag, key)
);
CREATE TABLE results (kind TEXT PRIMARY KEY, result BLOB NOT NULL);
CREATE TABLE notes (
    sha256 TEXT PRIMARY KEY,
    text TEXT NOT NULL, url TEXT NOT NULL, account TEXT NOT NULL, seen TEXT NOT NULL
);
CREATE TABLE overrides (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, image TEXT NOT NULL, parent TEXT,
    reason TEXT NOT NULL, time TEXT NOT NULL, undone TEXT
);
CREATE TABLE log (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, action TEXT NOT NULL, detail TEXT NOT NULL
);
COMMIT;
"""


class Database:
    """One connection that any thread may use. With `exclusive`, no other can while it is open."""

    def __init__(self, path: Path, *, exclusive: bool = False) -> None:
        self.path, self._lock = path, RLock()
        self._connection = CASE.connect(path)
        self._version = self.rows("PRAGMA data_version")
        if exclusive:
            with self.transaction() as connection:
                connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is written inside is kept, or none of it."""
        with self._lock, CASE.explained(self.path), self._connection:
            yield self._connection

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, CASE.explained(self.path):
            return self._connection.execute(query, values).fetchall()

    def changed_elsewhere(self) -> bool:
        """Whether another connection has written since this was last asked."""
        before, self._version = self._version, self.rows("PRAGMA data_version")
        return before != self._version

    def move_to(self, target: Path) -> None:
        """Carry on in a copy. It may replace another case, but no other kind of file."""
        if new := not os.path.lexists(target):
            create(target)
        with self._lock, CASE.explained(target):
            copy = CASE.connect(target)
            try:
                copy.executescript("BEGIN EXCLUSIVE; COMMIT")  # `backup` would wait for ever
                self._connection.backup(copy)
            except sqlite3.Error:
                copy.close()
                if new:
                    target.unlink()
                raise
            self._connection.close()
            self.path, self._connection = target, copy

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def create(path: Path) -> None:
    with CASE.creating(path) as connection:
        connection.executescript(SCHEMA)


def holds_idle_work(path: Path) -> bool:
    """Whether a case has been given evidence, and no program has it open exclusively."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            return bool(connection.execute("SELECT 1 FROM sources").fetchone())
    except sqlite3.Error:
        return False
