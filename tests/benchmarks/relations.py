"""Relations beyond edges, on sets made from a folder of unrelated photos.

    python tests/benchmarks/relations.py PHOTOS [--suite CASES] [--pastes 60] [--seed 1]

`--suite` is a folder of cases as for forests.py; each is run with its roots left out.
"""

import json
import tempfile
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont, ImageOps

import phylo_core
from phylo_core.work import cores


def load(path, side):
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return image


def in_an_app(photo):
    page, font = Image.new("RGB", (720, 1280), "white"), ImageFont.load_default(30)
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, 720, 110), "#1d9bf0")
    draw.ellipse((20, 140, 110, 230), "#888888")
    lines = {40: "9:41  Home  Explore", 165: "Daily Pictures  @daily", 270: "You must see this"}
    lines |= {930: "12 replies  48 shares  310 likes", 1020: "Show replies", 1200: "Write a reply"}
    for top, words in lines.items():
        draw.text((130, top), words, "black", font)
    page.paste(ImageOps.fit(photo, (680, 540)), (20, 350))
    return page


def unrelated(photos, folder, work):
    for number, path in enumerate(photos):
        photo = load(path, 1280)
        (photo if number % 3 else in_an_app(photo)).save(folder / f"{number}.jpg", quality=85)
    for colour in ("white", "black", "#808080", "#818181"):
        Image.new("RGB", (800, 600), colour).save(folder / f"flat {colour}.jpg")
    analysis = phylo_core.analyze(folder, work=work)
    links = len(analysis.images) - len(analysis.families) + len(analysis.donors)
    print(f"Unrelated: {links} links among {len(analysis.images)}; {len(analysis.plain)} too plain")


def without_roots(suite, work):
    counts = Counter()
    for path in sorted(suite.glob("*/truth.json")):
        parents, families = json.loads(path.read_text())["parents"], {}
        for name in filter(parents.get, parents):
            root = name
            while parents[root]:
                root = parents[root]
            families.setdefault(root, set()).add(name)
        files = [path.parent / "images" / name for names in families.values() for name in names]
        result = phylo_core.to_json(analysis := phylo_core.analyze(files, work=work))
        names = [
            [p.name for p in (a, *b)] for a, b in zip(analysis.images, analysis.copies, strict=True)
        ]
        found = [{name for node in family for name in names[node]} for family in analysis.families]
        orphans = [name for name, parent in parents.items() if parent and not parents[parent]]
        counts.update(
            families=len(families),
            exact=sum(family in found for family in families.values()),
            orphans=len(orphans),
            left=sum(result["forests"]["fusion"][name] is None for name in orphans),
        )
    print("Without roots: {exact} of {families} families exact;".format_map(counts), end=" ")
    print("{left} of {orphans} orphans given no parent".format_map(counts))


def pasted(host, donor, rng):
    """A rectangle or an oval of a tenth to a third of the host's area."""
    oval, shape = rng.random() < 0.4, rng.uniform(0.7, 1.4)
    area = rng.uniform(0.1, 0.3) * host.width * host.height * (1.27 if oval else 1)
    width = min(round((area * shape) ** 0.5), host.width)
    size = width, min(round(area / width), host.height)
    zoom = rng.uniform(0.35, 1) * min(donor.width / size[0], donor.height / size[1])
    left, top = (rng.uniform(0, n - zoom * m) for n, m in zip(donor.size, size, strict=True))
    piece = donor.resize(size, box=(left, top, left + zoom * size[0], top + zoom * size[1]))
    outline = Image.new("L", size, 0 if oval else 255)
    ImageDraw.Draw(outline).ellipse((0, 0, *size), 255)
    corner = tuple(rng.randint(0, n - m) for n, m in zip(host.size, size, strict=True))
    host.paste(ImageOps.mirror(piece) if rng.random() < 0.2 else piece, corner, outline)
    return host.resize([round(n * scale) for scale in [rng.choice([1, 1, 0.8])] for n in host.size])


def pastes(photos, count, folder, rng, work):
    counts = Counter()
    for number in range(count):
        (case := folder / f"paste {number}").mkdir()
        for name, path in zip(("host", "donor", "a", "b"), rng.sample(photos, 4), strict=True):
            load(path, 1024).save(case / f"{name}.jpg", quality=rng.randint(80, 96))
        host, donor = (Image.open(case / f"{name}.jpg") for name in ("host", "donor"))
        pasted(host, donor, rng).save(case / "both.jpg", quality=rng.randint(65, 95))
        analysis = phylo_core.analyze(case, work=work)
        found = [
            tuple(analysis.images[n].name for n in (d.source, d.target)) for d in analysis.donors
        ]
        has_host = phylo_core.to_json(analysis)["forests"]["fusion"]["both.jpg"] == "host.jpg"
        has_donor = ("donor.jpg", "both.jpg") in found
        false = sum(pair != ("donor.jpg", "both.jpg") for pair in found)
        counts.update(host=int(has_host), both=int(has_host and has_donor), false=false)
    print(
        f"Pastes: of {count},",
        "{host} hosts, {both} with the donor too; {false} false donors".format_map(counts),
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--suite", type=Path)
    parser.add_argument("--pastes", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    photos = sorted(path for path in args.photos.rglob("*") if path.is_file())
    with ThreadPoolExecutor(cores()) as pool, tempfile.TemporaryDirectory() as scratch:
        work = phylo_core.Work(pool)
        unrelated(photos, Path(scratch), work)
        pastes(photos, args.pastes, Path(scratch), Random(args.seed), work)
        if args.suite:
            without_roots(args.suite, work)


if __name__ == "__main__":
    main()
