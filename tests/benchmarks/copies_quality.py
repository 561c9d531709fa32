"""Copy search backwards, with hundreds of copies, and under edits that the set does not have.

    python tests/benchmarks/copies_quality.py SET LIBRARY [--every N]

SET has queries/, library/, truth.json ({query: {copy: attack}}) and lookalikes.json, and LIBRARY
is the index of SET/library.
"""

import json
import shutil
from argparse import ArgumentParser
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from phylo_core.search.indexing import forget, index
from phylo_core.search.searcher import Searcher
from phylo_core.training import edits, overlays

EVERYDAY = [
    edits.crop,
    edits.tilt,
    edits.mirror,
    edits.turn,
    edits.tone_slightly,
    edits.rescale_slightly,
    overlays.lettering,
]
OTHERS = [
    edits.tone,
    edits.curves,
    edits.stretch_levels,
    edits.saturate,
    edits.grey,
    edits.vignette,
    edits.blur,
    edits.sharpen,
    edits.denoise,
    edits.grain,
    edits.shrink,
    edits.squash,
    overlays.mark,
    overlays.frame,
]


def pixels_of(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def paste_at_a_third(pixels, rng, backdrops):
    height, width = pixels.shape[:2]
    page = Image.fromarray(pixels_of(rng.choice(backdrops))).resize((width, height))
    corner = rng.randrange(width * 2 // 3), rng.randrange(height * 2 // 3)
    page.paste(Image.fromarray(pixels).resize((width // 3, height // 3)), corner)
    return np.asarray(page)


def backwards(library, queries, shots):
    """`queries` maps each file to its kind of edit and the name of its original."""
    outcomes, wrong = defaultdict(Counter), Counter()
    with Searcher(library) as searcher:
        for answer in searcher.search_files(queries).answers:
            kind, original = queries[answer.query.picture.path]
            hits, related = (
                {hit.path.name for hit in part} for part in (answer.hits, answer.related)
            )
            wrong.update("other shots" if name in shots else "else" for name in hits - {original})
            outcomes[kind].update(all=1, copy=original in hits, related=original in related)
    for kind, count in sorted(outcomes.items()):
        shares = (count[key] / count["all"] for key in ("copy", "related"))
        print(
            "  {:18}{:4} queries, {:.3f} as copies, {:.3f} as look-alikes".format(
                kind, count["all"], *shares
            )
        )
    found = sum(count["copy"] for count in outcomes.values())
    f1 = 2 * found / (len(queries) + found + wrong.total())
    print(f"  found {found} of {len(queries)}, F1 {f1:.4f}, wrong hits {dict(wrong)}")


def crowd(library, original, folder, rng):
    folder.mkdir()
    for number in range(300):
        pixels = pixels_of(original)
        for edit in rng.sample(EVERYDAY, 2):
            pixels = edit(pixels, rng)
        Image.fromarray(pixels).save(folder / f"{number}.jpg", quality=rng.randint(50, 95))
    index(folder, library)
    with Searcher(library) as searcher:
        (answer,) = searcher.search_files(original).answers
    counts = (
        sum(hit.path.parent == folder for hit in hits) for hits in (answer.hits, answer.related)
    )
    print("  of 300: {} as copies, {} as look-alikes".format(*counts))


def main(scratch):
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", type=lambda text: Path(text).absolute())
    parser.add_argument("library", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every nth original")
    args, rng = parser.parse_args(), Random(1)
    truth = json.loads((args.set / "truth.json").read_text())
    library, folder = shutil.copy(args.library, scratch / "library"), args.set / "library"
    planted = [folder / copy for copies in truth.values() for copy in copies]
    forget(planted, library)
    index(args.set / "queries", library)
    originals = [name for name in truth if truth[name]][:: args.every]

    print("Each copy as the query, against the originals and all else:")
    shots = set(json.loads((args.set / "lookalikes.json").read_text()))
    copies = {folder / c: (kind, name) for name in originals for c, kind in truth[name].items()}
    backwards(library, copies, shots)

    print("Other edits as the query:")
    backdrops = sorted(set(folder.iterdir()) - set(planted) - {folder / s for s in shots})[:20]
    forget(backdrops, library)  # or each paste would rightly find its backdrop too
    paste = partial(paste_at_a_third, backdrops=backdrops)
    edited = {}
    for name in originals[-20:]:
        for kind, edit in [("paste at a third", paste), *((e.__name__, e) for e in OTHERS)]:
            edited[path := scratch / f"{len(edited)}.jpg"] = kind, name
            Image.fromarray(edit(pixels_of(args.set / "queries" / name), rng)).save(
                path, quality=85
            )
    backwards(library, edited, shots)

    print("Pictures with 300 copies, each made by two edits:")
    for name in originals[-3:]:
        crowd(library, args.set / "queries" / name, scratch / name, rng)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
