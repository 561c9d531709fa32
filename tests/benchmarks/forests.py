"""Accuracy on folders of cases, each case being `images/` and `truth.json`.

    python tests/benchmarks/forests.py SUITE... [--method paper] [--rival baseline.json]

`--rival` also scores a result file of that name in each case.
"""

import json
from argparse import ArgumentParser
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import phylo_core
from phylo_core.work import cores


def changes_are_right(change, edit, parent_size):
    """The mirror and the JPEG quality exactly, and the area's scale within 1%."""
    area = np.linalg.det(np.array(change["matrix"])[:, :2])
    before = (edit["crop"] or [0, 0, *parent_size])[2:]
    scale = np.prod(edit["size"] or before) / np.prod(before)
    scale *= np.linalg.det(np.reshape(edit["warp"] or np.eye(2), (2, 2)))
    quality = edit["quality"] if edit["suffix"] == ".jpg" else None
    exact = (area < 0) == edit["mirror"] and change["jpeg_quality"] == quality
    return exact and abs(abs(area) / scale - 1) < 0.01


def measure(suite, settings, rival, work):
    scores, claims, changes = defaultdict(list), [], []
    for path in sorted(suite.glob("*/truth.json")):
        truth = json.loads(path.read_text())
        parents, edits = truth["parents"], truth.get("edits", {})
        analysis = phylo_core.analyze(path.parent / "images", settings, work)
        result, sizes = phylo_core.to_json(analysis), {p.name: p.size for p in analysis.files}
        forests = dict(result["forests"])
        if rival:
            theirs = json.loads((path.parent / rival).read_text())["forests"]
            forests |= {f"rival {name}": forest for name, forest in theirs.items()}
        trees = sum(parent is None for parent in parents.values())
        for name, forest in forests.items():
            row = list(phylo_core.evaluate(forest, parents).values())
            scores[name].append(row)
            if name in {"fusion", "rival eaob"} and edits:
                scores[f"{name}, {trees} trees"].append(row)
        for child, parent in forests["fusion"].items():
            claims.append((result.get("confidence", {}).get(child, 0), parent == parents[child]))
            # With images lost, an edge may span several edits, of which only the last is known.
            if parent and parent == parents[child] and len(edits) == len(parents):
                change = result["changes"][child]
                changes.append(changes_are_right(change, edits[child], sizes[parent]))
    return scores, claims, changes


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+")
    parser.add_argument("--method", default="learned")
    parser.add_argument("--rival")
    args = parser.parse_args()
    with ThreadPoolExecutor(cores()) as pool:
        for suite in args.suites:
            settings, work = phylo_core.Settings(method=args.method), phylo_core.Work(pool)
            scores, claims, changes = measure(suite, settings, args.rival, work)
            print(f"{suite.name}: roots / edges / leaves / ancestry")
            for name in sorted(scores):
                print(f"  {name:24}", " / ".join(f"{m:.3f}" for m in np.mean(scores[name], axis=0)))
            sure = [right for confidence, right in claims if confidence >= 0.95]
            print(f"  confidence of 0.95 or more: {len(sure)} of {len(claims)}, {sum(sure)} right")
            print(f"  wrong: {sum(not right for _, right in claims)}")
            print(f"  changes right on {sum(changes)} of {len(changes)} right edges", flush=True)


if __name__ == "__main__":
    main()
