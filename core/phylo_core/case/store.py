"""Reading and writing a case's tables, bar the measurements."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from phylo_core.analysis import Analysis
from phylo_core.case.database import Database
from phylo_core.case.packing import pack_picture, unpack_picture
from phylo_core.case.records import Override
from phylo_core.case.results import pack_result, unpack_result
from phylo_core.case.review import Reviewed
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Skipped, printable
from phylo_core.images.reader import Picture


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def storable(text: str) -> str:
    """SQLite takes no undecodable bytes, such as a command line can hold."""
    return text.encode(errors="backslashreplace").decode()


def about(database: Database, key: str) -> Any:
    rows = database.rows("SELECT value FROM about WHERE key = ?", key)
    return json.loads(rows[0][0]) if rows else None


def set_about(connection: Connection, key: str, value: object) -> None:
    connection.execute("INSERT OR REPLACE INTO about VALUES (?, ?)", (key, json.dumps(value)))


def log(connection: Connection, action: str, detail: str = "") -> None:
    row = now().isoformat(), action, printable(detail)
    connection.execute("INSERT INTO log (time, action, detail) VALUES (?, ?, ?)", row)


def set_sources(connection: Connection, paths: Iterable[Path]) -> None:
    connection.execute("DELETE FROM sources")
    rows = [(os.fsencode(path),) for path in paths]
    connection.executemany("INSERT OR IGNORE INTO sources VALUES (?)", rows)


def move_files(connection: Connection, moves: Mapping[Path, Path]) -> None:
    for number, packed in connection.execute("SELECT id, path FROM files").fetchall():
        if new := moves.get(Path(os.fsdecode(packed))):
            connection.execute("UPDATE files SET path = ? WHERE id = ?", (os.fsencode(new), number))


def overrides(database: Database) -> list[Override]:
    query = "SELECT number, kind, image, parent, reason, time FROM overrides WHERE undone IS NULL"
    return [
        Override(number, kind, image, parent, reason, datetime.fromisoformat(time))
        for number, kind, image, parent, reason, time in database.rows(f"{query} ORDER BY number")
    ]


def add_override(connection: Connection, override: Override) -> None:
    row = *astuple(override)[:-1], override.time.isoformat()
    connection.execute("INSERT INTO overrides VALUES (?, ?, ?, ?, ?, ?, NULL)", row)


def save_machine(connection: Connection, machine: Analysis) -> None:
    groups = enumerate(zip(machine.images, machine.copies, strict=True))
    rows: list[tuple[File, int | None, str | None, str | None]] = [
        (file, node, file.sha256, None) for node, (first, rest) in groups for file in (first, *rest)
    ]
    rows += [(file, None, None, storable(file.reason)) for file in machine.skipped]
    kept = {sha256 for (sha256,) in connection.execute("SELECT sha256 FROM pictures")}
    for picture in machine.files:
        if picture.sha256 not in kept:  # a run in another program has cleared it away
            row = picture.sha256, *pack_picture(picture)
            connection.execute("REPLACE INTO pictures VALUES (?, '', ?, ?)", row)
    connection.execute("DELETE FROM files")
    connection.executemany(
        "INSERT INTO files (path, name, node, sha256, skipped) VALUES (?, ?, ?, ?, ?)",
        [(os.fsencode(file.path), os.fsencode(file.name), *rest) for file, *rest in rows],
    )
    connection.execute(
        "DELETE FROM pictures WHERE sha256 NOT IN (SELECT sha256 FROM files WHERE node NOT NULL)"
    )
    connection.execute("REPLACE INTO results VALUES ('machine', ?)", (pack_result(machine),))


def save_review(connection: Connection, result: Reviewed) -> None:
    connection.execute("DELETE FROM results WHERE kind = 'reviewed'")
    if result.overrides:
        connection.execute("INSERT INTO results VALUES ('reviewed', ?)", (pack_result(result),))


def load(database: Database) -> Reviewed | None:
    with database.transaction():  # so that no other thread saves between the queries
        results = dict(database.rows("SELECT kind, result FROM results"))
        standing = overrides(database)
        rows = database.rows(
            "SELECT path, name, node, skipped, sha256, facts, preview "
            "FROM files LEFT JOIN pictures USING (sha256) ORDER BY id"
        )
    if not results:
        return None
    groups: dict[int, list[Picture]] = {}
    skipped = []
    try:
        for path, name, node, reason, *picture in rows:
            file = File(Path(os.fsdecode(path)), os.fsdecode(name))
            if node is None:
                skipped.append(Skipped(file.path, file.name, reason))
            else:
                groups.setdefault(node, []).append(unpack_picture(file, *picture))
        found = {k: unpack_result(v, list(groups.values()), skipped) for k, v in results.items()}
        return Reviewed.of(found.get("reviewed", found["machine"]), found["machine"], standing)
    except (zlib.error, PhyloError, OSError, ValueError, TypeError, KeyError) as error:
        raise PhyloError(f"Cannot use the case {database.path}: its result is damaged") from error
