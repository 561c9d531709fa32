"""A long report, set a part at a time and then bound. Typst needs nearly 1 MB for each image."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from phylo_core.report.typesetting import Facts, typeset
from phylo_core.work import Stage, Work

# The chapters of report.typ that follow the front, and whether each has an entry for every image.
CHAPTERS = {
    "forest": True,
    "relations": False,
    "answers": True,
    "disputes": False,
    "links": True,
    "files": True,
    "back": False,
}


class Heading(NamedTuple):
    title: str
    page: int
    top: float
    main: bool


class Part(NamedTuple):
    """Some pages without footers. A `sequel` goes on under the last part's main heading."""

    pdf: bytes
    sequel: bool = False


def typeset_in_parts(
    facts: Facts, pictures: Mapping[str, str], size: int, stage: Stage, work: Work
) -> bytes:
    """Each part holds what one chapter says about `size` images."""

    def part(chapter: str, start: int = 0, **more: object) -> Part:
        about = {"chapter": chapter, "start": start, "end": start + size, **more}
        return Part(typeset("report", facts | {"part": about}, pictures, tags=False), start > 0)

    starts = range(0, len(facts["images"]), size)
    wanted = [(name, at) for name, long in CHAPTERS.items() for at in (starts if long else [0])]
    one_by_one = replace(work, executor=None)
    parts = one_by_one.map(stage.part(1, 2), lambda which: part(*which), wanted)
    parts = [it for it in parts if not _blank(it)]
    contents = [(it.title, it.page + 1) for it in _headings(parts) if it.main]
    parts.insert(0, part("front", contents=contents))
    footers = part("footers", pages=sum(len(_read(it).pages) for it in parts))
    return _bound(parts, _read(footers), stage.part(2, 2), one_by_one)


def _bound(parts: list[Part], footers: PdfReader, stage: Stage, work: Work) -> bytes:
    book, stored = PdfWriter(), dict[bytes, Any]()

    def add(part: Part) -> None:
        pages: Any = (reader := _read(part)).pages
        for page in pages:
            # A picture appears in several parts, but is stored once.
            for name, link in (pictures := page["/Resources"].get("/XObject", {})).items():
                if (picture := link.get_object()).get("/Filter") == "/DCTDecode":
                    key = hashlib.sha256(picture.get_data()).digest()
                    pictures[name] = stored[key] = stored.get(key) or link.clone(book)
            added = book.add_page(page)
            added.merge_page(footers.pages[len(book.pages) - 1])
            added.compress_content_streams()
        book.reset_translation(reader)
        reader.close()

    work.map(stage, add, parts)
    chapter = None
    for title, page, top, main in _headings(parts):
        above, spot = None if main else chapter, Fit.xyz(0, top)
        mark = book.add_outline_item(
            title=title, page_number=page, parent=above, fit=spot, is_open=False
        )
        chapter = mark if main else chapter
    book.pdf_header, book.metadata = footers.pdf_header, footers.metadata
    book.write(saved := io.BytesIO())
    return saved.getvalue()


def _headings(parts: list[Part]) -> Iterator[Heading]:
    """The bookmarks of some parts, with the pages counted on from 0."""
    before = 0
    for part in parts:
        reader: Any = _read(part)
        for item in reader.outline:
            nested = isinstance(item, list)
            for mark in item if nested else [item]:
                page = before + reader.get_destination_page_number(mark)
                yield Heading(mark.title, page, mark.top, not (nested or part.sequel))
        before += len(reader.pages)


def _blank(part: Part) -> bool:
    first: Any = _read(part).pages[0]
    return "/Font" not in first["/Resources"]


def _read(part: Part) -> PdfReader:
    return PdfReader(io.BytesIO(part.pdf))
