"""Whole-process time and peak memory of `phylo analyze`, beside a rival command in the same run.

    python tests/benchmarks/speed.py FOLDER... [--rival 'COMMAND {images} {out}'] [--runs 3]

The median of the runs is given for Phylo, after one run to warm the caches, and beside it the
time that decoding alone takes on the same cores. A rival runs once.
"""

import compileall
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PIL import Image

import phylo_core
import phylo_gui
from phylo_core.work import cores


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def timed(command, env=None, **places):
    """Run a command, in which `{out}` and each of `places` stand for paths."""
    with tempfile.TemporaryDirectory() as scratch:
        places.setdefault("out", Path(scratch, "result.json"))
        words = [word.format(**places) for word in shlex.split(command)]
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=os.environ | (env or {}))
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{shlex.join(words)} failed")
        seconds = time.perf_counter() - start
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def compile_bytecode():
    """As installing does. A clone has none where PYTHONDONTWRITEBYTECODE is set."""
    for package in (phylo_core, phylo_gui):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)


def decoding(images):
    start, files = time.perf_counter(), [path for path in images.rglob("*") if path.is_file()]
    with ThreadPoolExecutor(cores()) as pool:
        count = len(list(pool.map(lambda path: Image.open(path).convert("RGB").size, files)))
    return count, time.perf_counter() - start


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--command", default="phylo analyze {images} --json {out}")
    parser.add_argument("--rival")
    parser.add_argument("--runs", type=int, default=3, help="1 also leaves out the warming run")
    args = parser.parse_args()
    compile_bytecode()
    for images in args.folders:
        runs = [timed(args.command, images=images) for _ in range(args.runs + (args.runs > 1))]
        seconds, _, memory = median(runs[-args.runs :])
        count, floor = decoding(images)
        print(f"{images}: {count} files, {seconds:.2f} s, {memory:.0f} MB; decoding {floor:.2f} s")
        if args.rival:
            theirs = timed(args.rival, images=images).seconds
            print(f"  the rival takes {theirs:.1f} s, {theirs / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
