"""Every export goes one way: check the evidence, make the file, write it whole, and log it."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from phylo_core.analysis import Analysis
from phylo_core.case.records import Details
from phylo_core.case.review import Reviewed
from phylo_core.case.verification import HASHING, rehash
from phylo_core.errors import PhyloError
from phylo_core.report import data, output
from phylo_core.report.contents import Contents
from phylo_core.report.redaction import without_names
from phylo_core.work import Work

if TYPE_CHECKING:
    from phylo_core.case.case import Case


class Export(NamedTuple):
    title: str
    suffix: str


EXPORTS = {
    "pdf": Export("PDF report", ".pdf"),
    "json": Export("Result as JSON", ".json"),
    "svg": Export("Forest as SVG", ".svg"),
    "png": Export("Forest as PNG", ".png"),
    "edges": Export("Edges as CSV", ".csv"),
    "matrix": Export("Matrix as CSV", ".csv"),
    "graphml": Export("Forest as GraphML", ".graphml"),
    "nist": Export("NIST provenance graph", ".json"),
}
PICTURED = ("pdf", "svg", "png")


def export(
    analysis: Analysis,
    path: str | os.PathLike[str],
    kind: str,
    work: Work | None = None,
    *,
    case: "Case | None" = None,
    contents: Contents | None = None,
    details: Details | None = None,
    algorithm: str = "fusion",
) -> None:
    """Write one of `EXPORTS`. A `case` gives its details, notes and log, and logs the export."""
    work, target, result = work or Work(), Path(path), Reviewed.of(analysis)
    if kind not in EXPORTS:
        raise PhyloError(f"An export is one of {', '.join(EXPORTS)}, not {kind!r}")
    if algorithm not in result.forests:
        raise PhyloError(f"The forests are {', '.join(result.forests)}, not {algorithm!r}")
    output.check_target(target, result.evidence)
    found = rehash(result.files, work, replace(HASHING, end=0.2))
    if found.changed:
        raise PhyloError(f"{found.changed[0].name} has changed since it was analysed")
    if found.missing and kind in PICTURED:
        raise PhyloError(f"{found.missing[0].name} can no longer be read")
    contents = contents or Contents()
    if kind in PICTURED:
        from phylo_core.report import pdf

        details = details or (case.details if case else Details())
        made = (
            pdf.report(result, contents, details, case, work)
            if kind == "pdf"
            else pdf.drawing(result, contents, algorithm, kind, work)
        )
    else:
        made = _data(result if contents.paths else without_names(result), kind)
    output.write(target, made, result.evidence)
    if case:
        sha256 = hashlib.sha256(made).hexdigest()
        case.record(f"Exported: {EXPORTS[kind].title}", f"{target.absolute()}, SHA-256 {sha256}")


def export_pdf(analysis: Analysis, path: str | os.PathLike[str], work: Work | None = None) -> None:
    """Write the whole report. Raises `PhyloError` if a file has changed since it was analysed."""
    export(analysis, path, "pdf", work)


def _data(result: Reviewed, kind: str) -> bytes:
    if kind == "json":
        return data.encode(data.to_json(result))
    from phylo_core.report import graphs

    makers = {
        "edges": graphs.edges_csv,
        "matrix": graphs.matrix_csv,
        "graphml": graphs.graphml,
        "nist": graphs.nist,
    }
    return makers[kind](result)
