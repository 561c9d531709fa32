import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from phylo_core import PhyloError, Settings, analyze, to_json
from phylo_core.report.data import encode, read_forests
from phylo_core.table import Table
from planted import FAMILY, write_family


def test_the_json_gives_the_planted_forest_and_its_changes(paper_analysis):
    data = json.loads(encode(to_json(paper_analysis)))
    assert list(data["forests"]) == ["aok", "aob", "eaob", "fusion"]
    assert data["forests"]["fusion"] == FAMILY
    assert data["changes"].keys() == {name for name, parent in FAMILY.items() if parent}
    crop = data["changes"]["cropped.jpg"]
    assert crop["matrix"] == pytest.approx(np.array([[1, 0, -32], [0, 1, 0]]), abs=0.2)
    assert (crop["jpeg_quality"], crop["summary"]) == (80, "Cropped 10% left, JPEG 92 → 80")
    assert "confidence" not in data


def test_confidence_is_the_probability_of_the_fused_parent(paper_analysis):
    probabilities = np.zeros((6, 5))
    probabilities[paper_analysis.forests["fusion"], range(5)] = 0.75
    data = to_json(replace(paper_analysis, probabilities=Table.of(probabilities, 0.0)))
    assert data["confidence"] == dict.fromkeys(FAMILY, 0.75)


def test_files_with_the_same_pixels_hang_off_the_first_by_sha256(tmp_path):
    with Image.open(write_family(tmp_path, ["coffee.jpg"]) / "coffee.jpg") as image:
        image.save(tmp_path / "copy.png")
    hashes = {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in tmp_path.iterdir()}
    first, second = sorted(hashes, key=hashes.get)
    data = to_json(analyze(tmp_path, Settings(method="paper")))
    assert (data["sha256"], data["identical"]) == (hashes, [[first, second]])
    assert all(forest == {first: None, second: first} for forest in data["forests"].values())
    assert data["changes"][second]["summary"] == "The same pixels"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("data", [FAMILY, {"parents": FAMILY}, {"forests": {"fusion": FAMILY}}])
def test_the_ways_a_forest_is_saved(tmp_path, data, encoding):
    (tmp_path / "truth.json").write_text(json.dumps(data), encoding)
    assert list(read_forests(tmp_path / "truth.json").values()) == [FAMILY]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is not JSON"), ("[0, 1]", "holds no forest"), ('{"parents": {"1": 0}}', "in quotes")],
)
def test_what_is_not_a_forest_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "truth.json").write_text(text)
    with pytest.raises(PhyloError, match=cause):
        read_forests(tmp_path / "truth.json")
