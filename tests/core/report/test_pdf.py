import hashlib
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from phylo_core import ROOT, PhyloError, Settings, analyze, export_pdf, to_json
from phylo_core.report import close_ups, pdf, pdf_forest
from phylo_core.report.contents import Contents
from phylo_core.report.exports import export
from phylo_core.report.pdf_facts import facts
from phylo_core.report.text import analysis_text
from phylo_core.settings import METHODS
from phylo_core.table import Table
from planted import FAMILY, photo, write_family

PAPER = Settings(method="paper")


def squeezed(text):
    """Where lines break and words are spaced is the typesetter's business."""
    return "".join(text.split())


class Report:
    def __init__(self, analysis, path):
        export_pdf(analysis, path)
        self.pdf = PdfReader(path)
        self.text = squeezed("".join(page.extract_text() for page in self.pdf.pages))

    def __contains__(self, phrase):
        return squeezed(phrase) in self.text


@pytest.fixture
def report_of(tmp_path_factory):
    return lambda analysis: Report(analysis, tmp_path_factory.mktemp("pdf") / "report.pdf")


@pytest.fixture(scope="module")
def report(paper_analysis, tmp_path_factory):
    return Report(paper_analysis, tmp_path_factory.mktemp("pdf") / "report.pdf")


def node_of(analysis, name):
    return [image.name for image in analysis.images].index(name)


def test_the_summary_counts_files_and_trees(report):
    assert "5 files found: 5 analysed, 0 identical, 0 skipped." in report
    assert "links 4 of the 5 different images into 1 family." in report
    assert "1 image is in no family." in report
    assert "The method used gives no confidence" in report


def test_pages_are_numbered_and_sections_bookmarked(report):
    assert f"page 2 of {len(report.pdf.pages)}" in report
    titles = {item.title for item in report.pdf.outline if not isinstance(item, list)}
    assert titles >= {"Summary", "Forest", "Disagreements", "Files", "Method", "Limits"}


def test_each_link_has_its_changes(report):
    for change in ["Cropped 10% left", "Scaled to 75%", "Rotated 180°", "JPEG 75 → 50"]:
        assert change in report


def test_each_file_has_its_full_sha256(report, family_folder):
    for name in FAMILY:
        assert f"{name} {hashlib.sha256((family_folder / name).read_bytes()).hexdigest()}" in report


def test_a_disagreement_says_who_chose_what(paper_analysis, report_of):
    forests = {name: paper_analysis.forests["fusion"].copy() for name in paper_analysis.forests}
    forests["aok"][node_of(paper_analysis, "cropped.jpg")] = ROOT
    disputed = replace(paper_analysis.reconstruction, forests=forests)
    report = report_of(replace(paper_analysis, reconstruction=disputed))
    assert "The algorithms disagree about 1 of the 5 images." in report
    assert "AOB, E-AOB and Fusion chose #1 astronaut.jpg" in report
    assert "AOK made it a root" in report


def test_confidence_is_rounded_down_and_never_certain(paper_analysis, report_of):
    probabilities = np.ones((6, 5))
    probabilities[:, node_of(paper_analysis, "cropped.jpg")] = 0.629
    report = report_of(replace(paper_analysis, probabilities=Table.of(probabilities, 0.0)))
    assert "Confidence 62%" in report
    assert "Confidence 99%" in report
    assert "1 of the 5 answers is weak" in report
    assert "gives no confidence" not in report


def test_the_crop_and_new_regions_are_outlined(paper_analysis, report_of):
    edge = node_of(paper_analysis, "astronaut.jpg"), node_of(paper_analysis, "cropped.jpg")
    marked = replace(paper_analysis.changes[edge], regions=((0, 160, 72, 80),))
    analysis = replace(paper_analysis, changes=paper_analysis.changes | {edge: marked})
    (link,) = (image["link"] for image in facts(analysis)["images"] if image["node"] == edge[1])
    assert link["regions"] == [[[0, 0.5], [0.25, 0.5], [0.25, 0.75], [0, 0.75]]]
    assert link["kept"] == pytest.approx(np.array([[[0.1, 0], [1, 0], [1, 1], [0.1, 1]]]), abs=0.01)
    assert "A solid outline shows" in report_of(analysis)


