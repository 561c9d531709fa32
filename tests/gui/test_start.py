"""The window as a process: what it says when it cannot start, and how it ends."""

import os
import subprocess
import sys

import pytest

from phylo_core import Case, PhyloError, Settings
from phylo_gui import system

LAUNCH = "from phylo_gui.launch import main; raise SystemExit(main())"
CLOSE_WHILE_READING = """
import sys
from phylo_gui.window import Window
show = Window.show
Window.show = lambda window: (show(window), window.session.file_read.connect(window.close))
import atexit; atexit.register(lambda: print("pyqtgraph" in sys.modules))
"""
TELL_AND_CLOSE = """
from phylo_gui.window import Window
show = Window.show
def tell(window):
    print(window.tally.text())
    window.close()
Window.show = lambda w: (show(w), w.session.analyser.finished.connect(lambda: tell(w)))
"""


def phylo(tmp_path, *words, before="", **variables):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {key: value for key, value in os.environ.items() if key not in unset}
    env |= {
        "XDG_CONFIG_HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
        "HOME": str(tmp_path),
        **variables,
    }
    command = [sys.executable, "-c", before + LAUNCH, *words]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_no_display_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(PhyloError, match="There is no display"):
        system.check_system()


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library)
    with pytest.raises(PhyloError, match=r"libxcb-cursor\.so\.0.*apt install libxcb-cursor0$"):
        system.check_system()


def test_a_platform_that_fails_gives_a_message_and_no_abort(tmp_path):
    result = phylo(tmp_path, QT_QPA_PLATFORM="absent")
    assert result.returncode == 1
    assert result.stderr.startswith("phylo: Cannot open the display (QT_QPA_PLATFORM=absent)")


def test_closing_the_demo_during_its_run_exits_cleanly(tmp_path):
    result = phylo(tmp_path, "demo", before=CLOSE_WHILE_READING, QT_QPA_PLATFORM="offscreen")
    assert (result.returncode, result.stdout) == (0, "False\n")
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.rglob("*.phylo"))


def test_a_case_opens_from_the_command_line(tmp_path, photos):
    with Case(tmp_path / "one.phylo", create=True) as case:
        case.run(photos, Settings(method="paper"))
    result = phylo(tmp_path, case.path, before=TELL_AND_CLOSE, QT_QPA_PLATFORM="offscreen")
    assert result.stdout.startswith("6 files found: 4 analysed")
