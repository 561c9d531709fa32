"""Search results as JSON, CSV and text for a terminal."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from phylo_core.images.files import Skipped, printable
from phylo_core.report import output
from phylo_core.report.phrases import counted
from phylo_core.report.spreadsheet import as_text, to_csv
from phylo_core.search.indexing import Indexed
from phylo_core.search.results import Answer, Hit, Results

FORMAT = 1
COLUMNS = ("query", "result", "path", "score", "width", "height", "state", "sha256", "details")
ON_THUMBNAILS = "Changes are measured on thumbnails, so slight or fine ones are not listed."
STATES = {
    "present": "",
    "changed": "The file has changed since it was indexed",
    "missing": "The file is no longer there",
    "offline": "Offline",
}


def search_json(results: Results) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "method": results.method,
        "radius": results.radius,
        "library": str(results.library),
        "pictures": results.pictures,
        "model_sha256": results.model_sha256,
        "results": [
            {
                "query": answer.query.picture.name,
                "sha256": answer.query.picture.sha256,
                "box": answer.query.box and list(answer.query.box),
                "too_plain": answer.plain,
                "hits": list(map(_hit, answer.hits)),
                "related": list(map(_hit, answer.related)),
            }
            for answer in results.answers
        ],
        "skipped": [{"path": file.name, "reason": file.reason} for file in results.skipped],
    }


def export_search_csv(results: Results, path: str | os.PathLike[str]) -> None:
    """A row for each hit and look-alike, and one for each query that has no copy or was skipped."""
    rows = (map(row.get, COLUMNS) for row in _rows(results))
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    output.write(Path(path), to_csv([COLUMNS, *cells]), results.evidence)


def search_text(results: Results) -> str:
    queries, pictures = len(results.answers), counted(results.pictures, "picture")
    lines = [f"Searched {pictures} for {counted(queries, 'query', 'queries')}."]
    if results.method == "verified" and any(answer.hits for answer in results.answers):
        lines.append(ON_THUMBNAILS)
    for answer in results.answers:
        lines += ["", f"{answer.query.picture.name}: {verdict(answer, results.method)}"]
        lines += map(_line, answer.hits)
        if answer.related:
            lines += ["  Look-alikes:", *map(_line, answer.related)]
    return "\n".join(map(printable, [*lines, *_skipped(results.skipped)]))


def index_text(indexed: Indexed) -> str:
    found = indexed.read + indexed.unchanged + len(indexed.skipped)
    lines = [
        f"{counted(found, 'file')} found: {indexed.read:,} indexed, "
        f"{indexed.unchanged:,} unchanged, {len(indexed.skipped):,} skipped."
    ]
    if indexed.forgotten:
        lines.append(f"Forgot {counted(indexed.forgotten, 'deleted file')}.")
    total = sum(folder.pictures for folder in indexed.folders)
    lines.append(f"The library holds {counted(total, 'picture')}.")
    lines += [
        f"Offline, and kept: {counted(folder.pictures, 'picture')} in {folder.path}"
        for folder in indexed.folders
        if not folder.online
    ]
    return "\n".join(map(printable, [*lines, *_skipped(indexed.skipped)]))


def verdict(answer: Answer, method: str) -> str:
    """Such as "2 copies, 1 look-alike" or "no copy found"."""
    if answer.plain:
        return "too plain to compare"
    nouns = ("copy", "copies") if method == "verified" else ("unverified hit", "unverified hits")
    copies = counted(len(answer.hits), *nouns) if answer.hits else "no copy found"
    return copies + (f", {counted(len(answer.related), 'look-alike')}" if answer.related else "")


def _hit(hit: Hit) -> dict[str, Any]:
    facts = {"path": str(hit.path), "score": round(hit.score, 4), "size": list(hit.size)}
    facts["state"] = hit.entry.state
    if match := hit.match:
        facts |= {
            "sha256": match.picture.sha256,
            "summary": match.changes.summary,
            "matrix": match.changes.matrix[:2].round(6).tolist(),
            "query_region": match.query_region.round(1).tolist(),
            "region": match.region.round(1).tolist(),
        }
    return facts


def _rows(results: Results) -> Iterator[dict[str, Any]]:
    found = "copy" if results.method == "verified" else "unverified"
    for answer in results.answers:
        query = {"query": answer.query.picture.name}
        if not answer.hits:
            yield query | {"result": "too plain" if answer.plain else "no copy"}
        for result, hits in ((found, answer.hits), ("look-alike", answer.related)):
            for facts in map(_hit, hits):
                size = dict(zip(("width", "height"), facts["size"], strict=True))
                yield query | facts | size | {"result": result, "details": facts.get("summary")}
    for file in results.skipped:
        yield {"query": file.name, "result": "skipped", "details": file.reason}


def _line(hit: Hit) -> str:
    parts = [f"{hit.score:.2f}", str(hit.path), "{} × {}".format(*hit.size)]
    parts += [hit.match.changes.summary if hit.match else "", STATES[hit.entry.state]]
    return "    " + "  ".join(filter(None, parts))


def _skipped(files: tuple[Skipped, ...]) -> list[str]:
    return ["", "Skipped:", *(f"  {f.name}: {f.reason}" for f in files)] if files else []
