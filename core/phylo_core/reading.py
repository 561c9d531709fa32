"""Reading all the files of a set, and telling which hold the same pixels."""

from collections.abc import Sequence

from phylo_core.images.files import File, Skipped
from phylo_core.images.reader import Picture, read
from phylo_core.images.store import PixelStore
from phylo_core.work import Stage, Work

READING = Stage("Reading files", 0.0, 0.15)


def read_files(
    files: Sequence[File], store: PixelStore, work: Work
) -> tuple[list[list[Picture]], list[Skipped]]:
    """The pictures, grouped by identical pixels and ordered by SHA-256, and the skipped files."""

    def keep(file: File) -> Picture | Skipped:
        if isinstance(outcome := read(file), Skipped):
            return outcome
        store.offer(*outcome)
        return outcome[0]

    outcomes = work.map(READING, keep, files)
    pictures = [outcome for outcome in outcomes if isinstance(outcome, Picture)]
    groups: dict[bytes, list[Picture]] = {}
    for picture in sorted(pictures, key=lambda picture: picture.sha256):
        groups.setdefault(picture.pixel_digest, []).append(picture)
    return list(groups.values()), [outcome for outcome in outcomes if isinstance(outcome, Skipped)]


def measured(group: Sequence[Picture]) -> Picture:
    """The file to measure among some with the same pixels: a JPEG, for its tables, if any is."""
    return next((picture for picture in group if picture.jpeg), group[0])
