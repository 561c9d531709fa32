"""The result of an analysis."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path

from phylo_core.arrays import ROOT, Edge, Forest
from phylo_core.compare.changes import Changes
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.donors import Donor
from phylo_core.forests.disputes import Dispute, find_disputes
from phylo_core.forests.fusion import Reconstruction
from phylo_core.images.files import Skipped
from phylo_core.images.reader import Picture
from phylo_core.relations import (
    Anachronism,
    Overlap,
    find_anachronisms,
    find_look_alikes,
    find_overlaps,
)
from phylo_core.settings import Settings
from phylo_core.table import Table, connected

EITHER_WAY = 0.25
EXPORTED = {".csv", ".graphml", ".json", ".pdf", ".svg"}


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result of `analyze`. A node is an index into `images`.

    Attributes:
        images: One picture for each distinct set of pixels, in the order of their SHA-256.
        copies: For each node, the further files that have the very same pixels.
        skipped: The files that could not be read, each with the reason.
        plain: The nodes that are too plain or too small to compare.
        comparison: What was measured, from which the rest is worked out.
        probabilities: `probabilities[parent, child]` that this is the child's parent, and
            `probabilities[ROOT, child]` that it has none. The published method gives None.
        changes: What changed, by (parent, child), for every edge of any of the forests.
        donors: The pasted regions whose source is in the set.
        shots: Pairs of pictures that are different shots of one scene.
        dates: What the metadata claims, earliest first, for the nodes that claim any.
    """

    images: list[Picture]
    copies: list[list[Picture]]
    skipped: list[Skipped]
    plain: list[int]
    settings: Settings
    comparison: Comparison
    reconstruction: Reconstruction = field(default_factory=lambda: Reconstruction({}, Table(0.0)))
    probabilities: Table | None = None
    changes: dict[Edge, Changes] = field(default_factory=dict)
    donors: list[Donor] = field(default_factory=list)
    shots: list[Edge] = field(default_factory=list)
    dates: dict[int, list[datetime]] = field(default_factory=dict)
    finished: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def costs(self) -> Table:
        """`costs[parent, child]`, lower being likelier, and infinite where ruled out."""
        return self.comparison.costs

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
        others = [file for file in self.skipped if file.path.suffix not in EXPORTED]
        return [file.path for file in (*self.files, *others)]

    @cached_property
    def disputes(self) -> list[Dispute]:
        return find_disputes(self.reconstruction)

    def confidence(self, node: int, algorithm: str = "fusion") -> float | None:
        """The probability that the parent given to a node, or its being a root, is right.

        A plain node was never compared, and so has none.
        """
        if self.probabilities is None or node in self._plain:
            return None
        return self.probabilities[int(self.forests[algorithm][node]), node]

    @cached_property
    def _plain(self) -> set[int]:
        return set(self.plain)

    @cached_property
    def families(self) -> list[list[int]]:
        """The copies of each photograph, largest family first. Every node is in one.

        A family with several roots lacks their common ancestor, unless a setting cut it.
        """
        edges = ((p, c) for c, p in enumerate(self.forests["fusion"].tolist()) if p != ROOT)
        kin = chain.from_iterable(map(pairwise, self.comparison.kin))
        return sorted(connected(len(self.images), chain(edges, kin)), key=len, reverse=True)

    def undirected(self, parent: int, child: int) -> bool:
        """Whether the pixels leave it open which of two linked pictures came first."""
        odds = self.probabilities
        return odds is not None and min(odds[child, parent], odds[parent, child]) >= EITHER_WAY

    @cached_property
    def look_alikes(self) -> list[list[int]]:
        """Sets of families, as indices into `families`, that are different shots of one scene."""
        return find_look_alikes(self.families, self.shots)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        fused = self.forests["fusion"]
        return list(find_overlaps(self.families, fused, self.images, self.comparison))

    @cached_property
    def anachronisms(self) -> list[Anachronism]:
        return list(find_anachronisms(self.forests["fusion"], self.dates))
