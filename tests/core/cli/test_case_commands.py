import json
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from phylo_core import EXPORTS, cli
from planted import FAMILY, write_family


@pytest.fixture
def phylo(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds the case `c` of the images in `in`."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    write_family(Path("in"), FAMILY)

    def run(line):
        try:
            status = cli.run(shlex.split(line), None)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    run("analyze in --case c --rounds 5 --json first.json --examiner 'A. B.'")
    return run


def test_a_case_reopens_offline_and_its_evidence_is_found_again(phylo):
    Path("in").rename("moved")
    assert "This is the result saved at" in phylo("analyze --case c --json again.json").out
    assert Path("again.json").read_text() == Path("first.json").read_text()
    assert "can no longer be read" in phylo("analyze --case c --pdf out.pdf").err
    assert phylo("verify c").out.count("Missing: ") == 5
    shown = phylo("case c --find moved --compact").out
    assert "Found 5 moved files." in shown
    assert "Examiner: A. B." in shown
    assert "Exported: Result as JSON" in shown
    assert phylo("verify c").status == 0


def test_verify_recomputes_and_names_a_changed_file(phylo):
    result = phylo("verify c --recompute")
    assert (result.status, "the forests are the same" in result.out) == (0, True)
    Path("in/turned.jpg").write_bytes(b"other")
    result = phylo("verify c")
    assert (result.status, f"Changed: {Path('in/turned.jpg').absolute()}" in result.out) == (
        1,
        True,
    )
    assert "turned.jpg has changed" in phylo("analyze --case c --edges out.csv").err


def test_paths_are_added_and_removed_and_the_settings_kept(phylo):
    Path("in/coffee.jpg").rename("coffee.jpg")
    assert "5 files found" in phylo("analyze coffee.jpg --case c --json out.json").out
    assert json.loads(Path("out.json").read_text())["settings"]["rounds"] == 5
    assert "A run is unfinished" in phylo("case c --remove coffee.jpg").out
    assert "4 files found" in phylo("analyze --case c").out


def test_overrides_and_notes(phylo):
    shown = phylo("override c reverse smaller.jpg in/turned.jpg --reason 'Posted first'").out
    assert "smaller.jpg  [set by the analyst]" in shown
    assert "Their common ancestor is not in this set" not in shown
    assert "Reason: Posted first" in phylo("analyze --case c").out
    assert "analyst" not in phylo("override c undo 1").out
    phylo("note c turned.jpg --url https://example.org")
    sha256 = json.loads(Path("first.json").read_text())["sha256"]["turned.jpg"]
    assert "Note: Hello\nURL: https://example.org" in phylo(f"note c {sha256[:8]} --text Hello").out


def test_every_export_is_written(phylo):
    options = " ".join(f"--{kind} out.{kind}" for kind in EXPORTS)
    assert phylo(f"analyze --case c {options} --omit paths,log").status == 0
    assert all(Path(f"out.{kind}").stat().st_size for kind in EXPORTS)
    assert "astronaut" not in Path("out.edges").read_text()


def test_a_mistake_gives_a_message_with_its_cause(phylo):
    for line, status, cause in [
        ("analyze", 2, "give a PATH"),
        ("analyze in --omit faces", 2, "must be among pixels"),
        ("analyze --case gone", 1, "There is no case at"),
        ("analyze nowhere --case gone", 1, "No such file or folder"),
        ("analyze in --case gone --json gone", 1, "cannot both be written"),
        ("analyze in --case in/coffee.jpg", 1, "is not a Phylo case"),
        ("analyze in --json c", 1, "it is a case"),
        ("verify in", 1, "is not a Phylo case"),
        ("override c root turned.jpg", 1, "needs a reason"),
        ("override c reject turned.jpg --reason x", 1, "takes a parent and its child"),
        ("override c root nope.jpg --reason x", 1, "No image in the case is called nope.jpg"),
        ("override c undo", 1, "There is no override to undo"),
        ("case c --remove nope", 1, "not one of the case's sources"),
    ]:
        result = phylo(line)
        assert (line, result.status, cause in result.err) == (line, status, True)
    assert not Path("gone").exists()


def test_the_command_loads_no_database_or_typesetter_at_its_start():
    program = "import sys, phylo_core.cli; print({'sqlite3', 'typst'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_case_with_no_images_gives_every_export(phylo):
    Path("none").mkdir()
    options = " ".join(f"--{kind} out.{kind}" for kind in EXPORTS)
    assert phylo(f"analyze none --case empty {options} --omit paths").status == 0
    assert "0 files found" in phylo("analyze --case empty").out
    assert phylo("verify empty --recompute").status == 0
