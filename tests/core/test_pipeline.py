import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageFilter

from phylo_core import ROOT, Settings, Work, analyze, make_sample, to_json
from phylo_core.compare.learned import walk
from planted import photo


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    truth = make_sample(folder)
    return folder, truth, analyze(folder)


def fused(folder):
    return to_json(analyze(folder))["forests"]["fusion"]


def test_every_algorithm_finds_the_sample_forest(sample):
    _, truth, analysis = sample
    forests = to_json(analysis)["forests"]
    assert list(forests) == ["aok", "aob", "eaob", "likeliest", "fusion"]
    assert all(forest == truth for forest in forests.values())


def test_each_images_probabilities_add_up_to_one(sample):
    *_, analysis = sample
    for node in range(len(analysis.images)):
        assert sum(analysis.probabilities.column(node).values()) == pytest.approx(1)
    assert np.median([analysis.confidence(node) for node in range(len(analysis.images))]) > 0.95


def test_names_order_and_workers_change_nothing(sample, tmp_path):
    folder, truth, analysis = sample
    copies = [shutil.copy(folder / name, tmp_path / f"{99 - n}") for n, name in enumerate(truth)]
    with ThreadPoolExecutor(3) as pool:
        again = analyze(copies, work=Work(pool))
    assert again.costs == analysis.costs
    assert all(
        np.array_equal(again.forests[key], forest) for key, forest in analysis.forests.items()
    )


def test_a_family_comes_out_as_it_does_alone(sample):
    folder, _, analysis = sample
    among, alone = to_json(analysis), to_json(analyze(sorted(folder.glob("coffee*"))))
    for name, confidence in alone["confidence"].items():
        assert alone["forests"]["fusion"][name] == among["forests"]["fusion"][name]
        assert confidence == pytest.approx(among["confidence"][name], abs=0.02)


def test_a_known_number_of_trees_cuts_across_families(sample):
    forests = analyze(sample[0], Settings(trees=6)).forests
    assert {np.count_nonzero(forest == ROOT) for forest in forests.values()} == {6}


def test_progress_never_goes_back_and_shows_compiling(sample):
    seen = []
    analyze(sample[0], work=Work(progress=seen.append))
    fractions = [progress.fraction for progress in seen]
    assert np.diff(fractions).min() > -1e-9
    assert fractions[-1] > 0.95
    assert any("Compiling" in progress.stage.name for progress in seen)


def test_a_site_saving_its_own_output_makes_a_chain(tmp_path):
    photo("coffee", 600).save(tmp_path / "0.jpg", quality=94)
    for number in range(1, 6):
        Image.open(tmp_path / f"{number - 1}.jpg").save(tmp_path / f"{number}.jpg", quality=85)
    assert fused(tmp_path) == {f"{n}.jpg": f"{n - 1}.jpg" if n else None for n in range(6)}


def test_a_png_that_was_once_a_jpeg_is_read_by_its_former_table(tmp_path):
    (original := photo("astronaut", 512)).save(tmp_path / "first.png")
    for quality in (12, 40):
        original.save(saved := io.BytesIO(), "JPEG", quality=quality)
        Image.open(saved).save(tmp_path / f"{quality}.png")
    assert fused(tmp_path) == {"first.png": None, "12.png": "first.png", "40.png": "first.png"}


def test_a_smooth_picture_is_aligned_without_keypoints(tmp_path):
    photo("rocket", 640).filter(ImageFilter.GaussianBlur(9)).save(tmp_path / "a.jpg", quality=92)
    Image.open(tmp_path / "a.jpg").resize((300, 300)).save(tmp_path / "b.jpg", quality=70)
    assert fused(tmp_path) == {"a.jpg": None, "b.jpg": "a.jpg"}


def test_a_tiny_picture_is_one_family_with_its_tinier_copy(tmp_path):
    photo("astronaut", 36).save(tmp_path / "a.png")
    photo("astronaut", 36).resize((27, 27)).save(tmp_path / "b.jpg", quality=85)
    assert len(analyze(tmp_path).families) == 1


def test_a_large_family_is_walked_rather_than_paired(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "ALL_PAIRS_UP_TO", 0)
    rng, truth = np.random.default_rng(0), {"0.jpg": None}
    photo("astronaut", 400).save(tmp_path / "0.jpg", quality=92)
    for number in range(1, 40):
        truth[f"{number}.jpg"] = parent = f"{rng.integers(number)}.jpg"
        image = Image.open(tmp_path / parent)
        image = image.crop((*rng.integers(1, 8, 2), *(image.size - rng.integers(1, 8, 2))))
        image.save(tmp_path / f"{number}.jpg", quality=int(rng.integers(60, 90)))
    assert fused(tmp_path) == truth