@pytest.mark.parametrize("method", METHODS)
def test_the_method_described_is_the_one_that_ran(family_folder, report_of, method):
    report = report_of(analyze(family_folder, Settings(method=method, rounds=7)))
    assert ("mean squared error" in report) == (method == "paper")
    assert ("neural network" in report) == (method == "learned")
    assert "Rounds of voting 7" in report


def test_odd_names_stay_text(tmp_path, report_of):
    shown = {
        "astronaut.jpg": '#panic("x") <b>*a*_ $=1+1$ \\ ].jpg',
        "cropped.jpg": "long-name-" * 20 + ".jpg",
    }
    write_family(tmp_path, shown)
    for name, odd in shown.items():
        (tmp_path / name).rename(tmp_path / odd)
    (tmp_path / "caf\udce9 @ref\n.jpg").touch()
    report = report_of(analyze(tmp_path, PAPER))
    assert all(name in report for name in shown.values())
    assert r"caf\xe9 @ref\n.jpg The file is empty" in report


@pytest.mark.parametrize("names", [[], ["coffee.jpg"]])
def test_too_few_images_still_give_a_report(tmp_path, report_of, names):
    report = report_of(analyze(write_family(tmp_path, names), PAPER))
    assert "It takes two different images" in report
    assert all(name in report for name in names)


def test_changed_evidence_is_refused_and_an_earlier_report_kept(tmp_path):
    analysis = analyze(write_family(tmp_path, ["coffee.jpg"]), PAPER)
    (tmp_path / "coffee.jpg").write_bytes((tmp_path / "coffee.jpg").read_bytes() + b"\0")
    (tmp_path / "report.pdf").write_text("earlier")
    with pytest.raises(PhyloError, match=r"coffee\.jpg has changed"):
        export_pdf(analysis, tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_text() == "earlier"


def test_a_link_cut_by_the_number_of_trees_is_no_missing_ancestor(tmp_path, report_of):
    names = ["astronaut.jpg", "smaller.jpg"]
    analysis = analyze(write_family(tmp_path, names), Settings(trees=2, rounds=5))
    data, report, text = to_json(analysis), report_of(analysis), analysis_text(analysis)
    assert (data["missing_ancestors"], data["unjoined"]) == ([], [])
    assert list(map(sorted, data["split_by_settings"])) == [names]
    assert facts(analysis)["placeholders"] == 0 and "missing ancestor" not in text.lower()
    assert "a family that the settings split" in report
    assert all("Setting the number of trees to 2 cut a link" in it for it in (report, text))


def test_a_link_cut_by_gamma_is_no_missing_ancestor(tmp_path):
    folder = write_family(tmp_path, [name for name in FAMILY if name != "coffee.jpg"])
    analysis = analyze(folder, Settings(gamma=0, fused=("aok",), rounds=5))
    assert to_json(analysis)["missing_ancestors"] == []
    assert "Setting γ to 0 cut a link" in analysis_text(analysis)


def test_a_number_of_trees_that_cannot_be_met_is_said(family_folder, report_of):
    analysis = analyze(family_folder, Settings(trees=1, rounds=5))
    assert sorted(to_json(analysis)["unjoined"]) == ["astronaut.jpg", "coffee.jpg"]
    for said in (report_of(analysis), analysis_text(analysis)):
        assert "set to 1, but Phylo’s forest has 2, since it found no link" in said


def test_a_plain_image_has_no_confidence(tmp_path, report_of):
    Image.new("RGB", (99, 99), "red").save(tmp_path / "flat.png")
    analysis = analyze(write_family(tmp_path, ["coffee.jpg"]), Settings(rounds=5))
    report = report_of(analysis)
    assert "flat.png" in analysis_text(analysis).splitlines()
    assert to_json(analysis)["confidence"] == {"flat.png": 0.5, "coffee.jpg": 1}
    assert "flat.png Too plain to compare" in report and "has no confidence" in report


def test_a_root_keeps_its_confidence_when_its_tree_goes_on(paper_analysis, report_of, monkeypatch):
    whole = pdf_forest.cut_into_panels
    monkeypatch.setattr(pdf_forest, "cut_into_panels", lambda *tree: [*whole(*tree)] * 2)
    odds = Table.of(np.full((6, 5), 0.629), 0.0)
    report = report_of(replace(paper_analysis, probabilities=odds))
    assert "root 62% more in part 2" in report
    assert "a bare percentage is the scale" in report


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        (Image.Transpose.ROTATE_180, "rotated 180°"),
        (Image.Transpose.FLIP_LEFT_RIGHT, "mirrored left to right"),
        (None, ""),
    ],
)
def test_a_shared_region_says_how_it_was_turned(tmp_path, report_of, turn, words):
    whole = photo("astronaut", 400)
    whole.crop((0, 0, 270, 310)).save(tmp_path / "left.png")
    right = whole.crop((120, 50, 400, 400))
    (right if turn is None else right.transpose(turn)).save(tmp_path / "right.png")
    analysis = analyze(tmp_path)
    ending = f".png it is {words}." if words else "that the other lacks."
    assert analysis_text(analysis).endswith(ending) and ending in report_of(analysis)


