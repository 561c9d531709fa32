"""Small pictures and matrices whose true history is known."""

import numpy as np
from PIL import Image, ImageOps

from phylo_core import ROOT
from phylo_resources import PHOTOS

# Each file's parent, and its edit and quality; a root is a bundled photo of the same name.
FAMILY = {
    "astronaut.jpg": None,
    "cropped.jpg": "astronaut.jpg",
    "smaller.jpg": "astronaut.jpg",
    "turned.jpg": "smaller.jpg",
    "coffee.jpg": None,
}
EDITS = {
    "cropped.jpg": (lambda image: ImageOps.crop(image, (32, 0, 0, 0)), 80),
    "smaller.jpg": (lambda image: ImageOps.scale(image, 0.75), 75),
    "turned.jpg": (lambda image: image.rotate(180), 50),
}


def photo(name="astronaut", side=320):
    with Image.open(PHOTOS / f"{name}.webp") as image:
        return ImageOps.contain(image.convert("RGB"), (side, side))


def write_family(folder, names):
    """Write some of `FAMILY`, parents first."""
    for name in names:
        if FAMILY[name] is None:
            photo(name.removesuffix(".jpg")).save(folder / name, quality=92)
        else:
            edit, quality = EDITS[name]
            with Image.open(folder / FAMILY[name]) as parent:
                edit(parent).save(folder / name, quality=quality)
    return folder


def random_costs(seed, size, *, ties=False, missing=0.0):
    """Costs of either sign, infinite on the diagonal and for a share of the pairs."""
    rng = np.random.default_rng(seed)
    costs = rng.integers(-2, 3, (size, size)) if ties else rng.uniform(-3, 3, (size, size))
    return np.where((rng.random((size, size)) < missing) | np.eye(size, dtype=bool), np.inf, costs)


def random_forest(seed, size, trees):
    """Every parent comes before its children, and the first nodes are the roots."""
    rng = np.random.default_rng(seed)
    return np.array([ROOT if node < trees else rng.integers(node) for node in range(size)])


def planted_costs(seed, size, trees):
    """A forest, and costs in which its edges are about 1 and all others about 20."""
    forest = random_forest(seed, size, trees)
    costs = np.random.default_rng(seed).uniform(20, 21, (size, size))
    costs[forest[trees:], np.arange(trees, size)] = np.linspace(1, 2, size - trees)
    return forest, costs


def count_roots(forest):
    return int(np.count_nonzero(np.asarray(forest) == ROOT))


def total_cost(costs, forest):
    return sum(costs[parent, child] for child, parent in enumerate(forest) if parent != ROOT)


def is_forest(forest, costs):
    """Whether there is no cycle, and every edge exists."""
    above = list(range(len(costs)))
    for _ in costs:
        above = [forest[node] for node in above if forest[node] != ROOT]
    return len(forest) == len(costs) and not above and np.isfinite(total_cost(costs, forest))
