"""Whole-process time and peak memory of `phylo analyze`, beside a rival command in the same run.

    python tests/benchmarks/speed.py FOLDER... [--rival 'COMMAND {images} {out}'] [--runs 3]

The median of the runs is given for Phylo, after one run to warm the caches, and beside it the
time that decoding alone takes on the same cores. A rival runs once.
"""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from phylo_core.work import cores


def timed(command, images):
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "result.json")
        words = [word.format(images=images, out=out) for word in shlex.split(command)]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            raise SystemExit(f"{command} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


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
    for images in args.folders:
        runs = [timed(args.command, images) for _ in range(args.runs + (args.runs > 1))]
        seconds, memory = map(statistics.median, zip(*runs[-args.runs :], strict=True))
        count, floor = decoding(images)
        print(f"{images}: {count} files, {seconds:.2f} s, {memory:.0f} MB; decoding {floor:.2f} s")
        if args.rival:
            theirs, _ = timed(args.rival, images)
            print(f"  the rival takes {theirs:.1f} s, {theirs / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