def test_a_tiny_change_is_enlarged_in_both_images(tmp_path, report_of):
    photo("astronaut", 400).save(tmp_path / "a.png")
    edited = photo("astronaut", 400).crop((40, 0, 400, 400)).transpose(Image.Transpose.ROTATE_180)
    edited.paste((0, 255, 0), (200, 100, 210, 110))
    edited.save(tmp_path / "b.jpg", quality=95)
    analysis = analyze(tmp_path)
    edge = node_of(analysis, "a.png"), node_of(analysis, "b.jpg")

    def marked(*regions):
        return replace(analysis, changes={edge: replace(analysis.changes[edge], regions=regions)})

    tiny = marked((200, 100, 10, 10))
    before, after = close_ups.views(*(analysis.images[n] for n in edge), tiny.changes[edge])
    difference, middle = np.abs(before.astype(int) - after).max(axis=2), len(after) // 2
    assert difference[middle, middle] > 80 and np.median(difference) < 8
    assert "Close-up" in report_of(tiny)
    assert "Close-up" not in report_of(marked((100, 100, 150, 150)))
    export(tiny, tmp_path / "bare.pdf", "pdf", contents=Contents(pixels=False))
    assert not any(page.images for page in PdfReader(tmp_path / "bare.pdf").pages)


def test_the_text_lists_lone_images_without_gaps(tmp_path):
    for name in ("astronaut", "cat", "coffee"):
        photo(name).save(tmp_path / f"{name}.png")
    assert analysis_text(analyze(tmp_path)).split("\n\n")[2].count(".png") == 3


def bookmarks(pdf, items):
    """Their titles as they nest, once each is known to lead to the page that bears it."""
    for item in items:
        if isinstance(item, list):
            yield list(bookmarks(pdf, item))
        else:
            page = pdf.pages[pdf.get_destination_page_number(item)]
            assert squeezed(item.title) in squeezed(page.extract_text())
            yield item.title


def test_a_report_set_in_parts_says_the_same(report, report_of, paper_analysis, monkeypatch):
    monkeypatch.setattr(pdf, "IMAGES_AT_ONCE", 2)
    bound = report_of(paper_analysis)
    pages = bound.pdf.pages
    assert len(pages) > len(report.pdf.pages)
    for number, page in enumerate(pages, 1):
        assert squeezed(f"page {number} of {len(pages)}") in squeezed(page.extract_text())
        assert len(page.extract_text().splitlines()) > 2
    whole, parts = (list(bookmarks(it.pdf, it.pdf.outline)) for it in (report, bound))
    assert parts == whole
    for image in paper_analysis.images:
        for phrase in (image.name, image.sha256):
            assert bound.text.count(phrase) == report.text.count(phrase)
    assert bound.text.count("ofthevotes") == report.text.count("ofthevotes")
    files = next(item for item in bound.pdf.outline if getattr(item, "title", "") == "Files")
    listed = re.search(r"Files\.+(\d+)", bound.text)
    assert int(listed[1]) == bound.pdf.get_destination_page_number(files) + 1
    stored = {link.idnum for it in pages for link in it["/Resources"].get("/XObject", {}).values()}
    assert len(stored) == len(paper_analysis.images)
