"""Phylo without its window. docs/api.md describes these names."""

from importlib import import_module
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
    from phylo_core.report.search import export_search_csv, search_json
    from phylo_core.report.search_pdf import export_search_pdf
    from phylo_core.search.indexing import Indexed, forget, index
    from phylo_core.search.query import Query
    from phylo_core.search.results import Answer, Hit, Match, Results
    from phylo_core.search.searcher import Searcher

_LAZY = {
    "case.case": ("Case",),
    "report.search": ("export_search_csv", "search_json"),
    "report.search_pdf": ("export_search_pdf",),
    "search.indexing": ("Indexed", "forget", "index"),
    "search.query": ("Query",),
    "search.results": ("Answer", "Hit", "Match", "Results"),
    "search.searcher": ("Searcher",),
}

__all__ = [
    "EXPORTS",
    "ROOT",
    "Analysis",
    "Answer",
    "CancelledError",
    "Case",
    "Contents",
    "Details",
    "Hit",
    "Indexed",
    "Match",
    "Note",
    "Override",
    "PhyloError",
    "Progress",
    "Query",
    "Reconstruction",
    "Results",
    "Reviewed",
    "Searcher",
    "Settings",
    "Verification",
    "Work",
    "analyze",
    "error_change",
    "evaluate",
    "export",
    "export_pdf",
    "export_search_csv",
    "export_search_pdf",
    "forget",
    "index",
    "is_case",
    "make_sample",
    "read_matrix",
    "reconstruct",
    "search_json",
    "to_json",
]


def __getattr__(name: str) -> object:
    """SQLite is loaded only by those who use a case or a library."""
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
