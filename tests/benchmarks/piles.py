"""Make large folders for speed.py and forests.py, each with `images/` and `truth.json`.

    python tests/benchmarks/piles.py mixed PHOTOS OUT --files 5000     small families and strays
    python tests/benchmarks/piles.py family PHOTOS OUT --files 1000    copies of one photo
    python tests/benchmarks/piles.py camera PHOTOS OUT --files 24      12-megapixel families

When a mixed pile runs out of photos, each further original is a collage of nine small pieces.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageOps


def original(kind, photos, number, rng):
    photo = Image.open(photos[number % len(photos)]).convert("RGB")
    if kind == "camera":
        pixels = np.asarray(ImageOps.fit(photo, (4000, 3000), Image.Resampling.BICUBIC))
        cv2.setRNGSeed(number)
        noise = cv2.randn(np.empty(pixels.shape, np.int8), (0, 0, 0), (2, 2, 2))
        return Image.fromarray(cv2.add(pixels, noise, dtype=cv2.CV_8U))
    if number < len(photos):
        return ImageOps.contain(photo, (1024, 1024)) if max(photo.size) > 1024 else photo
    collage = Image.new("RGB", (480, 360))
    for cell in range(9):
        piece = Image.open(rng.choice(photos))
        piece.draft("RGB", (160, 120))
        left, top = (rng.uniform(0, 0.4) * length for length in piece.size)
        box = left, top, left + 0.6 * piece.width, top + 0.6 * piece.height
        piece = piece.convert("RGB").resize((160, 120), box=box).rotate(180 * rng.randint(0, 1))
        collage.paste(piece, (cell % 3 * 160, cell // 3 * 120))
    return collage


def edited(image, rng):
    if rng.random() < 0.6:
        image = ImageOps.crop(image, tuple(rng.randint(1, n // 40 + 1) for n in image.size * 2))
    if rng.random() < 0.5:
        image = ImageOps.scale(image, rng.uniform(0.88, 1.08), rng.choice([1, 2, 3]))
    return ImageEnhance.Brightness(image).enhance(rng.uniform(0.9, 1.1))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["mixed", "family", "camera"])
    parser.add_argument("photos", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--files", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, photos, parents = Random(args.seed), sorted(args.photos.rglob("*.jpg")), {}
    rng.shuffle(photos)
    (images := args.out / "images").mkdir(parents=True)
    sizes = {"mixed": [1] * 14 + [2, 3, 4, 6, 12], "family": [args.files], "camera": [6]}[args.kind]
    for number in range(args.files):
        family = []
        for _ in range(min(rng.choice(sizes), args.files - len(parents))):
            parent = rng.choice(family) if family else None
            if parent:
                image = edited(Image.open(images / parent), rng)
            else:
                image = original(args.kind, photos, number, rng)
            image.save(images / (name := f"{len(parents):05}.jpg"), quality=rng.randint(60, 95))
            parents[name] = parent
            family.append(name)
    (args.out / "truth.json").write_text(json.dumps({"parents": parents}))


if __name__ == "__main__":
    main()
