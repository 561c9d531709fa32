"""A case at work: running, overriding, verifying and finding moved evidence."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from phylo_core.analysis import Analysis
from phylo_core.case import moving, store
from phylo_core.case.constraints import Constraints
from phylo_core.case.file import CaseFile
from phylo_core.case.memo import CaseMemo, provenance
from phylo_core.case.records import KINDS, ON_EDGES, RUN_STARTED, Override
from phylo_core.case.results import pack_settings
from phylo_core.case.review import Reviewed, review
from phylo_core.case.verification import Verification, rehash, verify
from phylo_core.errors import CancelledError, PhyloError
from phylo_core.images.files import Paths, Skipped, absolute, find_files
from phylo_core.images.reader import read
from phylo_core.pipeline import analyze, conclude
from phylo_core.settings import Settings
from phylo_core.work import Stage, Work

RETRYING = Stage("Trying skipped files again", 1.0, 1.0)


class Case(CaseFile):
    """Of the methods that take a `Work`, call one at a time."""

    @cached_property
    def result(self) -> Reviewed | None:
        """That of the last finished run, under the overrides. It is read from the case alone."""
        return store.load(self._database)

    def finished(self) -> Reviewed:
        """`result`, or a `PhyloError` if there is none."""
        self._catch_up()
        if self.result is None:
            raise PhyloError(f"The case {self.path} has no finished run")
        return self.result

    @property
    def outdated(self) -> list[str]:
        """The keys of `provenance` that are not what this installation has."""
        return [key for key, value in self.provenance.items() if provenance().get(key) != value]

    def run(
        self, paths: Paths = (), settings: Settings | None = None, work: Work | None = None
    ) -> Reviewed:
        """Add `paths` to the sources and analyse them all, measuring only what is new."""
        settings, sources = settings or self.settings, self._with(paths)
        with self._database.transaction() as connection:
            store.set_sources(connection, sources)
            store.set_about(connection, "settings", pack_settings(settings))
            store.set_about(connection, "unfinished", True)
            store.log(connection, RUN_STARTED, _request(sources, settings))
        try:
            return self._run(sources, settings, work or Work())
        except (Exception, KeyboardInterrupt) as error:
            cancelled = isinstance(error, CancelledError | KeyboardInterrupt)
            with suppress(PhyloError):  # a full disk may have no room for the line either
                cause = str(error) or type(error).__name__
                self.record(*("Run cancelled", "") if cancelled else ("Run failed", cause))
            raise

    def remove(self, paths: Paths) -> None:
        """Take some of `sources` out, from the next run on."""
        gone = absolute(paths)
        if unknown := set(gone) - set(self.sources):
            raise PhyloError(f"{min(unknown)} is not one of the case's sources")
        with self._database.transaction() as connection:
            store.set_sources(connection, [path for path in self.sources if path not in gone])
            store.set_about(connection, "unfinished", True)
            store.log(connection, "Sources removed", ", ".join(map(str, gone)))

    def override(
        self,
        kind: str,
        node: int,
        parent: int | None = None,
        *,
        reason: str,
        work: Work | None = None,
    ) -> Reviewed:
        """Confirm, reject or reverse the edge from `parent` to `node`; pin or exclude `node`."""
        shown = self.finished()
        machine = shown.machine
        if kind not in KINDS:
            raise PhyloError(f"An override is one of {', '.join(KINDS)}, not {kind!r}")
        nodes = [node] if parent is None else [parent, node]
        if len(nodes) != 1 + (kind in ON_EDGES) or not set(nodes) <= {*range(len(machine.images))}:
            needed = "a parent and its child" if kind in ON_EDGES else "one image"
            raise PhyloError(f"“{kind}” takes {needed}")
        if not (reason := store.storable(reason.strip())):
            raise PhyloError("An override needs a reason")
        ((last,),) = self._database.rows("SELECT coalesce(max(number), 0) FROM overrides")
        above = None if parent is None else machine.images[parent].sha256
        new = Override(last + 1, kind, machine.images[node].sha256, above, reason, store.now())
        Constraints(machine, self.overrides).add(new)
        if kind == "reverse" and all(forest[node] != parent for forest in shown.forests.values()):
            upper, lower = (machine.images[each].name for each in nodes)
            raise PhyloError(f"{upper} is not the parent of {lower}: there is no link to reverse")
        with self._measuring(work) as own:
            result = review(machine, [*self.overrides, new], own)
        names = " → ".join(machine.images[each].name for each in nodes)
        with self._database.transaction() as connection:
            store.add_override(connection, new)
            store.save_review(connection, result)
            store.log(connection, f"Override {new.number}: {kind}", f"{names}. Reason: {reason}")
        self.result = result
        return result

    def undo(self, number: int | None = None, work: Work | None = None) -> Reviewed:
        """Withdraw the override of that number, or else the latest."""
        standing = {override.number: override for override in self.overrides}
        if (chosen := max(standing, default=0) if number is None else number) not in standing:
            raise PhyloError(f"There is no override{f' {number}' if number else ''} to undo")
        del standing[chosen]
        with self._measuring(work) as own:
            result = review(self.finished().machine, list(standing.values()), own)
        with self._database.transaction() as connection:
            row = store.now().isoformat(), chosen
            connection.execute("UPDATE overrides SET undone = ? WHERE number = ?", row)
            store.save_review(connection, result)
            store.log(connection, f"Override {chosen} undone")
        self.result = result
        return result

    def verify(self, work: Work | None = None, *, recompute: bool = False) -> Verification:
        """Hash every image again, and on request analyse afresh. The case is not written to."""
        return verify(self.finished().machine, work or Work(), recompute=recompute)

    def relocate(self, folder: Paths, work: Work | None = None) -> int:
        """Look under `folder` for the files that are missing, and return how many were found."""
        result = self.finished()
        if moves := moving.find_moved(result.files, folder, work or Work()):
            others = {
                file.path: new / file.path.relative_to(old)
                for old, new in moving.moved_folders(self.sources, moves).items()
                for file in result.skipped
                if file.path.is_relative_to(old)
            }
            with self._database.transaction() as connection:
                store.set_sources(connection, moving.moved_sources(self.sources, moves))
                store.move_files(connection, moves | others)
                where = ", ".join(map(str, absolute(folder)))
                store.log(connection, "Evidence found again", f"{len(moves):,} in {where}")
            self.result = store.load(self._database)
        return len(moves)

    def _run(self, sources: list[Path], settings: Settings, work: Work) -> Reviewed:
        self._catch_up()
        before = self.result
        alike = before and before.settings.method == settings.method
        kept = before if before and alike and self._still_holds(before, sources, work) else None
        if kept and kept.settings == settings:
            with self._database.transaction() as connection:
                store.set_about(connection, "unfinished", False)
                store.log(connection, "Run finished", "Nothing had changed")
            return kept
        if kept:
            settings.admit(len(kept.files))
        with self._measuring(work, memo := CaseMemo(self._database)) as own:
            machine = (
                conclude(replace(kept.machine, settings=settings), own)
                if kept
                else analyze(sources, settings, own)
            )
            _require_online(sources)
            skipped = [file for file in machine.skipped if not self._is_own(file.path)]
            result = review(replace(machine, skipped=skipped), self.overrides, own)
        with self._database.transaction() as connection:
            store.save_machine(connection, result.machine)
            store.save_review(connection, result)
            store.set_about(connection, "provenance", provenance())
            store.set_about(connection, "unfinished", False)
            connection.execute("DELETE FROM measurements WHERE tag != ?", (memo.tag,))
            store.log(connection, "Run finished", _outcome(result, before, memo.reused))
        self.result = result
        return result

    def _catch_up(self) -> None:
        """Another program may have saved a result, whose nodes are not those of the one loaded."""
        if self._database.changed_elsewhere():
            self.result = store.load(self._database)

    def _still_holds(self, result: Analysis, sources: list[Path], work: Work) -> bool:
        found = {
            file.path for file in find_files(sources, work.check) if not self._is_own(file.path)
        }
        return (
            not self.outdated
            and found == {file.path for file in (*result.files, *result.skipped)}
            and rehash(result.files, work).ok
            and all(work.map(RETRYING, lambda f: isinstance(read(f), Skipped), result.skipped))
        )

    def _with(self, paths: Paths) -> list[Path]:
        sources, added = self.sources, absolute(paths)
        if missing := [path for path in added if not os.path.lexists(path)]:
            raise PhyloError(f"No such file or folder: {', '.join(map(str, missing))}")
        _require_online(sources)
        if not sources + added:
            raise PhyloError("The case has no images yet")
        return list(dict.fromkeys(sources + added))

    def _is_own(self, path: Path) -> bool:
        return os.path.realpath(path).removesuffix("-journal") == os.path.realpath(self.path)

    @contextmanager
    def _measuring(self, work: Work | None, memo: CaseMemo | None = None) -> Iterator[Work]:
        memo = memo or CaseMemo(self._database)
        try:
            yield replace(work or Work(), memo=memo)
        finally:
            memo.save()


def _require_online(sources: Sequence[Path]) -> None:
    """A run without a source would replace the result with one that lacks its images."""
    if offline := [path for path in sources if not os.path.lexists(path)]:
        raise PhyloError(
            f"{offline[0]} is part of the case but is not there. "
            "Connect its drive, say where it has moved to, or remove it from the case"
        )


def _request(sources: Sequence[Path], settings: Settings) -> str:
    chosen = (f"{k} {v}" for k, v in pack_settings(settings).items() if v is not None)
    more = f" and {len(sources) - 3:,} more" if len(sources) > 3 else ""
    return f"{', '.join(map(str, sources[:3]))}{more}; {', '.join(chosen)}"


def _outcome(result: Analysis, before: Analysis | None, reused: int) -> str:
    hashes = {file.sha256 for file in result.files}
    lost = (
        [f"{f.name} ({f.sha256})" for f in before.files if f.sha256 not in hashes] if before else []
    )
    counts = f"{len(result.files):,} read, {len(result.skipped):,} skipped"
    counts += f". Earlier measurements reused: {reused:,}" if reused else ""
    return counts + (f". Changed or gone since the last run: {', '.join(lost)}" if lost else "")
