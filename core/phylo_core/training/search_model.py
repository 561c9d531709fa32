"""Train the copy search's model on any pictures: python -m phylo_core.training.search_model."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from phylo_core.arrays import Array, Pixels
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Skipped, find_files, printable
from phylo_core.images.reader import read
from phylo_core.images.resize import shrink
from phylo_core.report import output
from phylo_core.search import features
from phylo_core.search.hashing import FusedHash
from phylo_core.search.model import Model
from phylo_core.search.vocabulary import Vocabulary, spread_keypoints

SAMPLES = 3000
LANDMARKS = 500
WORDS = 4096
SOURCE_SIDE = 512
MOST_BITS = 512


def train(
    pictures: Sequence[Pixels],
    *,
    bits: int = 40,
    long_bits: int = 256,
    seed: int = 0,
    samples: int = SAMPLES,
    landmarks: int = LANDMARKS,
    words: int = WORDS,
) -> Model:
    rng = np.random.default_rng(seed)
    views = list(varied(pictures, samples, rng))
    colours = np.array([features.hsv(view) for view in views])
    paper, long = (
        FusedHash.fit(
            colours, np.array(list(map(texture, views))), bits=length, landmarks=landmarks, rng=rng
        )
        for texture, length in ((features.lbp, bits), (features.steady_lbp, long_bits))
    )
    found = [spread_keypoints(view) for view in views[: samples // 3]]
    descriptors: Array = np.vstack([k.descriptors for one in found for k in (one, one.mirrored)])
    if len(descriptors) < 2 * words:
        raise PhyloError("These pictures are too plain to train on")
    return Model(paper, long, Vocabulary.fit(descriptors, words=words, rng=rng))


def varied(pictures: Sequence[Pixels], count: int, rng: np.random.Generator) -> Iterator[Pixels]:
    """The pictures, then crops in other colours, so that a few stand for a varied collection."""
    for number in range(count):
        pixels = pictures[number % len(pictures)]
        if number >= len(pictures):
            height, width = np.ceil(rng.uniform(0.4, 1, 2) * pixels.shape[:2]).astype(int)
            top, left = rng.integers(np.subtract(pixels.shape[:2], (height - 1, width - 1)))
            crop = np.rot90(pixels[top : top + height, left : left + width], rng.choice([0, 0, 1]))
            saturation, gain = rng.uniform(0.1, 1.1), rng.uniform(0.7, 1.2)
            channels = rng.permutation(np.eye(3)) if rng.random() < 0.4 else np.eye(3)
            mixing = gain * (saturation * channels + (1 - saturation) / 3)
            pixels = cv2.transform(np.ascontiguousarray(crop), mixing)
        yield shrink(pixels, 200)


def read_some(files: Sequence[File], seed: int) -> Iterator[Pixels]:
    """As many as training uses, drawn at random. Those that cannot be read are named."""
    for number in np.random.default_rng(seed).permutation(len(files))[:SAMPLES]:
        if isinstance(result := read(files[number], SOURCE_SIDE), Skipped):
            print(printable(f"Skipped {result.name}: {result.reason}"), file=sys.stderr)
        else:
            yield result[1]


def main(words: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description="Train a model for phylo index --model.")
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="folders or files")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True)
    parser.add_argument("--bits", type=int, default=40, help="of the published code (default: 40)")
    parser.add_argument("--long-bits", type=int, default=256, help="of the long one (default: 256)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(words)
    if any(bits % 2 or not 2 <= bits <= MOST_BITS for bits in (args.bits, args.long_bits)):
        parser.error(f"a code's length must be an even number from 2 to {MOST_BITS}")
    if args.seed < 0:
        parser.error("the seed must be a whole number from 0 up")
    try:
        files = find_files(args.paths)
        output.check_target(args.out, [file.path for file in files])
        if not (pictures := list(read_some(files, args.seed))):
            raise PhyloError("There is no picture to train on")
        model = train(pictures, bits=args.bits, long_bits=args.long_bits, seed=args.seed)
        output.write(args.out, model.to_bytes())
    except PhyloError as error:
        sys.exit(printable(str(error)))
    print(f"Trained on {len(pictures):,} pictures.")


if __name__ == "__main__":
    main()
