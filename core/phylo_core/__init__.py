"""Phylo without its window. docs/api.md describes these names."""

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT
from phylo_core.errors import CancelledError, PhyloError
from phylo_core.forests.fusion import Reconstruction, reconstruct
from phylo_core.forests.matrix_file import read_matrix
from phylo_core.forests.metrics import error_change, evaluate
from phylo_core.pipeline import analyze
from phylo_core.report.data import to_json
from phylo_core.report.pdf import export_pdf
from phylo_core.sample import make_sample
from phylo_core.settings import Settings
from phylo_core.work import Progress, Work

__all__ = [
    "ROOT",
    "Analysis",
    "CancelledError",
    "PhyloError",
    "Progress",
    "Reconstruction",
    "Settings",
    "Work",
    "analyze",
    "error_change",
    "evaluate",
    "export_pdf",
    "make_sample",
    "read_matrix",
    "reconstruct",
    "to_json",
]
