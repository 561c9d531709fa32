from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from pypdf import PdfReader

from phylo_core import ROOT, Override, PhyloError, Settings, Work, export, to_json
from phylo_core.case.records import KINDS, ON_EDGES
from phylo_core.case.review import review
from phylo_core.pipeline import conclude
from phylo_core.report.pdf_facts import facts
from phylo_core.report.text import analysis_text
from phylo_core.table import Table
from planted import is_forest


def override(case, kind, *names):
    nodes = [[image.name for image in case.result.images].index(f"{n}.jpg") for n in names]
    return case.override(kind, *reversed(nodes), reason="Known")


def parents(result):
    return to_json(result)["forests"]["fusion"]


def test_a_rejected_link_goes_both_ways_and_undo_brings_it_back(case):
    before = to_json(case.result)
    result = override(case, "reject", "smaller", "turned")
    assert parents(result)["turned.jpg"] != "smaller.jpg"
    assert parents(result)["smaller.jpg"] != "turned.jpg"
    assert to_json(result)["machine_forests"] == before["forests"]
    assert to_json(case.undo()) == before
    assert case.log[-1].action == "Override 1 undone"


@pytest.mark.parametrize("kind", ["reject", "exclude"])
@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ({"astronaut": -1, "cropped": -3}, "astronaut.jpg"),
        ({"astronaut": 1, "cropped": -3}, None),
        ({"astronaut": -1, "cropped": -8.5}, "cropped.jpg"),
    ],
    ids=["grandparent", "none", "close runner-up"],
)
def test_a_lost_parent_is_replaced_only_by_one_with_support(case, kind, costs, expected):
    machine = case.result.machine
    nodes = {image.name.removesuffix(".jpg"): n for n, image in enumerate(machine.images)}
    child, parent = nodes["turned"], nodes["smaller"]
    column = {parent: -9} | {nodes[name]: cost for name, cost in costs.items()}
    planted = replace(
        machine.comparison,
        costs=Table(np.inf, {**machine.costs.columns, child: column}),
        maps=machine.comparison.maps
        | {(n, child): machine.comparison.map(n, child) for n in column},
    )
    lower, upper = (machine.images[node].sha256 for node in (child, parent))
    images = (lower, upper) if kind == "reject" else (upper, None)
    made = Override(1, kind, *images, "Known", datetime.now(UTC))
    result = review(conclude(replace(machine, comparison=planted)), [made], Work())
    assert parents(result)["turned.jpg"] == expected
    assert ("dates from before" in analysis_text(result)) == (expected != "cropped.jpg")


def test_an_assertion_is_obeyed_and_has_no_confidence(case):
    data = to_json(override(case, "reverse", "smaller", "turned"))
    assert {forest["smaller.jpg"] for forest in data["forests"].values()} == {"turned.jpg"}
    assert (data["asserted"], data["confidence"]["smaller.jpg"]) == (["smaller.jpg"], None)
    assert data["confidence"]["turned.jpg"] < 0.5
    assert "rotated 180°" in data["changes"]["smaller.jpg"]["summary"].lower()


def test_a_pinned_root_survives_a_further_run(case):
    override(case, "root", "cropped")
    assert parents(case.run(settings=Settings(rounds=6)))["cropped.jpg"] is None


def test_an_excluded_image_is_linked_to_nothing(case):
    data = to_json(override(case, "exclude", "smaller"))
    assert "smaller.jpg" not in data["forests"]["fusion"].values()
    assert ["smaller.jpg"] in data["families"]
    assert data["excluded"] == ["smaller.jpg"]


