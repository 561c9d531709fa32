"""Folders of images whose phylogeny is known, because it was acted out."""

import hashlib
import io
import json
from pathlib import Path
from random import Random

import numpy as np
from PIL import ExifTags, Image

from phylo_core.arrays import Pixels
from phylo_core.training import habits
from phylo_core.training.decoders import decode
from phylo_core.training.edits import log_uniform
from phylo_core.training.encoders import Encoder
from phylo_core.training.habits import Donor, Habit
from phylo_core.training.shots import Sources

Parents = dict[str, str | None]
STYLES = {
    "slight": 22,
    "everyday": 27,
    "sites": 25,
    "one editor": 15,
    "mixed": 8,
    "saves": 3,
    "filters": 16,
}
SHAPES = {"sites": [3, 2, 4], "one editor": [2, 6, 1], "filters": [2, 6, 1], "saves": [3, 4, 1]}


def simulate(sources: Sources, folder: Path, seed: str) -> None:
    """Write one case as `folder/images/` and `folder/truth.json`."""
    rng = Random(seed)
    style = rng.choices(list(STYLES), list(STYLES.values()))[0]
    sides = {(450, 1200): 86, (100, 400): 7, (1500, 3600): 16 if style == "sites" else 1.5}
    side = round(log_uniform(rng, *rng.choices(list(sides), list(sides.values()))[0]))
    files: dict[str, bytes] = {}

    def donor(rng: Random) -> Pixels:
        earlier = [name for family in families for name in family]
        at_hand = earlier and rng.random() < 0.7
        return decode(files[rng.choice(earlier)]) if at_hand else sources.any_photo(rng)

    chosen, families = _habits(style, donor, side, rng), list[Parents]()
    for original in sources.originals(
        1 if side > 1500 else rng.choice([1, 1, 2, 2, 3, 4]), side, rng
    ):
        families.append(_lose_some(_grow(_shoot(original, rng), chosen, style, files, rng), rng))
    parents = {child: parent for family in families for child, parent in family.items()}
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for name in parents:
        (folder / "images" / name).write_bytes(files[name])
    truth = {"parents": parents, "families": list(map(list, families)), "style": style}
    (folder / "truth.json").write_text(json.dumps(truth))


def _habits(style: str, donor: Donor, side: int, rng: Random) -> list[Habit]:
    sites = [habits.site(side, rng) for _ in range(rng.choice([1, 1, 2, 3, 6]))]
    everyday = habits.everyday(donor)
    by_style: dict[str, list[Habit]] = {
        "slight": [habits.slight],
        "everyday": [everyday],
        "sites": sites,
        "one editor": [habits.one_editor(donor, rng)],
        "filters": [habits.retoucher(rng)],
        "mixed": [*sites[:2], everyday, everyday, habits.slight],
        "saves": [habits.qualities(rng)],
    }
    return by_style[style]


def _shoot(original: Pixels, rng: Random) -> bytes:
    if rng.random() > 0.06:
        return Encoder.pick(rng, 70, 99, only_jpeg=rng.random() < 0.6).encode(original)
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6  # a phone held upright
    on_its_side, saved = Image.fromarray(np.rot90(original)), io.BytesIO()
    on_its_side.save(saved, "JPEG", quality=rng.randint(85, 98), exif=exif)
    return saved.getvalue()


def _grow(
    root: bytes, chosen: list[Habit], style: str, files: dict[str, bytes], rng: Random
) -> Parents:
    """Derive images one by one. Files are named by their pixels, so that no two are the same."""
    tree: Parents = {}

    def add(data: bytes, parent: str | None) -> None:
        name = hashlib.sha256(decode(data).data).hexdigest()[:12]
        if name not in files:
            files[name], tree[name] = data, parent

    add(root, None)
    shape = rng.choices(["bushy", "star", "chain"], SHAPES.get(style, [8, 1, 1]))[0]
    children = rng.choices([rng.randint(0, 4), rng.randint(5, 13), rng.randint(14, 26)], [6, 14, 1])
    for _ in range(children[0] if tree else 0):
        names = list(tree)
        favourite = {"star": names[0], "chain": names[-1]}.get(shape)
        parent = favourite if favourite and rng.random() < 0.88 else rng.choice(names)
        add(rng.choice(chosen)(files[parent], rng), parent)
    return tree


def _lose_some(tree: Parents, rng: Random) -> Parents:
    """Some images were never found. Their children hang from the nearest ancestor that was."""
    share, root_lost = rng.choice([0, 0, 0, 0.15, 0.3]), rng.random() < 0.07 and len(tree) > 2
    lost = [name for name in tree if (rng.random() < share if tree[name] else root_lost)]
    for name in lost:
        above = tree.pop(name)
        tree.update({child: above for child, parent in tree.items() if parent == name})
    return tree
