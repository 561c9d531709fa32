"""Phylo without its window. docs/api.md describes these names."""

from typing import TYPE_CHECKING

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT
from phylo_core.case.header import is_case
from phylo_core.case.records import Details, Note, Override
from phylo_core.case.review import Reviewed
from phylo_core.case.verification import Verification
from phylo_core.errors import CancelledError, PhyloError
from phylo_core.forests.fusion import Reconstruction, reconstruct
from phylo_core.forests.matrix_file import read_matrix
from phylo_core.forests.metrics import error_change, evaluate
from phylo_core.pipeline import analyze
from phylo_core.report.contents import Contents
from phylo_core.report.data import to_json
from phylo_core.report.exports import EXPORTS, export, export_pdf
from phylo_core.sample import make_sample
from phylo_core.settings import Settings
from phylo_core.work import Progress, Work

if TYPE_CHECKING:
    from phylo_core.case.case import Case

__all__ = [
    "EXPORTS",
    "ROOT",
    "Analysis",
    "CancelledError",
    "Case",
    "Contents",
    "Details",
    "Note",
    "Override",
    "PhyloError",
    "Progress",
    "Reconstruction",
    "Reviewed",
    "Settings",
    "Verification",
    "Work",
    "analyze",
    "error_change",
    "evaluate",
    "export",
    "export_pdf",
    "is_case",
    "make_sample",
    "read_matrix",
    "reconstruct",
    "to_json",
]


def __getattr__(name: str) -> "type[Case]":
    """SQLite is loaded only by those who use a case."""
    if name != "Case":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from phylo_core.case.case import Case

    return Case
