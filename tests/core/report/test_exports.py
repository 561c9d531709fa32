import csv
import json
import re
import shutil
from dataclasses import replace
from datetime import datetime
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from phylo_core import (
    EXPORTS,
    ROOT,
    Case,
    Contents,
    Details,
    Note,
    PhyloError,
    Reviewed,
    Settings,
    export,
    read_matrix,
    to_json,
)
from phylo_core.compare.donors import Donor
from phylo_core.relations import Overlap
from phylo_core.report.pdf_facts import facts
from phylo_core.report.text import analysis_text
from phylo_core.table import Table
from planted import FAMILY, write_family

ODD = '=1+1 <b>&"#.jpg'


def words(path):
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split())


def says(text, *phrases):
    return [phrase for phrase in phrases if "".join(phrase.split()) not in text] == []


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = write_family(tmp_path_factory.mktemp("secret-folder"), FAMILY)
    (folder / "coffee.jpg").rename(folder / ODD)
    (folder / "secret-empty.jpg").touch()
    with Case(tmp_path_factory.mktemp("case") / "case.phylo", create=True) as case:
        node = [image.name for image in case.run(folder, Settings(rounds=5)).images].index
        edge = node("turned.jpg"), node("smaller.jpg")
        case.override("confirm", *edge, reason=f"Seen in {folder}/smaller.jpg #panic()")
        case.set_details(Details(title="Viral *photo*", reference="14/27", examiner="A. Examiner"))
        note = Note(text="Like cropped.jpg", url="https://example.org/secret", account="@someone")
        case.set_note(case.result.images[0].sha256, note)
        yield case


@pytest.fixture(scope="module")
def related(paper_analysis):
    """The planted family, made to hold one of each relation."""
    top, crop, small, turn, coffee = map([i.name for i in paper_analysis.images].index, FAMILY)
    fused, odds = paper_analysis.forests["fusion"].copy(), np.zeros((6, 5))
    fused[crop], odds[small, turn], odds[turn, small] = ROOT, 0.5, 0.5
    analysis = replace(
        paper_analysis,
        reconstruction=replace(paper_analysis.reconstruction, forests={"fusion": fused}),
        comparison=replace(paper_analysis.comparison, kin=[[top, crop]]),
        shots=[(top, coffee)],
        probabilities=Table.of(odds, 0.0),
        donors=[Donor(coffee, small, (0, 0, 160, 100), (24, 24, 120, 60))],
        dates={top: [datetime(2020, 1, 1)], small: [datetime(2001, 1, 1)]},
        plain=[coffee],
    )
    analysis = Reviewed.of(analysis)
    vars(analysis)["overlaps"] = [Overlap(top, crop, (0, 0, 9, 9), (1, 1, 9, 9))]
    return analysis


def test_the_json_has_each_relation(related):
    data = json.loads(json.dumps(to_json(related)))
    assert list(map(len, data["families"])) == [4, 1]
    assert list(map(sorted, data["missing_ancestors"])) == [["astronaut.jpg", "cropped.jpg"]]
    assert data["undirected"] == [["smaller.jpg", "turned.jpg"]]
    assert (data["plain"], data["look_alikes"]) == (["coffee.jpg"], [[0, 1]])
    assert data["donors"][0].items() >= {"from": "coffee.jpg", "to": "smaller.jpg"}.items()
    assert data["overlaps"][0]["images"] == ["astronaut.jpg", "cropped.jpg"]
    assert data["anachronisms"][0]["image"] == "smaller.jpg"


def test_the_text_and_the_pdf_say_each_relation(related, tmp_path):
    export(related, tmp_path / "out", "pdf")
    for text in (words(tmp_path / "out"), "".join(analysis_text(related).split())):
        assert says(text, "common ancestor is not in this set", "do not show which came first")
        assert says(text, "appears to be pasted into", "share a region", "different shots")
        assert says(text, "claims 2001-01-01", "too plain or too small", "direction unknown")
    assert "(missing ancestor)\n├┄ " in analysis_text(related)
    about = facts(related)
    assert about["placeholders"] == 1
    assert about["regions"][0]["ends"][1]["outline"][::2] == [[0.1, 0.1], [0.6, 0.35]]


