"""The browser's rows: files by name while they are read, and then grouped by family."""

import math
from collections.abc import Callable, Iterable, Iterator

from phylo_core.images.files import File, Skipped, printable
from phylo_core.images.reader import Picture
from phylo_core.report.links import Link
from phylo_core.report.phrases import counted
from phylo_gui.state.outlook import Outlook
from phylo_gui.widgets.listing import Entry, Row

ORDERS: dict[str, Callable[[Picture, Link], str | float]] = {
    "Descent": lambda _picture, _link: 0,
    "Name": lambda picture, _: picture.name.casefold(),
    "Largest first": lambda picture, _: -math.prod(picture.size),
    "Least certain first": lambda _, link: link.confidence or link.agreement,
}


def file_entry(file: File) -> Entry:
    match file:
        case Skipped():
            return Entry(file, ("Skipped",))
        case Picture():
            # Not the encoding, since a JPEG's quality is too slow to work out on this thread.
            return Entry(file, ("{} × {}, {}".format(*file.size, file.format),))
    return Entry(file, ("Not read yet",))


def skipped_entry(file: Skipped) -> Entry:
    return Entry(file, (printable(file.reason),))


def matches(entry: Entry, words: str) -> bool:
    text = " ".join([entry.file.name, *entry.lines]).casefold()
    return all(word in text for word in words.casefold().split())


def waiting(outlook: Outlook | None, files: Iterable[File], words: str) -> Iterator[Row]:
    """The files that are in no finished family yet."""
    if outlook:
        placed = {file.path for file in outlook.analysis.files}
        files = [f for f in files if f.path not in placed and not isinstance(f, Skipped)]
        yield from [f"Still being analysed · {counted(len(files), 'file')}"] * bool(files)
    yield from (entry for entry in map(file_entry, files) if not words or matches(entry, words))


def grouped(outlook: Outlook, order: str, words: str) -> Iterator[Row]:
    """The families as the report numbers them, less the files that lack the `words`."""
    images, links = outlook.analysis.images, outlook.links["fusion"]
    for section, nodes in outlook.sections:
        given = nodes if section.number else sorted(nodes, key=outlook.names.__getitem__)
        ranked = sorted(given, key=lambda node: ORDERS[order](images[node], links[node]))
        entries = [entry for node in ranked for entry in _entries(outlook, links[node])]
        if entries := [entry for entry in entries if not words or matches(entry, words)]:
            title = section.title + (", look-alike" if section.number and section.remark else "")
            yield f"{title} · {counted(len(nodes), 'image')}"
            yield from entries


def _entries(outlook: Outlook, link: Link) -> Iterator[Entry]:
    node, picture = link.node, outlook.analysis.images[link.node]
    if node in outlook.misdated:
        yield Entry(picture, ("Date conflict",), node, "alarm")
    else:
        yield Entry(picture, (outlook.shapes[node],), node)
    for copy in outlook.analysis.copies[node]:
        yield Entry(copy, (f"Identical copy, {copy.encoding}",), node)
