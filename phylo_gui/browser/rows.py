"""The browser's rows: files by name while they are read, and then grouped by tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from phylo_core import Analysis
from phylo_core.forests.trees import trees
from phylo_core.images.files import File, Skipped, printable
from phylo_core.images.reader import Picture
from phylo_core.report.text import counted
from phylo_gui.session import Session


@dataclass(frozen=True)
class Entry:
    file: File
    node: int | None = None
    is_copy: bool = False

    @property
    def detail(self) -> str:
        match self.file:
            case Skipped(reason=reason):
                return printable(reason)
            case Picture(size=(width, height), encoding=encoding):
                return f"{'Identical copy' if self.is_copy else f'{width} × {height}'}, {encoding}"
        return "Not read yet"


Row = Entry | str
"""A file, or a heading."""


def rows(session: Session) -> list[Row]:
    if session.analysis:
        return list(_grouped(session.analysis, session.algorithm))
    return [Entry(file) for file in session.files.values()]


def _grouped(analysis: Analysis, algorithm: str) -> Iterator[Row]:
    found = trees(analysis.forests[algorithm])
    groups = {f"Tree {number}": tree for number, tree in enumerate(found, 1) if len(tree) > 1}
    if lone := [tree[0] for tree in found if len(tree) == 1]:
        groups["Alone"] = sorted(lone, key=lambda node: analysis.images[node].name)
    for title, nodes in groups.items():
        yield f"{title} · {counted(len(nodes), 'image')}"
        for node in nodes:
            yield Entry(analysis.images[node], node)
            yield from (Entry(copy, node, is_copy=True) for copy in analysis.copies[node])
