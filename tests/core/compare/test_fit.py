import numpy as np
import pytest
from PIL import Image

from phylo_core.compare.learned.fit import QUICK, THOROUGH, fit
from phylo_core.compare.learned.residuals import MISSES
from phylo_core.compare.learned.sampling import pyramid
from phylo_core.compare.learned.tiles import cut
from phylo_core.images.files import File
from phylo_core.images.reader import read
from phylo_core.images.resize import rescaling
from planted import photo


def saved(image, path, **options):
    image.save(path, **options)
    return read(File(path, path.name))


def fitted(parent, child, backward, effort=THOROUGH):
    return fit(pyramid(parent[1]), cut(*child), child[0].size, backward, effort)


@pytest.mark.parametrize("kernel", [Image.LANCZOS, Image.BICUBIC, Image.BILINEAR])
@pytest.mark.parametrize("options", [{}, {"keep_rgb": True}])
def test_the_parent_misses_far_fewer_cells_than_the_grandparent(kernel, options, tmp_path):
    first = saved(photo("coffee", 600), tmp_path / "first.jpg", quality=95)
    second = saved(Image.fromarray(first[1]), tmp_path / "second.jpg", quality=70)
    smaller = Image.fromarray(second[1]).resize((510, 340), kernel)
    third = saved(smaller, tmp_path / "third.jpg", quality=85, **options)
    backward = rescaling((510, 340), (600, 400))
    near, far = (fitted(source, third, backward).features[MISSES] for source in (second, first))
    assert near < far - 2


def test_a_map_that_is_slightly_off_is_corrected(tmp_path):
    parent = saved(photo("cat", 450), tmp_path / "parent.jpg", quality=90)
    child = saved(Image.fromarray(parent[1][11:, 5:]), tmp_path / "child.jpg", quality=80)
    found = fitted(parent, child, np.array([[1, 0, 5.7], [0, 1, 10.5], [0, 0, 1]]), QUICK)
    assert found.backward @ [200, 150, 1] == pytest.approx([205, 161, 1], abs=0.05)


@pytest.mark.parametrize("effort", [QUICK, THOROUGH])
def test_any_map_gives_finite_features(effort, tmp_path):
    parent = saved(photo("cat", 450), tmp_path / "parent.jpg")
    child = saved(photo("rocket", 100), tmp_path / "child.png")
    rng = np.random.default_rng(0)
    for _ in range(60):
        angle, scales = rng.uniform(0, 7), np.exp(rng.uniform(-2, 1.5) + rng.uniform(-0.8, 0.8, 2))
        linear = (
            np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * scales
        )
        backward = np.vstack([np.c_[linear, rng.uniform(-50, 450, 2)], [0, 0, 1]])
        assert np.isfinite(fitted(parent, child, backward, effort).features).all()
