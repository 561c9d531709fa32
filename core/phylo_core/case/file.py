"""A case's file and the records in it that take no computing: details, notes and the log."""

import os
from dataclasses import asdict, astuple
from datetime import datetime
from pathlib import Path
from typing import Self
from uuid import uuid4

from phylo_core.case import database, store
from phylo_core.case.header import SUFFIX
from phylo_core.case.records import RUN_ENDS, RUN_STARTED, Details, Entry, Note, Override
from phylo_core.case.results import unpack_settings
from phylo_core.settings import Settings
from phylo_core.storage.files import Closing
from phylo_core.version import VERSION


class CaseFile(Closing):
    """Each change is on disk when its method returns. Any thread may call any method."""

    def __init__(
        self, path: str | os.PathLike[str], *, create: bool = False, scratch: bool = False
    ) -> None:
        """Open a case, or with `create` make it if it is absent. A scratch case is unsaved work."""
        path = Path(path).absolute()
        if new := create and not os.path.lexists(path):
            database.create(path)
        self._database, self.scratch = database.Database(path, exclusive=scratch), scratch
        if new:
            self.record("Case created", f"Phylo {VERSION}")

    @classmethod
    def new_scratch(cls, folder: Path) -> Self:
        with database.CASE.explained(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(folder / f"{uuid4().hex}{SUFFIX}", create=True, scratch=True)

    @staticmethod
    def abandoned(folder: Path) -> list[Path]:
        """The scratch cases in a folder that hold work and are not open, newest first."""
        idle = filter(database.holds_idle_work, folder.glob(f"*{SUFFIX}"))
        return sorted(idle, key=os.path.getmtime, reverse=True)

    def close(self) -> None:
        self._database.close()

    def discard(self) -> None:
        """Close the case, and delete it if it is a scratch case."""
        self.close()
        if self.scratch:
            self.path.unlink(missing_ok=True)

    def save_as(self, path: str | os.PathLike[str]) -> None:
        """Carry on in a copy at `path`. A scratch case is deleted once the copy is whole."""
        before, target = self.path, Path(path).absolute()
        if os.path.realpath(target) != os.path.realpath(before):
            self._database.move_to(target)
            if self.scratch:
                before.unlink(missing_ok=True)
        self.scratch = False

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def sources(self) -> list[Path]:
        """The folders and files that were added."""
        rows = self._database.rows("SELECT path FROM sources ORDER BY rowid")
        return [Path(os.fsdecode(path)) for (path,) in rows]

    @property
    def settings(self) -> Settings:
        """Those of the last run that was started."""
        saved = store.about(self._database, "settings")
        return unpack_settings(saved) if saved else Settings()

    @property
    def unfinished(self) -> bool:
        """Whether the result lags behind the sources and settings, as after a cancel or a crash."""
        return bool(store.about(self._database, "unfinished"))

    @property
    def provenance(self) -> dict[str, str]:
        """The versions and hashes of what computed the saved result."""
        return store.about(self._database, "provenance") or {}

    @property
    def details(self) -> Details:
        return Details(**store.about(self._database, "details") or {})

    def set_details(self, details: Details) -> None:
        with self._database.transaction() as connection:
            texts = {key: store.storable(text) for key, text in asdict(details).items()}
            store.set_about(connection, "details", texts)

    @property
    def notes(self) -> dict[str, Note]:
        """By SHA-256. A note outlives its file's leaving the case."""
        rows = self._database.rows("SELECT sha256, text, url, account, seen FROM notes")
        return {key: Note(text=t, url=u, account=a, seen=s) for key, t, u, a, s in rows}

    def set_note(self, sha256: str, note: Note) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM notes WHERE sha256 = ?", (sha256,))
            if note != Note():
                row = sha256, *map(store.storable, astuple(note))
                connection.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", row)

    @property
    def overrides(self) -> list[Override]:
        """Those that have not been undone, oldest first."""
        return store.overrides(self._database)

    @property
    def log(self) -> list[Entry]:
        """Oldest first. A killed run cannot write its end, so its start is marked on reading."""
        entries, ended = [], False
        query = "SELECT time, action, detail FROM log ORDER BY id DESC"
        for time, action, detail in self._database.rows(query):
            shown = f"{action}, not finished" if action == RUN_STARTED and not ended else action
            ended = action in RUN_ENDS or (ended and action != RUN_STARTED)
            entries.append(Entry(datetime.fromisoformat(time), shown, detail))
        return entries[::-1]

    def record(self, action: str, detail: str = "") -> None:
        """Add a line to the log."""
        with self._database.transaction() as connection:
            store.log(connection, action, detail)

    def compact(self) -> None:
        """Drop the measurements. The result stays, and a run with new images measures all again."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM measurements")
