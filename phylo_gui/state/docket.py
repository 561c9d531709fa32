"""A session's case, and the jobs on it. All of this runs on workers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock

from phylo_core import (
    CancelledError,
    Case,
    Details,
    Note,
    PhyloError,
    Settings,
    Verification,
    Work,
)
from phylo_core.report import sentences
from phylo_gui.state.gathering import Gatherer
from phylo_gui.state.outlook import Outlook
from phylo_gui.workers import explain


@dataclass(frozen=True)
class Snapshot:
    """A case as a job left it, so that the window never has to ask the disk.

    Attributes:
        path: None while the work is unsaved.
        outlook: That of the last finished run.
        missing: How many of that run's files are not where they were.
        problem: Why the run that was asked for failed.
    """

    path: Path | None = None
    sources: list[Path] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    unfinished: bool = False
    details: Details = field(default_factory=Details)
    notes: dict[str, Note] = field(default_factory=dict)
    outlook: Outlook | None = None
    missing: int = 0
    problem: str = ""


class Docket:
    """Without a `path`, a scratch case is made in the folder `unsaved` when one is first needed."""

    def __init__(self, unsaved: Path, path: Path | None = None) -> None:
        self._unsaved, self._path, self._lock = unsaved, path, Lock()
        self._case: Case | None = None
        self._outlook: Outlook | None = None

    @property
    def case(self) -> Case:
        with self._lock:
            if not self._case:
                self._case = (
                    Case(self._path, scratch=self._path.parent == self._unsaved)
                    if self._path
                    else Case.new_scratch(self._unsaved)
                )
            return self._case

    def snapshot(self, _work: Work | None = None) -> Snapshot:
        case = self.case
        if (result := case.result) and not (self._outlook and self._outlook.analysis is result):
            self._outlook = Outlook(result, self._outlook)
        return Snapshot(
            None if case.scratch else case.path,
            case.sources,
            case.settings,
            case.unfinished,
            case.details,
            case.notes,
            self._outlook,
            sum(not file.path.exists() for file in result.files) if result else 0,
        )

    def run(self, paths: Sequence[Path], settings: Settings, work: Work) -> Snapshot:
        case = self.case
        known, work = set(case.sources), replace(work, progress=Gatherer(work.progress))
        try:
            case.run([path for path in paths if path not in known], settings, work)
        except CancelledError:
            raise
        except PhyloError as error:
            return replace(self.snapshot(), problem=explain(error))
        return self.snapshot()

    def override(self, kind: str, hashes: Sequence[str], reason: str, work: Work) -> Snapshot:
        """`hashes` name the image and any parent, in case the window's nodes are out of date."""
        nodes = {image.sha256: node for node, image in enumerate(self.case.finished().images)}
        if not set(hashes) <= set(nodes):
            raise PhyloError("That image is no longer in the case")
        self.case.override(kind, *(nodes[each] for each in hashes), reason=reason, work=work)
        return self.snapshot()

    def undo(self, number: int | None, work: Work) -> Snapshot:
        self.case.undo(number, work)
        return self.snapshot()

    def relocate(self, folders: Sequence[Path], work: Work) -> Snapshot:
        if not self.case.relocate(folders, work):
            raise PhyloError("No file there has the SHA-256 of one that is missing")
        return self.snapshot()

    def verify(self, work: Work, *, recompute: bool) -> Verification:
        found = self.case.verify(work, recompute=recompute)
        with suppress(PhyloError):  # a read-only case can be verified too
            self.case.record("Verified", " ".join(sentences.verification(found)))
        return found

    def save_as(self, path: Path, _work: Work) -> Path:
        self.case.save_as(path)
        return path

    def close(self, *, keep: bool) -> None:
        """Unsaved work that is kept is offered back the next time."""
        if self._case:
            if keep:
                self._case.close()
            else:
                self._case.discard()
