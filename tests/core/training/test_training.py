import json
import shutil

import numpy as np
import pytest
from PIL import Image

from phylo_core import PhyloError, Work
from phylo_core.compare.learned.model import Model, shipped
from phylo_core.compare.learned.network import Network
from phylo_core.training.descent import Lesson, Recipe, train
from phylo_core.training.phylogeny_model import train_model
from phylo_core.training.shots import Sources
from phylo_core.training.simulator import simulate
from phylo_resources import PHOTOS
from planted import photo, random_forest


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for path in PHOTOS.glob("*.webp"):
        shutil.copy(path, folder)
    photo("cat", 400).rotate(180).save(folder / "fifth.png")
    return Sources.find(folder)


def test_too_few_photos_are_refused(tmp_path):
    with pytest.raises(PhyloError, match="at least five"):
        Sources.find(tmp_path)


def test_a_seed_fixes_a_case_whose_truth_names_its_files(sources, tmp_path):
    for name in "ab":
        simulate(sources, tmp_path / name, "7")
    truth, again = (json.loads((tmp_path / name / "truth.json").read_text()) for name in "ab")
    assert truth == again
    files = {path.name for path in (tmp_path / "a" / "images").iterdir() if Image.open(path).size}
    assert files == set(truth["parents"]) >= set(truth["parents"].values()) - {None}
    assert all(
        truth["parents"][n] in {*family, None} for family in truth["families"] for n in family
    )


def test_descent_learns_which_input_marks_the_true_edges():
    def lesson(seed):
        edges = np.array(np.nonzero(1 - np.eye(6)))
        goal = random_forest(seed, 6, 2)[edges[1]] == edges[0]
        inputs = np.random.default_rng(seed).normal(size=(len(goal), 4)).astype(np.float32)
        inputs[:, 1:3] += 4 * goal[:, None]
        return Lesson(inputs, goal, edges)

    network, unseen = (
        train(list(map(lesson, range(200))), Recipe((8, 8), 20, 0.1), seed=0),
        lesson(999),
    )
    assert unseen.probabilities(network(unseen.inputs)) == pytest.approx(1.0 * unseen.goal, abs=0.3)


def test_training_gives_a_model_shaped_like_the_one_that_ships(sources, tmp_path):
    (tmp_path / "model.npz").write_bytes(train_model(sources, tmp_path, 4, 1, Work()).to_bytes())
    with np.load(tmp_path / "model.npz") as arrays:
        for name in Model._fields:
            assert Network.unpack(arrays, name).first.shape == getattr(shipped(), name).first.shape
