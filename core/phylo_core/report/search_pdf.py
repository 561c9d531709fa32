"""Search results as a PDF."""

import os
from datetime import UTC, datetime
from pathlib import Path

from phylo_core.errors import PhyloError
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.report import output
from phylo_core.report.phrases import moment
from phylo_core.report.search import ON_THUMBNAILS, STATES, verdict
from phylo_core.report.typesetting import Facts, as_svg, shares, typeset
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

    def answered(answer: Answer) -> tuple[Facts, dict[str, str]]:
        query, svgs = answer.query.picture, dict[str, str]()

        def found(hit: Hit) -> Facts:
            work.check()
            picture, match = searcher.picture(hit), hit.match
            svgs[picture.sha256] = as_svg(picture, THUMBNAIL_SIDE)
            return _file(picture, str(hit.path)) | {
                "score": f"{hit.score:.2f}",
                "summary": match.changes.summary if match else "",
                "warning": _warning(hit, picture),
                "region": [shares(match.region, picture)] if match else [],
                "query_region": [shares(match.query_region, query)] if match else [],
            }

        about = _file(query, query.name) | {
            "verdict": verdict(answer, results.method),
            "box": answer.query.box,
            "hits": list(map(found, answer.hits)),
            "related": list(map(found, answer.related)),
        }
        return about, svgs | {query.sha256: as_svg(query, THUMBNAIL_SIDE)}

    answers = work.map(CHECKING, answered, results.answers)
    pictures = {sha256: svg for _, svgs in answers for sha256, svg in svgs.items()}
    facts = {
        "version": VERSION,
        "exported": moment(datetime.now(UTC)),
        "library": printable(str(results.library.absolute())),
        "pictures": f"{results.pictures:,}",
        "model": results.model_sha256,
        "method": results.method,
        "radius": results.radius,
        "on-thumbnails": ON_THUMBNAILS,
        "answers": [about for about, _ in answers],
        "skipped": [[printable(file.name), printable(file.reason)] for file in results.skipped],
    }
    (document,) = work.map(TYPESETTING, lambda name: typeset(name, facts, pictures), ["search"])
    output.write(target, document, results.evidence)


def _warning(hit: Hit, picture: Picture) -> str:
    if (state := hit.entry.state) in {"offline", "missing"}:
        return f"{STATES[state]}: shown as it was indexed"
    try:
        picture.verified_bytes()
    except PhyloError:
        return STATES["changed"]
    return ""


def _file(picture: Picture, name: str) -> Facts:
    return {
        "name": printable(name),
        "size": picture.size,
        "encoding": picture.encoding,
        "sha256": picture.sha256,
    }
