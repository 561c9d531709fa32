"""Telling a case from any other file, by its first bytes."""

import os
from pathlib import Path

FORMAT = 1
APPLICATION = b"PhyC"
SUFFIX = ".phylo"


def format_of(path: Path) -> int | None:
    """The version of a case's format, or None for anything that is not a readable case."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113  (long names)
        return None
    with path.open("rb") as file:
        header = file.read(72)
    ours = header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION
    return int.from_bytes(header[60:64]) if ours else None


def is_case(path: str | os.PathLike[str]) -> bool:
    return format_of(Path(path)) is not None
