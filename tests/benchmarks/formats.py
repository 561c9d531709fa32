"""How many files of a folder are read, and land in one family with a shrunken JPEG copy.

    python tests/benchmarks/formats.py FOLDER

Each file is analysed with its copy alone, so that the same photograph in another format cannot
stand in for it.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from phylo_core import analyze
from phylo_core.images.files import Skipped, find_files
from phylo_core.images.reader import read

SCALE = 0.75
LONGEST = 800


def outcome(file):
    if isinstance(result := read(file, LONGEST), Skipped):
        return "skipped", result.reason
    picture = result[0]
    with TemporaryDirectory() as folder:
        shutil.copyfile(file.path, Path(folder, "original"))
        side = max(1, min(LONGEST, round(SCALE * max(picture.size))))
        Image.fromarray(picture.load(side)).save(Path(folder, "copy.jpg"), quality=85)
        analysis = analyze(folder)
    details = "; ".join([f"{picture.format} {picture.size[0]}×{picture.size[1]}", *picture.notes])
    if analysis.plain:
        return "too plain or small", details
    return "with its copy" if len(analysis.families) == 1 else "apart from its copy", details


def main(folder):
    counts = Counter()
    for file in find_files(folder):
        verdict, details = outcome(file)
        counts[verdict] += 1
        print(f"{verdict:20} {file.name}: {details}", flush=True)
    print(f"\n{counts.total()} files:", ", ".join(f"{n} {kind}" for kind, n in counts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