def test_the_report_has_what_the_analyst_added(case, tmp_path):
    export(case.result, tmp_path / "out", "pdf", case=case)
    text = words(tmp_path / "out")
    assert says(text, "Viral *photo*", "A. Examiner", "https://example.org/secret", "#panic()")
    assert says(text, "The analyst confirmed", "Set by the analyst", "Run finished", "Signature")
    assert says(text, "Measured error rates", "Synthetic", case.provenance["Model"])
    assert PdfReader(tmp_path / "out").pages[0].images
    assert case.log[-1].action == "Exported: PDF report"


def test_sections_can_be_left_out(case, tmp_path):
    parts = dict.fromkeys(["links", "algorithms", "notes", "log", "signature"], False)
    export(case.result, tmp_path / "out", "pdf", case=case, contents=Contents(**parts))
    text = words(tmp_path / "out")
    for phrase in ("What changed on", "Disagreements", "@someone", "Run finished", "Signature"):
        assert not says(text, phrase)
    assert says(text, "The analyst confirmed", "Left out")


@pytest.mark.parametrize("kind", [kind for kind in EXPORTS if kind != "png"])
def test_pixels_and_paths_are_really_left_out(case, tmp_path, kind):
    bare = Contents(pixels=False, paths=False)
    export(case.result, path := tmp_path / "out", kind, case=case, contents=bare)
    text = words(path) if kind == "pdf" else path.read_text()
    assert not [word for word in ("secret", ".jpg", "astronaut", "pytest") if word in text]
    assert not re.search(rb"/Subtype ?/Image|DCTDecode|data:", path.read_bytes())


def test_edges_name_who_made_them_and_stay_text(case, tmp_path):
    export(case.result, tmp_path / "out", "edges")
    rows = csv.DictReader((tmp_path / "out").read_text("utf-8-sig").splitlines())
    rows = {row["child"]: row for row in rows}
    assert rows[f"'{ODD}"]["relation"] == "root"
    turned = rows["turned.jpg"]
    assert (turned["parent"], turned["by"], turned["confidence"]) == ("smaller.jpg", "analyst", "")


def test_the_matrix_can_be_read_back(paper_analysis, tmp_path):
    export(paper_analysis, tmp_path / "out.csv", "matrix")
    costs, names = read_matrix(tmp_path / "out.csv")
    others = ~np.eye(5, dtype=bool)
    assert list(names) == [image.name for image in paper_analysis.images]
    assert (costs[others] == paper_analysis.costs.among(range(5))[others]).all()


def test_graphml_and_the_nist_graph_hold_the_forest(case, tmp_path):
    edges = {(p, c) for c, p in to_json(case.result)["forests"]["fusion"].items() if p}
    export(case.result, tmp_path / "graph", "graphml")
    graph = networkx.read_graphml(tmp_path / "graph")
    names = dict(graph.nodes(data="name"))
    assert ODD in names.values()
    assert {(names[parent], names[child]) for parent, child in graph.edges} == edges
    export(case.result, tmp_path / "nist", "nist")
    nist = json.loads((tmp_path / "nist").read_text())
    files = [node["file"] for node in nist["nodes"]]
    assert {(files[link["source"]], files[link["target"]]) for link in nist["links"]} == edges
    assert all(0 <= link["relationshipConfidenceScore"] <= 1 for link in nist["links"])


def test_a_drawing_replaces_an_earlier_drawing_but_no_other_image(related, tmp_path):
    export(related, tmp_path / "out.svg", "svg")
    assert len(ElementTree.parse(tmp_path / "out.svg").findall(".//{*}image")) == 5
    for _ in range(2):
        export(related, tmp_path / "out.png", "png")
    with Image.open(tmp_path / "out.png") as image:
        image.resize((50, 50)).save(tmp_path / "other.png")
    with pytest.raises(PhyloError, match="it is an image"):
        export(related, tmp_path / "other.png", "png")


def test_an_export_never_replaces_a_case(case, tmp_path):
    with pytest.raises(PhyloError, match="it is a case"):
        export(case.result, shutil.copy(case.path, tmp_path), "json")