def test_cycles_and_contradictions_are_refused_with_the_reason(case):
    override(case, "confirm", "astronaut", "smaller")
    override(case, "confirm", "smaller", "turned")
    override(case, "exclude", "cropped")
    before = to_json(case.result)
    for request, cause in {
        ("confirm", "turned", "astronaut"): "astronaut.jpg → smaller.jpg → turned.jpg → astronaut",
        ("root", "turned"): "smaller.jpg is set as the parent of turned.jpg, by override 2",
        ("reject", "turned", "smaller"): "by override 2",
        ("exclude", "astronaut"): "by override 1",
        ("confirm", "cropped", "astronaut"): "cropped.jpg is excluded",
        ("confirm", "turned", "turned"): "its own parent",
        ("confirm", "turned"): "takes a parent and its child",
    }.items():
        with pytest.raises(PhyloError, match=cause):
            override(case, *request)
    with pytest.raises(PhyloError, match="needs a reason"):
        case.override("root", 0, reason=" ")
    assert to_json(case.result) == before


def test_unrelated_images_cannot_be_linked(case):
    coffee = next(i.name for i in case.result.images if i.name.startswith("coffee"))
    with pytest.raises(PhyloError, match="could not be aligned"):
        override(case, "confirm", coffee.removesuffix(".jpg"), "astronaut")


def test_an_override_of_an_image_that_has_left_is_kept_but_does_not_apply(case, evidence):
    override(case, "root", "turned")
    (evidence / "turned.jpg").unlink()
    assert [made["applies"] for made in to_json(case.run())["overrides"]] == [False]


@pytest.mark.parametrize("seed", range(20))
def test_any_overrides_that_are_accepted_hold_in_every_forest(paper_analysis, seed):
    rng, hashes = np.random.default_rng(seed), [image.sha256 for image in paper_analysis.images]
    made = []
    for number in range(5):
        kind, (image, parent) = rng.choice(KINDS), rng.choice(hashes, 2, replace=False)
        parent = parent if kind in ON_EDGES else None
        made.append(Override(number, kind, image, parent, "Known", datetime.now(UTC)))
    settings = Settings(method="paper", rounds=3, trees=[None, 1, 2, 4][seed % 4])
    result = review(replace(paper_analysis, settings=settings), made, Work())
    demands = result.constraints
    for forest in result.forests.values():
        edges = {(parent, child) for child, parent in enumerate(forest) if parent != ROOT}
        assert is_forest(forest, np.zeros((5, 5)))
        assert all(forest[child] == parent for child, parent in demands.parents.items())
        assert edges <= set(result.changes) - set(demands.rejected)
        assert not set(forest) & set(result.excluded)


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_pinned_root_gets_its_family_under_it(case, method):
    case.run(settings=Settings(method=method, rounds=5))
    (family,) = (kin for kin in to_json(case.result)["families"] if "smaller.jpg" in kin)
    found = parents(result := override(case, "root", "smaller"))
    assert [name for name in family if found[name] is None] == ["smaller.jpg"]
    assert len(family) > 1 and len(result.asserted) == 1


def test_a_tree_that_was_split_off_has_no_missing_ancestor(case, tmp_path):
    while parent := parents(case.result)["turned.jpg"]:
        result = override(case, "reject", parent.removesuffix(".jpg"), "turned")
    export(result, tmp_path / "report.pdf", "pdf")
    pdf = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert to_json(result)["missing_ancestors"] == []
    assert "Family 1: 4 images" in pdf and "from an ancestor that is not" not in pdf
    text = analysis_text(result)
    assert "Split by the analyst" in text and "missing ancestor" not in text.lower()


@pytest.mark.parametrize("pair", [("cropped", "turned"), ("turned", "smaller")])
def test_only_a_link_that_is_there_can_be_reversed(case, pair):
    with pytest.raises(PhyloError, match=f"{pair[0]}.jpg is not the parent of {pair[1]}.jpg"):
        override(case, "reverse", *pair)
    assert not case.overrides


def test_the_report_lists_the_algorithms_own_answers(case, tmp_path):
    def rows(result):
        return {image["name"]: image for image in facts(result)["images"]}

    before = rows(case.result)["turned.jpg"]["own"]
    after = rows(result := override(case, "reject", "smaller", "turned"))
    assert after["turned.jpg"]["own"] == before | {"answers": [after["smaller.jpg"]["number"]] * 5}
    export(result, tmp_path / "report.pdf", "pdf")
    pdf = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert f"Movedbyanoverride{after['smaller.jpg']['number'] * 5}" in "".join(pdf.split())
