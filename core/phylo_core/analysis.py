"""The whole job: files → images → comparison → forests → what changed on each edge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.compare import paper
from phylo_core.compare.changes import Changes, describe
from phylo_core.forests.disputes import Dispute, find_disputes
from phylo_core.forests.fusion import Reconstruction, reconstruct
from phylo_core.forests.likeliest import parent_probabilities
from phylo_core.images.files import File, Paths, Skipped, find_files
from phylo_core.images.reader import Picture, read
from phylo_core.images.store import PixelStore
from phylo_core.settings import Settings
from phylo_core.work import Stage, Work, single_threaded_libraries

READING = Stage("Reading files", 0.0, 0.02)
DESCRIBING = Stage("Measuring changes", 0.99, 1.0)


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result of `analyze`. A node is an index into `images`.

    Attributes:
        images: One picture for each distinct set of pixels, in the order of their SHA-256.
        copies: For each node, the further files that have the very same pixels.
        skipped: The files that could not be read, each with the reason.
        costs: `costs[parent, child]`, lower being likelier. It is infinite on the diagonal and
            for pairs that were ruled out without a full comparison.
        probabilities: `probabilities[parent, child]` that this is the child's parent, and
            `probabilities[ROOT, child]` that it has none. The published method gives None.
        changes: What changed, by (parent, child), for every edge of any of the forests.
    """

    images: list[Picture]
    copies: list[list[Picture]]
    skipped: list[Skipped]
    settings: Settings
    costs: Array
    reconstruction: Reconstruction
    probabilities: Array | None
    changes: dict[tuple[int, int], Changes]
    finished: datetime

    @property
    def forests(self) -> dict[str, Forest]:
        """Each algorithm's forest by its key in `ALGORITHMS`, "fusion" last."""
        return self.reconstruction.forests

    @property
    def files(self) -> list[Picture]:
        """Every file that was read, copies included."""
        pairs = zip(self.images, self.copies, strict=True)
        return [picture for first, rest in pairs for picture in (first, *rest)]

    @property
    def evidence(self) -> list[Path]:
        """The paths that no export may replace: all that were found, bar earlier exports."""
        others = [file for file in self.skipped if file.path.suffix not in {".json", ".pdf"}]
        return [file.path for file in (*self.files, *others)]

    @cached_property
    def disputes(self) -> list[Dispute]:
        return find_disputes(self.reconstruction)

    def confidence(self, node: int, algorithm: str = "fusion") -> float | None:
        """The probability that the parent given to a node, or its being a root, is right."""
        if self.probabilities is None:
            return None
        return float(self.probabilities[self.forests[algorithm][node], node])


@single_threaded_libraries()
def analyze(paths: Paths, settings: Settings | None = None, work: Work | None = None) -> Analysis:
    """Work out which of the images at or under `paths` was made from which.

    While files are read, each `Progress.result` is a `Picture` or a `Skipped`.
    """
    settings, work, store = settings or Settings(), work or Work(), PixelStore()
    groups, skipped = read_files(find_files(paths), store, work)
    images = [first for first, *_ in groups]
    comparison = paper.compare([_with_tables(group) for group in groups], store, work)
    result = reconstruct(comparison.costs, settings, work)

    def measure(edge: tuple[int, int]) -> Changes:
        return describe(images[edge[0]], images[edge[1]], comparison.maps[edge])

    edges = _edges(result)
    learned = settings.method == "learned"
    return Analysis(
        images=images,
        copies=[rest for _, *rest in groups],
        skipped=skipped,
        settings=settings,
        costs=comparison.costs,
        reconstruction=result,
        probabilities=parent_probabilities(comparison.costs)[0] if learned else None,
        changes=dict(zip(edges, work.map(DESCRIBING, measure, edges), strict=True)),
        finished=datetime.now(UTC),
    )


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


def _with_tables(group: list[Picture]) -> Picture:
    """A PNG with the pixels of a JPEG is best understood through that JPEG's tables."""
    return replace(group[0], jpeg=next((picture.jpeg for picture in group if picture.jpeg), None))


def _edges(result: Reconstruction) -> list[tuple[int, int]]:
    edges = {(int(p), c) for forest in result.forests.values() for c, p in enumerate(forest)}
    return sorted(edge for edge in edges if edge[0] != ROOT)
