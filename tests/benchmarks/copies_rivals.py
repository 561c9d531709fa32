"""The hashing paper's own comparisons. Needs matplotlib and pdqhash.

    python tests/benchmarks/copies_rivals.py SET PLOT.png TRAINING_PATH...

SET has queries/, library/ and truth.json. Every learnt code is trained on the same views.
"""

import json
import sys
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pdqhash
from scipy.linalg import eigh

from phylo_core.images.files import File, find_files
from phylo_core.images.reader import PREVIEW_SIDE, read
from phylo_core.search import features
from phylo_core.search.hashing import FusedHash, hamming, pack
from phylo_core.search.kcca import squared_distances
from phylo_core.search.model import SHIPPED, Model
from phylo_core.search.nsph import laplacian, nsph
from phylo_core.training.search_model import LANDMARKS, SAMPLES, read_some, varied

LENGTHS = (8, 16, 24, 40, 80, 128)
PAPER_LIBRARY = 146_735


def with_nsph(training, samples):
    weights, offset = nsph(training, LENGTHS[-1])
    return samples @ weights + offset > 0


def spectral(training, samples, bits):
    """Weiss et al. 2008: the lowest modes of a uniform box along the principal axes."""
    axes = np.linalg.eigh(np.cov(training.T))[1][:, -bits:]
    low, span = (training @ axes).min(axis=0), np.ptp(training @ axes, axis=0) + 1e-9
    frequencies = np.outer(np.arange(1, bits + 1), np.pi / span)
    mode, axis = np.unravel_index(frequencies.argsort(axis=None)[:bits], frequencies.shape)
    return np.cos((samples @ axes - low)[:, axis] * frequencies[mode, axis]) > 0


def self_taught(training, samples):
    """Zhang et al. 2010: Laplacian eigenmaps cut at the median, and a linear SVM for each bit."""
    graph = laplacian(training)
    codes = eigh(graph, np.diag(graph.diagonal()), subset_by_index=(1, LENGTHS[-1]))[1]
    rows, planes = np.c_[training, np.ones(len(training))], []
    for labels in np.where(codes > np.median(codes, axis=0), 1, -1).T:
        plane = np.zeros(rows.shape[1])
        for _ in range(5):  # Newton's method on the squared hinge loss, with C = 1
            near = rows[active := labels * (rows @ plane) < 1]
            plane = np.linalg.solve(near.T @ near + np.eye(len(plane)) / 2, near.T @ labels[active])
        planes.append(plane)
    return np.c_[samples, np.ones(len(samples))] @ np.transpose(planes) > 0


def curve(distances, truth):
    """Precision and recall over all queries, at each distance."""
    order = distances.argsort(axis=None)
    last = np.flatnonzero(np.diff(distances.ravel()[order], append=np.inf))
    found = truth.ravel()[order].cumsum()[last]
    return found / (last + 1), found / truth.sum()


def best_f1(distances, truth):
    precision, recall = curve(distances, truth)
    return (2 * precision * recall / (precision + recall + 1e-12)).max()


def recall_at(distances, truth):
    """Recall among the first N, for each N. Files have random names, so ties fall at random."""
    ranked = np.take_along_axis(truth, distances.argsort(axis=1, kind="stable"), axis=1)
    return ranked.sum(axis=0).cumsum() / truth.sum()


