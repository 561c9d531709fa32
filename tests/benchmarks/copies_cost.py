"""What indexing costs on one thread, beside decoding alone and beside PDQ. Needs pdqhash.

python tests/benchmarks/copies_cost.py FOLDER [COUNT]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pdqhash
from PIL import Image

from phylo_core.images.files import find_files
from phylo_core.images.reader import PREVIEW_SIDE, read
from phylo_core.search.indexing import index
from phylo_core.work import single_threaded_libraries


def pdq(path):
    image = Image.open(path).convert("RGB")
    image.thumbnail((512, 512))
    return pdqhash.compute(np.asarray(image))


def main(scratch, folder, count=1000):
    files = find_files(folder)[: int(count)]
    paths = [file.path for file in files]
    runs = {
        "decoding": lambda: sum(bool(read(file, PREVIEW_SIDE)) for file in files),
        "PDQ": lambda: list(map(pdq, paths)),
        "paper": lambda: index(paths, scratch / "paper", method="paper"),
        "verified": lambda: index(paths, scratch / "verified"),
    }
    for name, run in runs.items():
        start = np.array([time.perf_counter(), time.process_time()])
        run()
        wall, cpu = ([time.perf_counter(), time.process_time()] - start) * 1000 / len(files)
        print(f"{name:8} {wall:6.2f} ms an image ({cpu:.2f} CPU), {len(files)} images")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary, single_threaded_libraries():
        main(Path(temporary), *sys.argv[1:])
