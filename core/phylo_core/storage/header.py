"""Telling Phylo's databases from any other file, without loading SQLite."""

import os
from pathlib import Path


def format_of(path: Path, application: bytes) -> int | None:
    """The version of a file's format, or None unless it is a readable file of that application."""
    if not os.path.isfile(path):  # noqa: PTH113  (long names)
        return None
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except PermissionError:
        return None
    ours = header.startswith(b"SQLite format 3\0") and header[68:] == application
    return int.from_bytes(header[60:64]) if ours else None
