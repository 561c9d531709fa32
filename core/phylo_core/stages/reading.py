"""Reading all the files of a set, and telling which hold the same pixels."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from phylo_core.arrays import Array
from phylo_core.errors import LostFileError
from phylo_core.images.files import File, Skipped
from phylo_core.images.reader import MAX_BYTES, Picture, read
from phylo_core.images.store import PixelStore
from phylo_core.work import Memo, Stage, Work

READING = Stage("Reading files", 0.0, 0.15)
SORTING = Stage("Finding identical pictures", 0.15, 0.15)
CHECKING = Stage("Looking for files that have changed", 0.15, 0.15)
UNPACKED_UP_TO = 1000


class PictureMemo(Memo, ABC):
    """A memo that also keeps what reading found, so that a known file is hashed but not decoded."""

    @abstractmethod
    def recall_picture(self, file: File) -> Picture | None: ...

    @abstractmethod
    def keep_picture(self, picture: Picture) -> None: ...


def sha256_of(path: Path) -> str | None:
    """None if the path is not a file that could be read as an image."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def read_files(
    files: Sequence[File], store: PixelStore, work: Work
) -> tuple[list[list[Picture]], list[Skipped]]:
    """The pictures, grouped by identical pixels and ordered by SHA-256, and the skipped files."""
    packed = len(files) > UNPACKED_UP_TO

    def keep(file: File) -> Picture | Skipped:
        memo = work.memo if isinstance(work.memo, PictureMemo) else None
        if memo and (known := memo.recall_picture(file)):
            return known
        if isinstance(outcome := read(file, packed=packed), Skipped):
            return outcome
        store.offer(*outcome)
        if memo:
            memo.keep_picture(outcome[0])
        return outcome[0]

    outcomes = work.map(READING, keep, files)
    pictures = [outcome for outcome in outcomes if isinstance(outcome, Picture)]
    skipped = [outcome for outcome in outcomes if isinstance(outcome, Skipped)]
    return _identical(pictures, store, work), skipped


def _identical(pictures: list[Picture], store: PixelStore, work: Work) -> list[list[Picture]]:
    """Hashing all pixels costs half as much as decoding them, so it is done only in doubt."""

    def digest(picture: Picture) -> bytes:
        def measure() -> list[Array]:
            whole = hashlib.sha256(store[picture].data).digest()
            store.release([picture])
            return [np.frombuffer(whole, np.uint8)]

        try:
            return work.memo.recall(f"pixels {picture.sha256}", measure)[0].tobytes()
        except LostFileError:  # it stands alone, until the next stage to need it drops it
            return picture.sha256.encode()

    distinct = {picture.sha256: picture for picture in pictures}
    shared = Counter(picture.pixel_digest for picture in distinct.values())
    doubtful = {key: one for key, one in distinct.items() if shared[one.pixel_digest] > 1}
    exact = dict(zip(doubtful, work.map(SORTING, digest, doubtful.values()), strict=True))
    groups = defaultdict(list)
    for picture in sorted(pictures, key=lambda picture: picture.sha256):
        groups[picture.pixel_digest, exact.get(picture.sha256)].append(picture)
    return list(groups.values())


def drop_lost(groups: list[list[Picture]], work: Work) -> tuple[list[list[Picture]], list[Skipped]]:
    """The groups without the files that have changed or gone since they were read, and those."""
    files = list(chain.from_iterable(groups))
    lost = {
        file: "The file changed during the run"
        if sha256
        else "The file went missing during the run"
        for file, sha256 in zip(
            files, work.map(CHECKING, lambda file: sha256_of(file.path), files), strict=True
        )
        if sha256 != file.sha256
    }
    left = filter(None, ([file for file in group if file not in lost] for group in groups))
    skipped = [Skipped(file.path, file.name, reason) for file, reason in lost.items()]
    return sorted(left, key=lambda group: group[0].sha256), skipped


def measured(group: Sequence[Picture]) -> Picture:
    """The file to measure among some with the same pixels: a JPEG, for its tables, if any is."""
    return next((picture for picture in group if picture.jpeg), group[0])
