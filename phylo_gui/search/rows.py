"""What the search panel's lists and pages say."""

from collections.abc import Iterator

from phylo_core.images.files import printable
from phylo_core.report.phrases import counted
from phylo_core.report.search import ON_THUMBNAILS
from phylo_gui.search.jobs import Asked, Found
from phylo_gui.search.state import ORDERS, Inquiry, Search
from phylo_gui.widgets.listing import Entry, Row
from phylo_gui.widgets.outlines import Mark, Outline
from phylo_gui.widgets.page import Section, Text, fact

UNVERIFIED = "Only the hashes were compared"
LOOK_ALIKE = "Looks alike, but is not a copy"


def query_rows(search: Search) -> Iterator[Row]:
    for key, inquiry in enumerate(search.inquiries):
        colour = "accent" if inquiry.answer and inquiry.answer.hits else "muted"
        yield Entry(inquiry.asked.picture, (inquiry.verdict,), key, colour)
    if search.skipped:
        yield f"Skipped · {counted(len(search.skipped), 'file')}"
        yield from (Entry(file, (printable(file.reason),)) for file in search.skipped)


def hit_rows(inquiry: Inquiry, order: str) -> Iterator[Row]:
    ranked = sorted(enumerate(inquiry.found), key=lambda item: ORDERS[order](item[1].hit))
    copies = [_entry(key, found) for key, found in ranked if found.is_copy]
    others = [_entry(key, found) for key, found in ranked if not found.is_copy]
    if copies:
        yield f"Copies · {len(copies):,}"
        yield from copies
    if others:
        yield f"Look-alikes, not copies · {len(others):,}"
        yield from others


def query_outlines(asked: Asked, found: Found | None) -> list[Outline]:
    match = found.hit.match if found else None
    outlines = [Outline.of_points(match.query_region, Mark.SHARED)] if match else []
    return outlines + ([Outline.of_box(asked.box, Mark.KEPT)] if asked.box else [])


def hit_outlines(found: Found) -> list[Outline]:
    if not (match := found.hit.match):
        return []
    added = (Outline.of_box(box, Mark.ADDED) for box in match.changes.regions if match.copy)
    return [Outline.of_points(match.region, Mark.SHARED), *added]


def about(found: Found) -> Iterator[Section]:
    match, picture = found.hit.match, found.picture
    if found.warning:
        yield Section(
            "Warning", [Text(f"{found.warning}. It is shown as it was indexed.", "alarm")]
        )
    if match and match.copy:
        changes = [fact(change.kind, change.sentence) for change in match.changes.items]
        note = "Blue outlines the part that they share. Only the forest says which came first."
        yield Section(
            "From the query to this copy", [*changes, Text(f"{ON_THUMBNAILS} {note}", "muted")]
        )
    else:
        yield Section("Not verified as a copy", [Text(LOOK_ALIKE if match else UNVERIFIED)])
    yield Section(
        "File",
        [
            fact("Match", f"{found.hit.score:.2f} (1 is the closest)"),
            fact("Path", printable(str(found.hit.path))),
            fact("Size", "{} × {} px, ".format(*picture.size) + picture.encoding),
            (Text("SHA-256", "muted"), Text(picture.sha256, monospace=True)),
        ],
    )


def _entry(key: int, found: Found) -> Entry:
    hit, picture = found.hit, found.picture
    summary = UNVERIFIED if not hit.match else hit.match.changes.summary
    lines = (
        printable(str(hit.path.parent)),
        "Match {:.2f} · {} × {} · {}".format(hit.score, *hit.size, picture.encoding),
        found.warning or (summary if found.is_copy else LOOK_ALIKE),
    )
    return Entry(picture, lines, key, "alarm" if found.warning else "ink", hit_outlines(found))
