"""All that the PDF says about an analysis, as plain data. The template words and arranges it."""

import platform
from datetime import UTC, datetime
from importlib import import_module
from typing import Any

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Array, Forest
from phylo_core.forests.trees import trees
from phylo_core.images.files import printable
from phylo_core.images.reader import Picture
from phylo_core.matching.keypoints import carry
from phylo_core.report.panels import cut_into_panels
from phylo_core.report.text import counted, percent, tally
from phylo_core.settings import ALGORITHMS, METHODS, Settings
from phylo_core.version import VERSION

Facts = dict[str, Any]

WEAK = 0.8
BRIEF = 56
LIBRARIES = {
    "NumPy": "numpy",
    "Numba": "numba",
    "OpenCV": "cv2",
    "Pillow": "PIL",
    "pillow-heif": "pillow_heif",
    "typst": "typst",
}


def facts(analysis: Analysis) -> Facts:
    """Images are numbered from #1 down each tree in turn, so a tree's numbers run on."""
    found = trees(analysis.forests["fusion"])
    order = [node for tree in found for node in tree]
    numbers = {node: f"#{number}" for number, node in enumerate(order, 1)}
    images = {node: _image(analysis, node, numbers) for node in order}
    titles = [f"{numbers[node]} {images[node]['brief']}" for node in range(len(order))]
    for dispute in analysis.disputes:
        images[dispute.child]["dispute"] = {
            "sentences": dispute.explain(titles),
            "parents": [choice.parent for choice in dispute.choices if choice.parent != ROOT],
        }
    return {
        "version": VERSION,
        "analysed": _moment(analysis.finished),
        "exported": _moment(datetime.now(UTC)),
        "tally": tally(analysis),
        "method": analysis.settings.method,
        "known-trees": analysis.settings.trees is not None,
        "confident": analysis.probabilities is not None,
        "weak": f"{WEAK:.0%}",
        "algorithms": [{"key": key, "name": ALGORITHMS[key]} for key in analysis.forests],
        "images": list(images.values()),
        "trees": [_tree(analysis.forests["fusion"], tree) for tree in found],
        "skipped": [[printable(file.name), printable(file.reason)] for file in analysis.skipped],
        "settings": _settings(analysis.settings),
        "software": _software(),
    }


def _image(analysis: Analysis, node: int, numbers: dict[int, str]) -> Facts:
    picture, parent = analysis.images[node], int(analysis.forests["fusion"][node])
    agreement = float(analysis.reconstruction.agreement[parent, node])
    confidence = analysis.confidence(node)
    return _file(picture) | {
        "node": node,
        "number": numbers[node],
        "brief": _shortened(picture.name),
        "caption": printable(picture.name.rpartition("/")[2]),
        "copies": [_file(copy) for copy in analysis.copies[node]],
        "answers": [numbers.get(int(forest[node])) for forest in analysis.forests.values()],
        "agreement": f"{agreement:.0%}",
        "confidence": None if confidence is None else percent(confidence),
        "weak": (agreement if confidence is None else confidence) < WEAK,
        "dispute": None,
        "link": None if parent == ROOT else _link(analysis, parent, node),
    }


def _shortened(name: str) -> str:
    shown, kept = printable(name), (BRIEF - 1) // 2
    return shown if len(shown) <= BRIEF else f"{shown[:kept]}…{shown[-kept:]}"


def _file(picture: Picture) -> Facts:
    return {
        "name": printable(picture.name),
        "sha256": picture.sha256,
        "size": picture.size,
        "encoding": picture.encoding,
        "bytes": counted(picture.file_size, "byte"),
        "notes": picture.notes,
    }


def _link(analysis: Analysis, parent: int, child: int) -> Facts:
    """`kept` and `regions` are outlines, in shares of the parent's and the child's sides."""
    changes, size = analysis.changes[parent, child], analysis.images[child].size
    cropped = any(change.kind == "Crop" for change in changes.items)
    frame = carry(np.linalg.inv(changes.matrix), _corners(0, 0, *size) - 0.5) + 0.5
    return {
        "parent": parent,
        "label": changes.label,
        "changes": [[change.kind, change.sentence] for change in changes.items],
        "kept": [(frame / analysis.images[parent].size).tolist()] if cropped else [],
        "regions": [(_corners(*box) / size).tolist() for box in changes.regions],
    }


def _corners(left: int, top: int, width: int, height: int) -> Array:
    right, bottom = left + width, top + height
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def _tree(fused: Forest, tree: list[int]) -> Facts:
    panels = [panel.places(fused) for panel in cut_into_panels(fused, tree)]
    return {
        "nodes": tree,
        "panels": [[[node, *place] for node, place in places.items()] for places in panels],
    }


def _settings(settings: Settings) -> list[tuple[str, str]]:
    gamma = None if settings.trees else settings.gamma_used
    voters = (f"{ALGORITHMS[key]} ({counted(n, 'vote')})" for key, n in settings.voters.items())
    return [
        ("Method", f"{METHODS[settings.method]} (“{settings.method}”)"),
        ("Number of trees", f"{settings.trees}, set by the user" if settings.trees else "not set"),
        ("Stop rule γ", "not used" if gamma is None else f"{gamma:g} standard deviations"),
        ("Rounds of voting", f"{settings.rounds:,}"),
        ("Noise", f"±{100 * settings.noise_used:g}% of the costs’ standard deviation"),
        ("Voters", ", ".join(voters)),
    ]


def _software() -> list[tuple[str, str]]:
    libraries = [(name, import_module(module).__version__) for name, module in LIBRARIES.items()]
    system = f"{platform.system()} {platform.machine()}"
    return [
        ("Phylo", VERSION),
        ("Python", f"{platform.python_version()} on {system}"),
        ("Libraries", ", ".join(map(" ".join, libraries))),
    ]


def _moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
