"""What a case costs, and how long its report takes.

    python tests/benchmarks/cases.py FOLDER...
    python tests/benchmarks/cases.py --walk-through FOLDER

Repeating a run on 450 images should take under a third of the first, and the PDF of 100 images
under 3 s. Each step is a command of its own, so its time includes starting Python.
The walk-through works on a copy of the folder, which must hold at least one pair of copies.
"""

import argparse
import resource
import runpy
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from phylo_core import Case, export

EXAMINER = Path(__file__).parents[1] / "core" / "case" / "examiner.py"
PROGRAM = "import sys; from phylo_core import cli; sys.exit(cli.run(sys.argv[1:], None))"


def timed(*words):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", PROGRAM, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def costs(folders):
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "case.phylo")
        steps = {
            "Without a case": ("analyze", *folders),
            "First run": ("analyze", *folders, "--case", path),
            "Repeated": ("analyze", *folders, "--case", path),
            "With other settings": ("analyze", "--case", path, "--rounds", "99"),
            "Reopened": ("analyze", "--case", path),
            "Verified": ("verify", path),
        }
        for name, words in steps.items():
            print(f"{name:22}{timed(*words):7.2f} s", flush=True)
        with Case(path) as case:
            result, start = case.result, time.perf_counter()
            export(result, Path(scratch, "report.pdf"), "pdf", case=case)
            print(f"{f'PDF of {len(result.images)} images':22}{time.perf_counter() - start:7.2f} s")
            print(f"{'Size':22}{path.stat().st_size / 1e6:7.1f} MB")
            case.compact()
            print(f"{'Compacted':22}{path.stat().st_size / 1e6:7.1f} MB")


def walk_through(folder):
    with TemporaryDirectory() as scratch:
        start = time.perf_counter()
        for step in runpy.run_path(str(EXAMINER))["walk_through"](folder, Path(scratch)):
            print(f"{time.perf_counter() - start:7.2f} s  {step}", flush=True)
            start = time.perf_counter()
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--walk-through", action="store_true", help="cancel, kill, reject, verify")
    args = parser.parse_args()
    if args.walk_through:
        for each in args.folders:
            walk_through(each)
    else:
        costs(args.folders)
