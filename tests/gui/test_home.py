"""The window of a user who has no home."""

from gui.test_start import TELL_AND_CLOSE, phylo


def test_the_demo_runs_and_leaves_nothing_behind(tmp_path):
    (blocked := tmp_path / "home").touch()
    (temporary := tmp_path / "temporary").mkdir()
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(blocked))
    variables = homes | {"TMPDIR": str(temporary), "QT_QPA_PLATFORM": "offscreen"}
    result = phylo(tmp_path, "demo", before=TELL_AND_CLOSE, **variables)
    assert result.stdout.startswith("16 files found: 16 analysed")
    assert not list(temporary.glob("phylo-*"))
