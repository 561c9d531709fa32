"""Search results as a PDF."""

import json
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from phylo_core.arrays import Array
from phylo_core.errors import PhyloError
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.report import output
from phylo_core.report.search import STATES, verdict
from phylo_core.report.typesetting import as_svg, typeset
from phylo_core.search.results import Answer, Hit, Results
from phylo_core.search.searcher import Searcher
from phylo_core.version import VERSION
from phylo_core.work import Stage, Work

CHECKING = Stage("Checking each file's SHA-256", 0.0, 0.4)
TYPESETTING = Stage("Setting the pages", 0.4, 1.0)
THUMBNAIL_SIDE = 240


def export_search_pdf(
    results: Results, searcher: Searcher, path: str | os.PathLike[str], work: Work | None = None
) -> None:
    """Each hit's file is read again, and marked if it is offline or no longer what was indexed."""
    work, target = work or Work(), Path(path)
    output.check_target(target, results.evidence)

    def found(hit: Hit) -> dict[str, Any]:
        work.check()
        picture, match = searcher.picture(hit), hit.match
        return _shown(picture, str(hit.path)) | {
            "score": f"{hit.score:.2f}",
            "summary": match.changes.summary if match else "",
            "warning": _warning(hit, picture),
            "region": [_shares(match.region, picture)] if match else [],
            "query_region": [_shares(match.query_region, hit.query.picture)] if match else [],
        }

    def answered(answer: Answer) -> dict[str, Any]:
        return _shown(answer.query.picture, answer.query.picture.name) | {
            "verdict": verdict(answer, results.method),
            "box": answer.query.box,
            "hits": list(map(found, answer.hits)),
            "related": list(map(found, answer.related)),
        }

    facts = {
        "version": VERSION,
        "exported": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "library": printable(str(results.library.absolute())),
        "pictures": f"{results.pictures:,}",
        "model": results.model_sha256,
        "method": results.method,
        "radius": results.radius,
        "answers": work.map(CHECKING, answered, results.answers),
        "skipped": [[printable(file.name), printable(file.reason)] for file in results.skipped],
    }
    (document,) = work.map(TYPESETTING, partial(typeset, "search"), [{"facts": json.dumps(facts)}])
    output.write(target, document, results.evidence)


def _warning(hit: Hit, picture: Picture) -> str:
    if (state := hit.entry.state) in {"offline", "missing"}:
        return f"{STATES[state]}: shown as it was indexed"
    try:
        picture.verified_bytes()
    except PhyloError:
        return STATES["changed"]
    return ""


def _shares(outline: Array, picture: Picture) -> Any:
    return ((outline + 0.5) / picture.size).tolist()


def _shown(picture: Picture, name: str) -> dict[str, Any]:
    return {
        "name": printable(name),
        "size": picture.size,
        "encoding": picture.encoding,
        "sha256": picture.sha256,
        "svg": as_svg(picture, THUMBNAIL_SIDE),
    }