def measure(paths, count, training_paths):
    """Distances from the first `count` paths to the rest: by code length, and of fixed length."""
    rng, model = np.random.default_rng(0), Model.from_bytes(SHIPPED.read_bytes())
    views = list(varied(list(read_some(find_files(training_paths), 0)), SAMPLES, rng))
    hsv, lbp = (np.array(list(map(kind, views))) for kind in (features.hsv, features.lbp))
    rows, turns = [], []
    for path in paths:
        pixels = read(File(path, path.name), PREVIEW_SIDE)[1]
        pdq = pdqhash.compute(pixels)[0] > 0
        rows.append((features.hsv(pixels), features.lbp(pixels), model.long_code(pixels), pdq))
        if len(turns) < count:
            turns.append(pack(np.array(pdqhash.compute_dihedral(pixels)[0]) > 0))
    colours, textures, long, pdq = map(np.array, zip(*rows, strict=True))

    def apart(codes):
        return np.array([hamming(codes[count:].T, code) for code in codes[:count]])

    fused = FusedHash.fit(hsv, lbp, bits=LENGTHS[-1], landmarks=LANDMARKS, rng=rng)
    halves = fused.colour(colours) > 0, fused.texture(textures) > 0
    nested = {
        "Fused + NSPH": np.stack(halves, axis=2).reshape(len(paths), -1),
        "HSV + NSPH": with_nsph(hsv, colours),
        "LBP + NSPH": with_nsph(lbp, textures),
        "HSV + self-taught": self_taught(hsv, colours),
    }
    by_length = {name: [bits[:, :n] for n in LENGTHS] for name, bits in nested.items()}
    by_length["HSV + spectral"] = [spectral(hsv, colours, n) for n in LENGTHS]
    raw = {"HSV": colours, "LBP": textures, "HSV and LBP": np.c_[colours, textures]}
    fixed = {f"Raw {name}": squared_distances(x[:count], x[count:]) for name, x in raw.items()}
    known = pack(pdq[count:]).T
    fixed["PDQ, 256 bits"] = np.array([np.min([hamming(known, c) for c in t], 0) for t in turns])
    fixed["Long fused, 256 bits"] = apart(long)
    time_scans(colours, pack(by_length["Fused + NSPH"][LENGTHS.index(40)]))
    return {name: [apart(pack(b)) for b in codes] for name, codes in by_length.items()}, fixed


def time_scans(colours, codes):
    many, columns = np.resize(colours, (PAPER_LIBRARY, 256)), np.resize(codes, (1, PAPER_LIBRARY))
    for name, scan in (
        ("raw HSV", lambda: many @ colours[0]),
        ("40 bits", lambda: hamming(columns, codes[0])),
    ):
        start = time.process_time()
        for _ in range(20):
            scan()
        print(f"A scan of {PAPER_LIBRARY:,}, {name}: {(time.process_time() - start) * 50:.2f} ms")


def main(folder, plot, *training_paths):
    planted = json.loads(Path(folder, "truth.json").read_text())
    library = sorted(Path(folder, "library").iterdir())
    truth = np.array([[path.name in copies for path in library] for copies in planted.values()])
    queries = [Path(folder, "queries", name) for name in planted]
    by_length, fixed = measure(queries + library, len(queries), training_paths)

    figure, (trade, first, length) = plt.subplots(1, 3, figsize=(14, 5), layout="constrained")
    at_40 = {f"{name}, 40 bits": found[LENGTHS.index(40)] for name, found in by_length.items()}
    for name, distances in (at_40 | fixed).items():
        (precision, recall), within = curve(distances, truth), recall_at(distances, truth)
        style = "-" if name in at_40 else ":" if name.startswith("Raw") else "--"
        trade.plot(recall, precision, style, label=name)
        first.semilogx(np.arange(1, len(within) + 1), within, style)
        area = precision @ np.diff(recall, prepend=0)
        cells = best_f1(distances, truth), area, within[19], within[199]
        print(f"| {name} |", " | ".join(f"{cell:.3f}" for cell in cells), "|")
    for name, found in by_length.items():
        length.plot(LENGTHS, scores := [best_f1(distances, truth) for distances in found], "o-")
        print(f"| {name} |", " | ".join(f"{score:.3f}" for score in scores), "|")
    trade.set(xlabel="Recall", ylabel="Precision")
    first.set(xlabel="N", ylabel="Recall among the first N", xlim=(10, len(library)), ylim=(0.2, 1))
    length.set(xlabel="Bits in all", ylabel="F1 at the best radius", xticks=LENGTHS)
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(plot, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
