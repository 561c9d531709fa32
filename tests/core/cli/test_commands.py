import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from phylo_core import cli
from phylo_core.settings import METHODS
from planted import FAMILY, write_family

MATRIX = ",a,b,c\na,0,1,9\nb,8,0,2\nc,9,9,0\n"


@pytest.fixture
def phylo(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds an empty `in` and the matrix `m.csv`."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("m.csv").write_text(MATRIX)

    def run(line):
        windows = []
        try:
            status = cli.run(line.split(), lambda *request: windows.append(request) or 0)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, windows=windows)

    return run


def saved():
    return json.loads(Path("out.json").read_text())


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_analyze_prints_the_forest_and_keeps_nothing(phylo):
    write_family(Path("in"), FAMILY)
    before = contents()
    result = phylo("analyze in --method paper --trees 2")
    assert (result.status, result.err) == (0, "")
    assert "The fused forest has 2 trees" in result.out
    assert "└─ turned.jpg  Rotated 180°, JPEG 75 → 50" in result.out
    assert contents() == before


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_zero_one_and_two_images(phylo, method, count):
    truth = dict(list(FAMILY.items())[:count])
    write_family(Path("in"), truth)
    result = phylo(f"analyze in --method {method} --json out.json --pdf out.pdf")
    assert result.status == 0
    assert ("It takes two different images" in result.out) == (count < 2)
    assert saved()["forests"]["fusion"] == truth
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")


def test_bad_files_are_listed_and_the_run_goes_on(phylo):
    write_family(Path("in"), ["coffee.jpg"])
    Path("in/empty.jpg").touch()
    result = phylo("analyze in in/gone.jpg --json out.json")
    assert result.status == 0
    assert "3 files found: 1 analysed, 0 identical, 2 skipped" in result.out
    assert "empty.jpg: The file is empty" in result.out
    assert saved()["skipped"] == [
        {"path": "empty.jpg", "reason": "The file is empty"},
        {"path": "gone.jpg", "reason": "The file cannot be read: no such file or directory"},
    ]


def test_the_number_of_threads_does_not_change_the_result(phylo):
    write_family(Path("in"), FAMILY)
    assert phylo("analyze in --jobs 1").out == phylo("analyze in --jobs 3").out != ""


def test_options_become_settings(phylo):
    options = "--method paper --gamma 3 --noise 0.1 --rounds 5 --trees 1 --fuse AOK,E-AOB"
    phylo(f"analyze in --json out.json {options}")
    expected = {"gamma": 3, "noise": 0.1, "rounds": 5, "trees": 1, "fused": ["aok", "eaob"]}
    assert saved()["settings"].items() >= expected.items()


@pytest.mark.parametrize(
    "line",
    [
        "analyze in --json in/coffee.jpg",
        "analyze in --pdf in/../in/coffee.jpg",
        "analyze in --pdf link.pdf",
        "analyze in --json in/damaged.jpg",
        "analyze --pdf in/astronaut.jpg in/coffee.jpg",
        "reconstruct m.csv --json m.csv",
    ],
)
def test_an_output_never_replaces_evidence(phylo, line):
    write_family(Path("in"), ["astronaut.jpg", "coffee.jpg"])
    Path("in/damaged.jpg").write_bytes(b"\xff\xd8\xff")
    Path("link.pdf").symlink_to("in/coffee.jpg")
    before = contents()
    result = phylo(line)
    assert (result.status, contents()) == (1, before)
    assert "Will not write" in result.err


def test_an_earlier_output_is_replaced(phylo):
    Path("in/out.json").write_text("earlier")
    assert phylo("analyze in --json in/out.json").status == 0
    assert json.loads(Path("in/out.json").read_text())["format"] == 1


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("analyze gone", 1, "No such file or folder"),
        ("analyze in --json gone/out.json", 1, "the folder gone does not exist"),
        ("analyze in --pdf in", 1, "it is a folder"),
        ("analyze in --json out --pdf out", 1, "cannot both be written"),
        ("analyze in --rounds 0", 1, "The rounds must be"),
        ("analyze in --jobs 0", 2, "from 1 up"),
        ("reconstruct gone.csv", 1, "Cannot read gone.csv"),
        ("reconstruct m.csv --trees 4", 1, "4 trees among 3"),
        ("evaluate gone.json m.csv", 1, "Cannot read gone.json"),
    ],
)
def test_a_mistake_gives_a_message_with_its_cause(phylo, line, status, cause):
    result = phylo(line)
    assert (result.status, result.out) == (status, "")
    assert cause in result.err


def test_reconstruct_uses_the_names_in_the_matrix(phylo):
    assert "a\n└─ b\n   └─ c\n" in phylo("reconstruct m.csv --json out.json").out
    chain = {"a": None, "b": "a", "c": "b"}
    assert saved()["forests"] == dict.fromkeys(["aok", "aob", "eaob", "fusion"], chain)


def test_evaluate_prints_the_metrics_and_the_change_in_error(phylo):
    truth = {"a": None, "b": "a", "c": "b"}
    Path("truth.json").write_text(json.dumps({"parents": truth}))
    Path("out.json").write_text(
        json.dumps({"forests": {"aok": truth | {"c": "a"}, "fusion": truth}})
    )
    lines = [
        " ".join(line.split()) for line in phylo("evaluate out.json truth.json").out.split("\n")
    ]
    assert "AOK 1.000 0.333 0.500 0.667" in lines
    assert "Fusion against AOK n/a -100.0% -100.0% -100.0%" in lines


@pytest.mark.parametrize(
    ("line", "request_"),
    [("", ([], False)), ("in a.jpg", ([Path("in"), Path("a.jpg")], False)), ("demo", ([], True))],
)
def test_without_a_command_the_window_opens(phylo, line, request_):
    assert phylo(line).windows == [request_]


def test_the_commands_never_import_qt(family_folder, tmp_path):
    program = """
import sys
from phylo_gui.launch import main
print(main(), sorted({"PySide6", "pyqtgraph"} & sys.modules.keys()))
"""
    words = ["analyze", family_folder, "--method", "paper", "--pdf", tmp_path / "out.pdf"]
    output = subprocess.check_output([sys.executable, "-c", program, *words], text=True)
    assert output.splitlines()[-1] == "0 []"
