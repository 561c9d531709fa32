"""Whether the evidence is still what was analysed, and whether it gives the same forests."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT
from phylo_core.images.reader import Picture
from phylo_core.pipeline import analyze
from phylo_core.stages.reading import sha256_of
from phylo_core.work import Memo, Stage, Work

HASHING = Stage("Checking each file's SHA-256")


@dataclass(frozen=True)
class Verification:
    """What `verify` found.

    Attributes:
        checked: The number of files.
        missing: Those that are gone or cannot be read.
        differing: The images to which any algorithm now gives another parent. It is None unless
            the forests were recomputed, which takes intact evidence.
    """

    checked: int
    changed: list[Picture]
    missing: list[Picture]
    differing: list[Picture] | None = None

    @property
    def ok(self) -> bool:
        return not (self.changed or self.missing or self.differing)


def rehash(files: Sequence[Picture], work: Work, stage: Stage = HASHING) -> Verification:
    found = list(zip(files, work.map(stage, lambda f: sha256_of(f.path), files), strict=True))
    return Verification(
        len(files),
        changed=[file for file, sha256 in found if sha256 not in (None, file.sha256)],
        missing=[file for file, sha256 in found if sha256 is None],
    )


def verify(analysis: Analysis, work: Work, *, recompute: bool) -> Verification:
    """Recomputing uses no saved measurement."""
    found = rehash(analysis.files, work, replace(HASHING, end=0.0) if recompute else HASHING)
    if not (recompute and found.ok):
        return found
    paths = [os.fspath(file.path) for file in analysis.files]
    saved = _answers(analysis)
    again = _answers(analyze(paths, analysis.settings, replace(work, memo=Memo())))
    differing = [file for file in analysis.images if saved[file.sha256] != again.get(file.sha256)]
    return replace(found, differing=differing)


def _answers(analysis: Analysis) -> dict[str, dict[str, str | None]]:
    hashes = [image.sha256 for image in analysis.images]
    return {
        sha256: {
            name: None if forest[node] == ROOT else hashes[forest[node]]
            for name, forest in analysis.forests.items()
        }
        for node, sha256 in enumerate(hashes)
    }
