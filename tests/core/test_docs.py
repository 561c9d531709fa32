"""The examples of docs/api.md run, and print what their comments say."""

import re
from pathlib import Path

API = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_examples_run_as_one_script(tmp_path, monkeypatch, capsys):
    script = "\n".join(re.findall(r"```python\n(.*?)```", API.read_text("utf-8"), re.DOTALL))
    monkeypatch.chdir(tmp_path)
    exec(script, {})
    promised = re.findall(r"print\(.*\)  # (.*?)(?:, which .*)?$", script, re.MULTILINE)
    assert promised and {*promised, "Stopped"} <= set(capsys.readouterr().out.splitlines())
