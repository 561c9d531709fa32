"""Copy search in a library that is padded to any size.

    python tests/benchmarks/copies_scale.py pad SET LIBRARY PADDED SIZE
    python tests/benchmarks/copies_scale.py time SET PADDED [EVERY_NTH_QUERY [THREADS]]

LIBRARY is the index of SET/library. A padding picture is made of that library's distractors: each
half of each code from one, and a quarter of its keypoints from each of four. A sixteenth of the
bits of the codes are flipped, and an eighth of those of the signatures.
"""

import json
import resource
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from phylo_core import Work
from phylo_core.images.files import File
from phylo_core.images.reader import PREVIEW_SIDE, read
from phylo_core.images.resize import shrink
from phylo_core.search.library import Entry, Library
from phylo_core.search.query import Query
from phylo_core.search.records import Record
from phylo_core.search.searcher import METHODS, Searcher
from phylo_core.search.vocabulary import KEPT

BATCH = 10_000


def flipped(data, halvings, rng):
    masks = [np.frombuffer(rng.bytes(data.size), np.uint8) for _ in range(halvings)]
    return data ^ np.bitwise_and.reduce(masks).reshape(data.shape)


def mixed_codes(codes, bits, count, rng):
    first, second = (np.unpackbits(rng.choice(codes, count), axis=1) for _ in "12")
    first[:, bits // 2 :] = second[:, bits // 2 :]
    first[:, :bits] ^= rng.random((count, bits)) < 1 / 16
    return np.packbits(first, axis=1)


def pad(folder, source, target, size):
    truth, rng = json.loads(Path(folder, "truth.json").read_text()), np.random.default_rng(0)
    planted = set(json.loads(Path(folder, "lookalikes.json").read_text())).union(*truth.values())
    with Library(shutil.copy(source, target)) as library:
        numbers = [row[0] for rows in library.hashes(BATCH, keypoints=False) for row in rows]
        entries = library.numbered(numbers)
        records = [library.record(n) for n in numbers if entries[n].path.name not in planted]
        records = [record for record in records if len(record.words) == 2 * KEPT]
        small = (shrink(record.picture(Path()).preview, 48) for record in records)
        thumbnails = [cv2.imencode(".jpg", pixels)[1].tobytes() for pixels in small]
        paper, long, *keypoints = (
            np.array([np.frombuffer(getattr(record, field), np.uint8) for record in records])
            for field in ("paper", "long", "words", "signatures", "places")
        )
        for start in range(len(numbers), int(size), BATCH):
            count = min(BATCH, int(size) - start)
            donors = rng.integers(len(records), size=(count, 4))
            words, signatures, places = (
                part.reshape(len(records), 4, -1)[donors, np.arange(4)] for part in keypoints
            )
            parts = (
                mixed_codes(paper, library.model.paper.bits, count, rng),
                mixed_codes(long, library.model.long.bits, count, rng),
                *(words, flipped(signatures, 3, rng), places),
            )
            library.store(
                (
                    Entry(Path(f"/padding/{start + row:07}.jpg"), Path("/padding"), ""),
                    Record(records[n].facts, thumbnails[n], *(p[row].tobytes() for p in parts)),
                )
                for row, n in enumerate(donors[:, 0])
            )


def clocks():
    return np.array([time.perf_counter(), time.process_time()]) * 1000


def timings(folder, library, every=1, threads=2):
    truth = list(json.loads(Path(folder, "truth.json").read_text()).items())[:: int(every)]
    pictures = [read(File(Path(folder, "queries", q), q), PREVIEW_SIDE)[0] for q, _ in truth]
    for method in reversed(METHODS):
        start = clocks()
        with Searcher(library, method=method) as searcher, ThreadPoolExecutor(int(threads)) as pool:
            opening, spent, right, returned = clocks() - start, [], 0, 0
            searcher.search(Query.of(pictures[0]))
            for picture, (_, copies) in zip(pictures, truth, strict=True):
                start = clocks()
                hits = searcher.search(Query.of(picture), Work(pool)).hits
                spent.append(clocks() - start)
                right += sum(hit.path.name in copies for hit in hits)
                returned += len(hits)
        planted = sum(len(copies) for _, copies in truth)
        (wall, cpu), (worst_wall, worst_cpu) = np.median(spent, axis=0), np.max(spent, axis=0)
        print(
            f"{method:8} open {opening[0]:.0f} ms ({opening[1]:.0f} CPU); {len(spent)} queries: "
            f"median {wall:.1f} ms ({cpu:.1f} CPU), worst {worst_wall:.1f} ({worst_cpu:.1f} CPU); "
            f"recall {right / planted:.3f}, F1 {2 * right / (planted + returned):.3f}"
        )
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    {"pad": pad, "time": timings}[sys.argv[1]](*sys.argv[2:])
