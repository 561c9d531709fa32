"""Checking one candidate against the query, on its keypoints and thumbnail from the library."""

from pathlib import Path

import numpy as np

from phylo_core.arrays import Affine
from phylo_core.compare.changes import Change, Changes
from phylo_core.images.reader import Picture
from phylo_core.images.resize import rescaling, size_of
from phylo_core.matching.keypoints import carry
from phylo_core.search.differences import differences, look_alike
from phylo_core.search.evidence import Evidence
from phylo_core.search.model import Model
from phylo_core.search.query import Query
from phylo_core.search.records import Record
from phylo_core.search.results import Match, shared_outline
from phylo_core.search.warping import guesses, warp

SETTLED = 0.9
SAME_FILE = Changes(np.eye(3), (Change("Identity", "the same file", "same file"),))


def verify(
    query: Query, record: Record, path: Path, model: Model, *, mirrored: bool
) -> tuple[float, Match] | None:
    """The score and the match, or None if the two pictures are unrelated. `mirrored` is a hint."""
    picture = record.picture(path)
    if picture.sha256 == query.picture.sha256:
        return 1.0, _match(query, picture, SAME_FILE, copy=True)
    source, target = query.preview, picture.preview
    found: list[tuple[Evidence, Affine]] = []
    points = record.keypoints(model, size_of(target))
    for guess in guesses(query.gist, picture, query.ways[::-1] if mirrored else query.ways, points):
        warped = warp(source, target, guess)
        if warped and (evidence := Evidence.of(source, target, warped)) and evidence.related:
            found.append((evidence, warped.affine))
            if evidence.agreement > SETTLED:
                break
    if not found:
        return None
    evidence, affine = max(found, key=lambda pair: (pair[0].copy, pair[0].agreement))
    affine = rescaling(size_of(target), picture.size) @ affine @ np.linalg.inv(query.enlarge)
    changes = differences(query.picture, picture, affine) if evidence.copy else look_alike(affine)
    return evidence.agreement, _match(query, picture, changes, copy=evidence.copy)


def _match(query: Query, picture: Picture, changes: Changes, *, copy: bool) -> Match:
    outline = shared_outline(query, picture.size, changes.matrix)
    return Match(picture, copy, changes, outline, carry(changes.matrix, outline))
