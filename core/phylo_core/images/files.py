"""Finding the files under the paths that the user gave, each once."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from phylo_core.errors import PhyloError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class File:
    """`name` is the path from the deepest folder that holds all that was given.

    It is the absolute path where folders share only the file system's root.
    """

    path: Path
    name: str


@dataclass(frozen=True)
class Skipped(File):
    reason: str


def absolute(paths: Paths) -> list[Path]:
    """Unlike `Path.resolve`, this keeps a link's own name."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(os.path.normpath(Path(path).absolute())) for path in paths]


def find_files(
    paths: Paths, check: Callable[[], None] = lambda: None, *, most: int | None = None
) -> list[File]:
    """Every file at or under the paths, by name, or the `most` that are found first.

    A path that cannot be listed or does not exist is returned too, so that reading it gives the
    reason. If none exists there is nothing to report on, and `PhyloError` is raised. `check` is
    called at every entry, and stops the search by raising.
    """
    if not (given := absolute(paths)):
        return []
    if not any(map(os.path.lexists, given)):
        raise PhyloError(f"No such file or folder: {', '.join(map(str, given))}")
    folders = [path if os.path.isdir(path) else path.parent for path in given]  # noqa: PTH112
    together = len({folder.parts[:2] for folder in folders}) == 1
    base = os.path.commonpath(folders) if together else None
    files = (
        File(path, (path.relative_to(base) if base and str(path) != base else path).as_posix())
        for path in islice(_walk(given, check), most)
    )
    return sorted(files, key=lambda file: file.name)


def _walk(given: list[Path], check: Callable[[], None]) -> Iterable[Path]:
    seen, waiting, links = set(), sorted(given, reverse=True), list[Path]()
    while waiting or links:
        check()
        # Links come last, so that a file that is also reached directly keeps its own name.
        path = (waiting or links).pop()
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            for entry in _entries(path, check):
                (links if entry.is_symlink() else waiting).append(Path(entry))
        except OSError:
            yield path


def _entries(folder: Path, check: Callable[[], None]) -> list[os.DirEntry[str]]:
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            check()
            found.append(entry)
    return sorted(found, key=lambda entry: entry.name, reverse=True)


def printable(text: str) -> str:
    """A name as it can be shown: undecodable bytes and invisible controls become escapes."""
    return "".join(map(_shown, text))


def _shown(character: str) -> str:
    # macOS names screenshots with a narrow space; Persian and emoji need the joiners.
    if character.isprintable() or unicodedata.category(character) == "Zs" or character in JOINERS:
        return character
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()
