import numpy as np
import pytest

from phylo_core import PhyloError
from phylo_core.search import features
from phylo_core.search.hashing import hamming, pack
from phylo_core.search.indexing import index
from phylo_core.search.kcca import kcca
from phylo_core.search.model import SHIPPED, Model
from phylo_core.search.nsph import GAMMA, PHI, laplacian, nsph
from phylo_core.search.searcher import Searcher
from phylo_core.training.search_model import main, train
from planted import photo

PIXELS = np.asarray(photo(side=112))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("feature", "bins"), [(features.hsv, 256), (features.lbp, 59)])
def test_the_published_features_are_rooted_histograms(feature, bins):
    assert feature(PIXELS).shape == (bins,)
    assert np.square(feature(PIXELS)).sum() == pytest.approx(1)


def test_steady_texture_ignores_turns_and_mirrors():
    for moved in (np.rot90(PIXELS), PIXELS[:, ::-1]):
        assert features.steady_lbp(moved.copy()) == pytest.approx(features.steady_lbp(PIXELS))


def test_kcca_finds_a_curved_relation_and_none_in_noise(rng):
    x, noise = rng.uniform(-1, 1, (2, 1200, 2))

    def correlation(y, rows):
        first, second = kcca(x[:600], y[:600], dimensions=1, landmarks=50, rng=rng)
        return np.corrcoef(first(x[rows]).T, second(y[rows]).T)[0, 1]

    assert correlation(np.c_[x[:, 0] ** 2, noise[:, 0]], np.s_[600:]) > 0.95
    assert correlation(noise, np.s_[:600]) < 0.4


def test_nsph_solves_the_equations_as_they_are_written(rng):
    z = rng.normal(size=(6, 80))
    a = np.eye(80) - 1 / 80
    b = np.linalg.inv(z @ a @ z.T + GAMMA * np.eye(6))
    h = np.linalg.eigh(laplacian(z.T) + PHI * (a - a @ z.T @ b @ z @ a))[1][:, 1:4]
    weights, offset = nsph(z.T, 3)
    assert np.abs(weights) == pytest.approx(np.abs(b @ z @ a @ h))
    assert (z.T @ weights + offset > 0).sum(axis=0).tolist() == [40, 40, 40]


@pytest.mark.parametrize("length", [40, 64, 300])
def test_hamming_counts_the_bits_that_differ(rng, length):
    bits = rng.random((9, length)) < 0.5
    assert hamming(pack(bits).T, pack(~bits[0])).tolist() == (bits == bits[0]).sum(axis=1).tolist()


def test_a_model_of_ones_own_is_seeded_and_stays_with_its_library(tmp_path):
    pictures = [np.asarray(photo(name, 100)) for name in ("astronaut", "cat", "coffee")]
    small = {"bits": 16, "long_bits": 70, "samples": 90, "landmarks": 70, "words": 32}
    first, again, other = (train(pictures, seed=seed, **small).to_bytes() for seed in (1, 1, 2))
    assert first == again != other
    assert Model.from_bytes(first).long.bits == 70
    (model := tmp_path / "model").write_bytes(first)
    photo().save(picture := tmp_path / "a.png")
    index(picture, library := tmp_path / "library", model=model)
    model.unlink()
    with Searcher(library, method="paper") as searcher:
        assert (searcher.bits, len(searcher.search_files(picture).answers[0].hits)) == (16, 1)
    with pytest.raises(PhyloError, match="another model"):
        index(picture, library, model=SHIPPED)


def test_training_without_pictures_is_refused(tmp_path, capsys):
    (tmp_path / "empty.jpg").touch()
    with pytest.raises(SystemExit, match="no picture to train on"):
        main([str(tmp_path), "--out", str(tmp_path / "model")])
    assert "Skipped empty.jpg: The file is empty" in capsys.readouterr().err
