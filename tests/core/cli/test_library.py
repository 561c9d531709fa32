import csv
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import ImageOps
from pypdf import PdfReader

from phylo_core import cli
from planted import photo

HOSTILE = "=1+1 #b[*x*] <b>.jpg"


@pytest.fixture
def phylo(tmp_path, monkeypatch, capsys):
    """Runs a command line beside `lib`, the library of `in`, and the queries in `q`."""

    def run(line):
        try:
            status = cli.run(line.split(), lambda *_: 0)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    monkeypatch.chdir(tmp_path)
    for folder in ("in", "q"):
        Path(folder).mkdir()
        Path(folder, "empty.jpg").touch()
    photo("cat", 200).save(Path("q", HOSTILE), quality=90)
    photo("rocket", 200).save("q/0012", "PNG")
    ImageOps.mirror(photo("cat", 200)).save("in/cat.jpg", quality=70)
    run.indexed = run("index in --library lib --jobs 2")
    return run


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_index_accounts_for_every_file(phylo):
    assert "2 files found: 1 indexed, 0 unchanged, 1 skipped" in phylo.indexed.out
    assert "empty.jpg: The file is empty" in phylo.indexed.out
    Path("in").rename("away")
    assert "Offline, and kept: 1 picture in" in phylo("index in --library lib").out
    assert "Forgot 2 files" in phylo("index in --library lib --forget").out
    assert "0012: no copy found" in phylo("search q --library lib").out


def test_search_prints_its_answer_and_changes_nothing(phylo):
    before, result = contents(), phylo("search q --library lib")
    assert (result.status, result.err) == (0, "")
    assert f"{HOSTILE}: 1 copy" in result.out
    assert "Mirrored left to right, JPEG 90 → 70" in result.out
    assert contents() == before


def test_json_has_each_query_its_hits_and_what_was_skipped(phylo):
    phylo("search q --library lib --json out")
    data = json.loads(Path("out").read_text())
    rocket, cat = data["results"]
    assert (data["format"], rocket["hits"], cat["query"], cat["related"]) == (1, [], HOSTILE, [])
    assert [hit["path"] for hit in cat["hits"]] == [str(Path("in/cat.jpg").absolute())]
    assert data["skipped"] == [{"path": "empty.jpg", "reason": "The file is empty"}]


def test_names_stay_text_in_a_spreadsheet(phylo):
    phylo("search q --library lib --csv out")
    rows = csv.DictReader(Path("out").read_text("utf-8-sig").splitlines())
    assert [(row["query"], row["result"]) for row in rows] == [
        ("'0012", "no copy"),
        (f"'{HOSTILE}", "copy"),
        ("empty.jpg", "skipped"),
    ]


@pytest.mark.parametrize("options", ["--box 0,0,150,120", "--method hash"])
def test_the_pdf_names_a_file_that_changed_since_it_was_indexed(phylo, options):
    photo("coffee").save("in/cat.jpg")
    assert phylo(f"search q --library lib --pdf out {options}").status == 0
    text = " ".join(" ".join(page.extract_text() for page in PdfReader("out").pages).split())
    for words in (
        HOSTILE,
        "no copy found",
        "has changed since it was indexed",
        "The file is empty",
    ):
        assert words in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("index typo --library new", "No such file or folder"),
        ("index in typo --library lib", "No such file or folder"),
        ("index in --library in", "not a Phylo library"),
        ("index in --library in/cat.jpg", "not a Phylo library"),
        ("index in --library no/lib", "does not exist"),
        ("index in --library new --model lib", "not a search model"),
        ("search q --library typo", "There is no library"),
        ("search typo --library lib", "No such file or folder"),
        ("search q --library lib --json lib", "Will not write"),
        ("search q --library lib --csv in/cat.jpg", "Will not write"),
        ("search q --library lib --csv q/empty.jpg", "Will not write"),
        ("search q --library lib --csv out --pdf out", "a file of their own"),
        ("search q --library lib --radius 3", "needs --method"),
        ("search q --library lib --method paper --radius 41", "from 0 to 40"),
        ("search q --library lib --box 1,2,3", "left, top, width and height"),
        ("search q --library lib --box 0,0,999,9", "must lie within"),
    ],
)
def test_a_mistake_is_explained_and_harms_nothing(phylo, line, message):
    before, result = contents(), phylo(line)
    assert result.status != 0
    assert message in result.err
    assert contents() == before
