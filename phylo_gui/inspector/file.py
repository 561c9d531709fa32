"""A file's hash, metadata and JPEG tables."""

from PySide6.QtGui import QShowEvent

from phylo_core.images.files import printable
from phylo_core.images.metadata import jpeg_rows, metadata_rows
from phylo_core.images.reader import Picture
from phylo_core.report.phrases import counted
from phylo_gui.widgets.page import Line, Page, Section, Text, fact
from phylo_gui.workers import Runner

CAUTION = "Anyone can edit metadata. It plays no part in the forest."


class FilePage(Page):
    """The metadata is read from the file, and only while it can be seen."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._files = runner, list[Picture]()
        runner.finished.connect(self._show_metadata)
        runner.failed.connect(lambda problem: self._show([Text(problem, "alarm")]))

    def present(self, files: list[Picture]) -> None:
        """An image's file, and any others that have its very pixels."""
        self._files = files
        self._runner.cancel()
        if self.isVisible():
            self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        if files := self._files:
            self._show([Text("Reading…", "muted")])
            self._runner.start(lambda _: metadata_rows(files[0]))

    def _show_metadata(self, rows: list[tuple[str, str]]) -> None:
        note = CAUTION if rows else "The file has no metadata."
        self._show([*(fact(*each) for each in rows), Text(note, "muted")])

    def _show(self, metadata: list[Line]) -> None:
        picture, *copies = self._files
        coding: list[Line] = []
        for name, value in jpeg_rows(picture):
            table = [Text(name, "muted"), Text(value, monospace=True)]
            coding += table if "\n" in value else [fact(name, value)]
        self.write(
            [
                Section("File", _facts(picture)),
                Section("What the metadata claims", metadata),
                Section("JPEG encoding", coding),
                *(Section("Identical copy", _facts(copy)) for copy in copies),
            ]
        )


def _facts(picture: Picture) -> list[Line]:
    return [
        fact("Path", printable(str(picture.path))),
        fact("Size", "{} × {} px, ".format(*picture.size) + counted(picture.file_size, "byte")),
        fact("Encoding", picture.encoding),
        *(fact("Note", note) for note in picture.notes),
        (Text("SHA-256", "muted"), Text(picture.sha256, monospace=True)),
    ]
