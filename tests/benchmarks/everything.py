"""Time and peak memory of each feature, through the window, the command line and the Python API.

    python tests/benchmarks/everything.py --images SMALL LARGE --copies SMALL LARGE
        [--forest-rival 'COMMAND {images} {out}'] [--copies-rival 'COMMAND {copies} {out}']

Each of --copies holds library/ and queries/. Every figure is for a whole process, from its start
to its exit. The window opens on the display that is set, and otherwise offscreen; window.py
measures how it responds. A rival runs once.
"""

import os
import shlex
import sys
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from speed import Cost, compile_bytecode, median, timed

HERE = Path(__file__).parent
INTERFACES = {
    "Window": shlex.join([sys.executable, str(HERE / "through_window.py")]),
    "Command": shlex.join([str(Path(sys.executable).with_name("phylo"))]),
    "API": shlex.join([sys.executable, str(HERE / "through_api.py")]),
}
# The lines of one job share a folder, {kept}, and run in order.
FIRST = {"First run after installing": "analyze {images}"}
ANALYSING = {
    "Analyse": "analyze {images}",
    "Analyse, with a PDF": "analyze {images} --pdf {kept}/report.pdf",
    "Analyse, with a case": "analyze {images} --case {kept}/case.phylo",
    "The same again": "analyze {images} --case {kept}/case.phylo",
}
RECONSTRUCTING = {"Reconstruct": "reconstruct {matrix}"}
SEARCHING = {
    "Index": "index {copies}/library --library {kept}/all.phylolib",
    "Search": "search {copies}/queries --library {kept}/all.phylolib",
}


def run(job, interface, places):
    """Each feature's cost, for a user who has nothing saved."""
    with TemporaryDirectory() as kept:
        env = {"XDG_CONFIG_HOME": kept, "XDG_DATA_HOME": kept, "QT_LOGGING_RULES": "*=false"}
        if not os.environ.get("DISPLAY"):
            env["QT_QPA_PLATFORM"] = "offscreen"
        if job is FIRST:
            env["NUMBA_CACHE_DIR"] = kept
        return [timed(f"{interface} {line}", env, kept=kept, **places) for line in job.values()]


def measure(job, runs, interfaces=INTERFACES, **places):
    """By feature, and then by interface."""
    costs = {feature: {} for feature in job}
    for name in interfaces:
        repeats = [run(job, INTERFACES[name], places) for _ in range(runs)]
        for feature, *samples in zip(job, *repeats, strict=True):
            costs[feature][name] = median(samples)
    return costs


def one_after_another(costs):
    seconds, processor_seconds, megabytes = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(processor_seconds), max(megabytes))


def count(folder):
    return sum(path.is_file() for path in folder.rglob("*"))


def tables(args):
    """Pairs of an input's description and its costs."""
    small = args.images[0]
    measure(ANALYSING, 1, ["Command"], images=small)  # fills the caches
    yield f"{count(small)} files", measure(FIRST, 1, images=small)
    for images in args.images:
        costs = measure(ANALYSING, args.runs, images=images)
        if args.forest_rival:
            costs["Analyse"]["Rival"] = timed(args.forest_rival, images=images)
        yield f"{count(images):,} files", costs
    for size in args.matrices:
        with TemporaryDirectory() as scratch:
            matrix = Path(scratch, "costs.csv")
            np.savetxt(matrix, np.random.default_rng(0).random((size, size)), "%.5f", ",")
            costs = measure(RECONSTRUCTING, args.runs, ["Command", "API"], matrix=matrix)
        yield f"{size:,} × {size:,}", costs
    for copies in args.copies:
        costs = measure(SEARCHING, args.runs, copies=copies)
        if args.copies_rival:
            both = {n: one_after_another(c[n] for c in costs.values()) for n in INTERFACES}
            costs["Index and search"] = both | {"Rival": timed(args.copies_rival, copies=copies)}
        yield f"{count(copies / 'library'):,} files, {count(copies / 'queries')} queries", costs


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--images", type=Path, nargs="+", required=True, help="the smallest first")
    add("--copies", type=Path, nargs="*", default=[])
    add("--matrices", type=int, nargs="*", default=[100, 500], help="sizes of random matrices")
    add("--forest-rival")
    add("--copies-rival")
    add("--runs", type=int, default=1, help="the median of these is given")
    add("--processor", action="store_true", help="processor time, for a machine that is busy")
    args = parser.parse_args()

    def cell(cost):
        seconds = cost.processor_seconds if args.processor else cost.seconds
        return f"{seconds:.2f} s, {cost.megabytes:,.0f} MB"

    compile_bytecode()
    columns = [*INTERFACES, "Rival"]
    print("| Feature | Input |", " | ".join(columns), "|\n" + "|---" * (2 + len(columns)) + "|")
    for described, costs in tables(args):
        for feature, found in costs.items():
            cells = [cell(found[name]) if name in found else "" for name in columns]
            print("|", " | ".join([feature, described, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
