"""Finding evidence that has moved, by its hash."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from phylo_core.case.verification import HASHING, rehash
from phylo_core.images.files import Paths, find_files
from phylo_core.images.reader import Picture
from phylo_core.stages.reading import sha256_of
from phylo_core.work import Stage, Work

LOOKING = Stage("Looking for moved files", 0.3, 1.0)


def find_moved(files: Sequence[Picture], folder: Paths, work: Work) -> dict[Path, Path]:
    """The new place of each file that is missing or changed, if it is at or under `folder`."""
    state = rehash(files, work, Stage(HASHING.name, 0.0, LOOKING.start))
    lost = state.missing + state.changed
    sizes, taken = {file.file_size for file in lost}, {f.path for f in {*files} - {*lost}}
    found = (file.path for file in find_files(folder, work.check) if file.path not in taken)
    paths = [path for path in found if os.path.isfile(path) and path.stat().st_size in sizes]  # noqa: PTH113
    places = defaultdict(list)
    for path, sha256 in zip(paths, work.map(LOOKING, sha256_of, paths), strict=True):
        places[sha256].append(path)
    moves = {}
    for file in lost:
        if options := places[file.sha256]:
            moves[file.path] = max(options, key=lambda path: _shared_end(path, file.path))
            options.remove(moves[file.path])
    return moves


def moved_folders(sources: Sequence[Path], moves: Mapping[Path, Path]) -> dict[Path, Path]:
    """The new place of each source that is gone, if its files kept their places within it."""
    gone = {source for source in sources if not os.path.lexists(source)}
    return {
        source: place
        for old, new in moves.items()
        for depth, (source, place) in enumerate(zip(_upwards(old), _upwards(new), strict=False))
        if source in gone and _shared_end(old, new) >= depth
    }


def moved_sources(sources: Sequence[Path], moves: Mapping[Path, Path]) -> list[Path]:
    """Sources that hold every moved file, in place of those that it has left."""
    folders = moved_folders(sources, moves)
    kept = [
        folders.get(source, source)
        for source in sources
        if source in folders
        or os.path.lexists(source)
        or not any(old.is_relative_to(source) for old in moves)
    ]
    held = set(kept)
    return kept + [new for new in moves.values() if held.isdisjoint(_upwards(new))]


def _upwards(path: Path) -> tuple[Path, ...]:
    return path, *path.parents


def _shared_end(one: Path, other: Path) -> int:
    pairs = zip(reversed(one.parts), reversed(other.parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
