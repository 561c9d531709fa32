"""What a search returns."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.compare.changes import Changes
from phylo_core.images.files import Skipped
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import carry, corners
from phylo_core.search.library import Entry
from phylo_core.search.query import Query


@dataclass(frozen=True, eq=False)
class Match:
    """What verification found.

    Attributes:
        picture: The hit as it was indexed. Its preview comes from the library, not from the file.
        copy: False for a look-alike, such as another shot of the same scene.
        changes: From the query to the hit, which says nothing of which came first.
            They are those that a thumbnail shows, and a look-alike has only the map.
        query_region: The outline of what the two share, as rows of (x, y) in the query's pixels.
        region: The same outline in the hit's pixels.
    """

    picture: Picture
    copy: bool
    changes: Changes
    query_region: Array
    region: Array


@dataclass(frozen=True, eq=False)
class Hit:
    """A file of the library, by its `number` there. `match` is None if only hashes were compared.

    `score` is at most 1: the share of equal bits, or how well detail agrees once aligned.
    """

    query: Query
    number: int
    entry: Entry
    score: float
    match: Match | None = None

    @property
    def path(self) -> Path:
        return self.entry.path

    @property
    def size(self) -> tuple[int, int]:
        return self.entry.size

    @property
    def change(self) -> float:
        """For sorting by most changed: the number of changes, with ties broken by the score."""
        items = self.match.changes.items if self.match else ()
        return sum(bool(change.tag) for change in items) + (1 - self.score) / 2


@dataclass(frozen=True, eq=False)
class Answer:
    """One query's copies and look-alikes, best first. A `plain` query is not searched for."""

    query: Query
    hits: tuple[Hit, ...] = ()
    related: tuple[Hit, ...] = ()
    plain: bool = False


@dataclass(frozen=True, eq=False)
class Results:
    """The answers to some queries, the files that could not be queries, and what was searched."""

    answers: tuple[Answer, ...]
    skipped: tuple[Skipped, ...]
    method: str
    radius: int | None
    library: Path
    pictures: int
    model_sha256: str

    @property
    def evidence(self) -> list[Path]:
        """The files that no export may replace."""
        queries = [answer.query.picture for answer in self.answers]
        return [self.library, *(file.path for file in (*queries, *self.skipped))]


def shared_outline(query: Query, size: tuple[int, int], affine: Affine) -> Array:
    """The part of the query, or of its box, that a map takes into a frame of the given size."""
    own = carry(query.enlarge, corners(query.preview.shape[1::-1]))
    other = carry(np.linalg.inv(affine), corners(size))
    outline = cv2.intersectConvexConvex(own.astype(np.float32), other.astype(np.float32))[1]
    return own if outline is None else outline.reshape(-1, 2).astype(float)
