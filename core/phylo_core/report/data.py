"""Results as the JSON that `--json` writes, and reading forests back from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Affine, Forest
from phylo_core.case.review import Reviewed
from phylo_core.errors import PhyloError
from phylo_core.forests.metrics import Parents
from phylo_core.images.reader import Picture

FORMAT = 1
NOT_COMPARED = 0.5


def named_forests(
    forests: Mapping[str, Forest], names: Sequence[str]
) -> dict[str, dict[str, str | None]]:
    """For each algorithm, every node's name and its parent's, or None for a root."""
    return {
        algorithm: {names[c]: None if p == ROOT else names[p] for c, p in enumerate(forest)}
        for algorithm, forest in forests.items()
    }


def to_json(analysis: Analysis) -> dict[str, Any]:
    """An analysis as plain data, by file name. Identical copies hang off the first of them."""
    analysis = Reviewed.of(analysis)
    images, fused = analysis.images, analysis.forests["fusion"]
    groups = [[a, *rest] for a, rest in zip(images, analysis.copies, strict=True) if rest]
    copies = {copy: first.name for first, *rest in groups for copy in rest}
    names, further = (
        [image.name for image in images],
        {c.name: first for c, first in copies.items()},
    )

    def forests(source: Analysis) -> dict[str, dict[str, str | None]]:
        return {key: it | further for key, it in named_forests(source.forests, names).items()}

    changes = {copy.name: _change(copy, None, "The same pixels") for copy in copies}
    for (parent, child), found in analysis.changes.items():
        if fused[child] == parent:
            changes[images[child].name] = _change(images[child], found.matrix, found.summary) | {
                "details": {change.kind: change.sentence for change in found.items},
                "regions": [list(box) for box in found.regions],
            }
    data = {
        "format": FORMAT,
        "settings": asdict(analysis.settings),
        "forests": forests(analysis),
        "changes": changes,
        "identical": [[picture.name for picture in group] for group in groups],
        "sha256": {picture.name: picture.sha256 for picture in analysis.files},
        "skipped": [{"path": file.name, "reason": file.reason} for file in analysis.skipped],
        **_relations(analysis, names),
    }
    if analysis.overrides:
        data["machine_forests"] = forests(analysis.machine)
        data["overrides"] = _overrides(analysis)
        data["asserted"] = [names[node] for node in sorted(analysis.asserted)]
        data["excluded"] = [names[node] for node in sorted(analysis.excluded)]
    if analysis.settings.trees or analysis.settings.gamma is not None:
        data["split_by_settings"] = [[names[root] for root in roots] for roots in analysis.cut]
        data["unjoined"] = [names[root] for root in analysis.unjoined]
    if analysis.probabilities is not None:
        confidence = {image.name: analysis.confidence(node) for node, image in enumerate(images)}
        confidence |= {names[n]: NOT_COMPARED for n in analysis.plain if n not in analysis.asserted}
        data["confidence"] = confidence | {copy.name: 1.0 for copy in copies}
    return data


def encode(data: Mapping[str, Any]) -> bytes:
    return (json.dumps(data, indent=1, allow_nan=False) + "\n").encode()


def read_forests(path: Path) -> dict[str, Parents]:
    """The forests of a result file, or the one of a truth file: {"parents": {child: parent}}."""
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise PhyloError(f"Cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise PhyloError(f"{path} is not JSON: {error}") from error
    match data:
        case {"forests": dict(forests)} if forests and all(map(_is_forest, forests.values())):
            return forests
        case {"parents": parents} if _is_forest(parents):
            return {"forest": parents}
        case _ if _is_forest(data):
            return {"forest": data}
    shape = '{"parents": {"child": "parent", "root": null}}'
    raise PhyloError(f"{path} holds no forest. Expected {shape}, with all names in quotes")


def _relations(analysis: Analysis, names: Sequence[str]) -> dict[str, Any]:
    fused = analysis.forests["fusion"].tolist()
    missing = Reviewed.of(analysis).missing_ancestors
    return {
        "families": [
            [file.name for n in family for file in (analysis.images[n], *analysis.copies[n])]
            for family in analysis.families
        ],
        "missing_ancestors": [[names[root] for root in roots] for roots in missing],
        "undirected": [
            [names[parent], names[child]]
            for child, parent in enumerate(fused)
            if parent != ROOT and analysis.undirected(parent, child)
        ],
        "plain": [names[node] for node in analysis.plain],
        "look_alikes": analysis.look_alikes,
        "donors": [
            {
                "from": names[donor.source],
                "to": names[donor.target],
                "from_box": list(donor.source_box),
                "to_box": list(donor.target_box),
            }
            for donor in analysis.donors
        ],
        "overlaps": [
            {"images": [names[o.one], names[o.other]], "boxes": [[*o.one_box], [*o.other_box]]}
            for o in analysis.overlaps
        ],
        "anachronisms": [
            {
                "image": names[found.node],
                "claimed": found.claimed.isoformat(),
                "ancestor": names[found.ancestor],
                "ancestor_claimed": found.ancestor_claimed.isoformat(),
            }
            for found in analysis.anachronisms
        ],
    }


def _overrides(result: Reviewed) -> list[dict[str, Any]]:
    names = {file.sha256: file.name for file in reversed(result.files)}
    return [
        {
            "number": made.number,
            "kind": made.kind,
            "image": names.get(made.image, made.image),
            "parent": made.parent and names.get(made.parent, made.parent),
            "reason": made.reason,
            "time": made.time.isoformat(),
            "applies": made.number not in result.constraints.dormant,
        }
        for made in result.overrides
    ]


def _is_forest(data: object) -> bool:
    return isinstance(data, dict) and all(isinstance(p, str | None) for p in data.values())


def _change(child: Picture, matrix: Affine | None, summary: str) -> dict[str, Any]:
    return {
        "matrix": [[1, 0, 0], [0, 1, 0]] if matrix is None else matrix[:2].round(6).tolist(),
        "jpeg_quality": child.jpeg.quality if child.jpeg else None,
        "summary": summary,
    }
