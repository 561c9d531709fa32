"""Choose the fusion's noise, weights and stop rule, on cases simulated from the training photos.

python tests/benchmarks/fusion.py PHOTOS CACHE [--scenes DIR] [--cases 150] [--seed 2]
"""

import json
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

import phylo_core
from phylo_core.report.data import named_forests
from phylo_core.settings import DEFAULTS
from phylo_core.training.shots import Sources
from phylo_core.training.simulator import simulate
from phylo_core.work import cores


def measured(sources, case, seed, work):
    if not (case / "truth.json").exists():
        simulate(sources, case, seed)
    analysis = phylo_core.analyze(case / "images", work=work)
    names = [image.name for image in analysis.images]
    truth = json.loads((case / "truth.json").read_text())["parents"]
    return analysis.costs.among(range(len(names))), names, truth


def score(cases, settings, algorithm="fusion"):
    rows = []
    for costs, names, truth in cases:
        forests = named_forests(phylo_core.reconstruct(costs, settings).forests, names)
        rows.append(list(phylo_core.evaluate(forests[algorithm], truth).values()))
    means = np.mean(rows, axis=0)
    return " / ".join(f"{mean:.4f}" for mean in means) + f"  mean {means.mean():.4f}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--scenes", type=Path)
    parser.add_argument("--cases", type=int, default=150)
    parser.add_argument("--seed", type=int, default=2)
    args = parser.parse_args()
    sources, seeds = (
        Sources.find(args.photos, args.scenes),
        [(args.seed, n) for n in range(args.cases)],
    )
    with ThreadPoolExecutor(cores()) as pool:
        work = phylo_core.Work(pool)
        cases = [measured(sources, args.cache / f"{s}-{n:05}", f"{s}/{n}", work) for s, n in seeds]
    print("likeliest alone", score(cases, phylo_core.Settings(rounds=1), "likeliest"))
    for gamma in (None, 0.5, 1, 2, 4):
        print(
            f"E-AOB with gamma {gamma}",
            score(cases, phylo_core.Settings(gamma=gamma, rounds=1), "eaob"),
        )
    shipped = DEFAULTS["learned"]
    for weight, noise in product((1, 3), (0.015, 0.05, 0.15, 0.4)):
        DEFAULTS["learned"] = replace(shipped, weights=shipped.weights | {"likeliest": weight})
        print(
            f"likeliest's weight {weight}, noise {noise}",
            score(cases, phylo_core.Settings(noise=noise)),
        )


if __name__ == "__main__":
    main()
