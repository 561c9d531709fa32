"""Bringing a library up to date with some folders."""

import hashlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from phylo_core.arrays import Size
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Paths, Skipped, absolute, find_files
from phylo_core.images.reader import PREVIEW_SIDE, read
from phylo_core.search import database, drives, features
from phylo_core.search.library import Entry, Folder, Library
from phylo_core.search.model import SHIPPED, read_model
from phylo_core.search.records import Record
from phylo_core.work import Stage, Work, single_threaded_libraries

INDEXING = Stage("Indexing")
SIDES = {"verified": PREVIEW_SIDE, "paper": features.SIDE}
SAVE_SECONDS = 1.0


@dataclass(frozen=True)
class Indexed:
    """Each file found was `read`, `unchanged` or `skipped`. `folders` are the whole library's."""

    read: int
    unchanged: int
    skipped: tuple[Skipped, ...]
    forgotten: int
    folders: tuple[Folder, ...]


def index(
    paths: Paths,
    library: str | os.PathLike[str],
    work: Work | None = None,
    *,
    method: str | None = None,
    model: Path | None = None,
) -> Indexed:
    """Read new and changed files, and forget deleted ones. Finished work survives any stop.

    A library is created if absent. `method` ("verified" or "paper") and `model` are fixed then.
    """
    work, target, given = work or Work(), Path(library), absolute(paths)
    present = [path for path in given if os.path.lexists(path)]
    absent = sorted(set(given) - set(present))
    if not os.path.lexists(target):
        if method not in {None, *SIDES}:
            raise PhyloError(f"The method must be {' or '.join(SIDES)}, not {method!r}")
        _refuse(absent)
        database.create(target, method or "verified", read_model(model or SHIPPED))
    with Library(target) as opened, single_threaded_libraries():
        _check_settings(opened, method, model)
        under = {path: opened.entries(path) for path in given}
        _refuse([path for path in absent if not under[path]])
        known = {entry.path: entry for entries in under.values() for entry in entries}
        own = {Path(f"{path}{end}") for path in _names(target) for end in ("", "-journal")}
        files = [file for file in find_files(present, work.check) if file.path not in own]
        new, kept = list[File](), list[Skipped]()
        for file in files:
            work.check()
            entry = known.pop(file.path, None)
            if not entry or not entry.stamp or entry.stamp != drives.stamp(file.path):
                new.append(file)
            elif entry.skipped:
                kept.append(Skipped(file.path, file.name, entry.skipped))
        opened.forget(gone := [entry for entry in known.values() if entry.state == "missing"])
        failed = _read_all(new, set(given), opened, work)
        skipped = tuple(sorted(kept + failed, key=lambda file: file.name))
        unchanged = len(files) - len(new) - len(kept)
        return Indexed(len(new) - len(failed), unchanged, skipped, len(gone), (*opened.folders(),))


def forget(paths: Paths, library: str | os.PathLike[str]) -> int:
    """Drop all that a library holds under some paths, online or not. Returns how many files."""
    with Library(library) as opened:
        opened.forget(gone := {entry for path in absolute(paths) for entry in opened.entries(path)})
    return len(gone)


def _read_all(
    files: Sequence[File], given: set[Path], library: Library, work: Work
) -> list[Skipped]:
    home = cache(lambda folder: drives.home(folder, given))
    finished, saved = list[tuple[Entry, Record | None]](), time.monotonic()
    method, model, skipped = library.method, library.model, list[Skipped]()

    def read_one(file: File) -> tuple[File, str, tuple[Size, Record] | Skipped]:
        # The stamp is taken first, so that a file written meanwhile is read again next time.
        stamp = drives.stamp(file.path) or ""
        if isinstance(result := read(file, SIDES[method]), Skipped):
            return file, stamp, result
        return (
            file,
            stamp,
            (result[0].size, Record.of(result[0], model, only_paper=method == "paper")),
        )

    try:
        for file, stamp, result in work.each(INDEXING, read_one, files):
            entry = Entry(file.path, home(file.path.parent), stamp)
            if not isinstance(result, Skipped):
                finished.append((replace(entry, size=result[0]), result[1]))
            else:
                skipped.append(result)
                if "cannot be" not in result.reason:  # a drive's failure may pass, so is not kept
                    finished.append((replace(entry, skipped=result.reason), None))
            if time.monotonic() - saved > SAVE_SECONDS:
                library.store(finished)
                finished, saved = [], time.monotonic()
    finally:
        library.store(finished)
    return sorted(skipped, key=lambda file: file.name)


def _check_settings(library: Library, method: str | None, model: Path | None) -> None:
    advice = "To change that, index into a new library"
    if method not in {None, library.method}:
        raise PhyloError(f"{library.path} was made by the {library.method} method. {advice}")
    if model and hashlib.sha256(read_model(model)).hexdigest() != library.model_sha256:
        raise PhyloError(f"{library.path} was made with another model. {advice}")


def _refuse(absent: Sequence[Path]) -> None:
    if absent:
        raise PhyloError(f"No such file or folder: {', '.join(map(str, absent))}")


def _names(path: Path) -> list[Path]:
    return [*absolute(path), path.resolve()]
