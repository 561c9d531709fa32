from random import Random

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps

from phylo_core.search.indexing import index
from phylo_core.search.searcher import Searcher
from phylo_core.training.overlays import lettering
from planted import photo


def pasted(image):
    page = photo("rocket", 480)
    page.paste(image.resize((200, 200)), (250, 60))
    return page


def bent(image):
    side = image.width
    halves = [(0, 0, side, 150), (0, 150, side, side)]
    rows = [(0, 0, 0, 156, side, 145, side, 0), (0, 156, 0, side, side, side, side, 145)]
    mesh = list(zip(halves, rows, strict=True))
    return image.transform(image.size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC)


COPIES = {
    "same": lambda image: image,
    "cropped": lambda image: image.crop((100, 20, 280, 200)),
    "mirrored": ImageOps.mirror,
    "turned": lambda image: image.rotate(90),
    "tilted": lambda image: image.rotate(20, Image.Resampling.BICUBIC),
    "small": lambda image: image.reduce(3),
    "grey": ImageOps.grayscale,
    "dark": lambda image: ImageEnhance.Brightness(image).enhance(0.6),
    "lettered": lambda image: Image.fromarray(lettering(np.asarray(image), Random(1))),
    "pasted": pasted,
    "bent": bent,
}


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    """`query.jpg`, and `library` of `pictures`: its `copies` and two other photos. Read-only."""
    folder = tmp_path_factory.mktemp("collection")
    (folder / "pictures" / "copies").mkdir(parents=True)
    photo().save(folder / "query.jpg", quality=92)
    for name, edit in COPIES.items():
        edit(photo()).save(folder / "pictures" / "copies" / f"{name}.jpg", quality=80)
    for name in ("cat", "coffee"):
        photo(name).save(folder / "pictures" / f"{name}.png")
    index(folder / "pictures", folder / "library")
    return folder


@pytest.fixture(scope="session")
def searcher(collection):
    with Searcher(collection / "library") as opened:
        yield opened
