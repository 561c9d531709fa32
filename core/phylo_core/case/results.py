"""A result as the case stores it. Each field is named, so that the format outlives the code."""

import json
import zlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.compare.changes import Change, Changes
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.donors import Donor
from phylo_core.forests.fusion import Reconstruction
from phylo_core.images.files import Skipped
from phylo_core.images.reader import Picture
from phylo_core.settings import Settings
from phylo_core.table import Table

SETTINGS = ("method", "gamma", "noise", "rounds", "trees", "fused")


def pack_settings(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in SETTINGS}


def unpack_settings(data: dict[str, Any]) -> Settings:
    fused: Any = data["fused"] and tuple(data["fused"])
    return Settings(**data | {"fused": fused})


def pack_result(analysis: Analysis) -> bytes:
    """All but the files, which have a table of their own."""
    comparison, odds = analysis.comparison, analysis.probabilities
    data = {
        "finished": analysis.finished.isoformat(),
        "settings": pack_settings(analysis.settings),
        "plain": analysis.plain,
        "dates": [[n, [date.isoformat() for date in dates]] for n, dates in analysis.dates.items()],
        "costs": _cells(comparison.costs),
        "maps": [[*edge, affine] for edge, affine in comparison.maps.items()],
        "sharpness": [[*edge, value] for edge, value in comparison.sharpness.items()],
        "kin": comparison.kin,
        "scenes": comparison.scenes,
        "frames": list(comparison.frames.items()),
        "forests": analysis.forests,
        "agreement": _cells(analysis.reconstruction.agreement),
        "probabilities": None if odds is None else _cells(odds),
        "changes": [
            [*edge, found.matrix, [[c.kind, c.words, c.tag] for c in found.items], found.regions]
            for edge, found in analysis.changes.items()
        ],
        "shots": analysis.shots,
        "donors": [[d.source, d.target, d.source_box, d.target_box] for d in analysis.donors],
    }
    return zlib.compress(json.dumps(data, default=lambda array: array.tolist()).encode(), 1)


def unpack_result(
    packed: bytes, groups: Sequence[list[Picture]], skipped: list[Skipped]
) -> Analysis:
    data = json.loads(zlib.decompress(packed))
    odds = data["probabilities"]
    return Analysis(
        images=[first for first, *_ in groups],
        copies=[rest for _, *rest in groups],
        skipped=skipped,
        plain=data["plain"],
        settings=unpack_settings(data["settings"]),
        comparison=Comparison(
            costs=_table(data["costs"], np.inf),
            maps={(p, c): np.array(affine) for p, c, affine in data["maps"]},
            sharpness={(p, c): value for p, c, value in data["sharpness"]},
            kin=data["kin"],
            scenes=data["scenes"],
            frames={node: np.array(affine) for node, affine in data["frames"]},
        ),
        reconstruction=Reconstruction(
            {name: np.array(forest, int) for name, forest in data["forests"].items()},
            _table(data["agreement"], 0.0),
        ),
        probabilities=None if odds is None else _table(odds, 0.0),
        changes={
            (p, c): Changes(
                np.array(affine), tuple(Change(*item) for item in items), tuple(map(tuple, boxes))
            )
            for p, c, affine, items, boxes in data["changes"]
        },
        donors=[Donor(s, t, tuple(one), tuple(other)) for s, t, one, other in data["donors"]],
        shots=[(one, other) for one, other in data["shots"]],
        dates={node: list(map(datetime.fromisoformat, dates)) for node, dates in data["dates"]},
        finished=datetime.fromisoformat(data["finished"]),
    )


def _cells(table: Table) -> list[tuple[int, int, float]]:
    return [(*edge, table[edge]) for edge in table]


def _table(cells: list[tuple[int, int, float]], default: float) -> Table:
    columns: dict[int, dict[int, float]] = {}
    for parent, child, value in cells:
        columns.setdefault(child, {})[parent] = value
    return Table(default, columns)
