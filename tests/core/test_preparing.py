"""The first run, whose kernels are compiled by helper processes."""

import os
import subprocess
import sys
import threading
from importlib import import_module

import pytest

from phylo_core import CancelledError, Work
from phylo_core.stages.side_by_side import side_by_side
from phylo_core.work import Stage

JOBS = """
import os, time
from pathlib import Path
def mark(number):
    Path(__file__).with_name(f"{number}.done").touch(exist_ok=False)
def hang(number):
    Path(__file__).with_name(f"{os.getpid()}.pid").touch()
    time.sleep(600)
"""
UNGUARDED_SCRIPT = """
import pathlib, sys, phylo_core
from phylo_core.stages import preparing
preparing.cores = lambda: 2
phylo_core.make_sample(pathlib.Path("sample"))
phylo_core.analyze("sample")
print("compiled here:", "numba.np.linalg" in sys.modules)
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "helper_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("helper_jobs")
    del sys.modules["helper_jobs"]


def test_helpers_do_every_job_and_import_nothing_from_the_current_folder(
    jobs, tmp_path, monkeypatch
):
    (evidence := tmp_path / "evidence").mkdir()
    (evidence / "helper_jobs.py").write_text("raise SystemExit")
    monkeypatch.chdir(evidence)
    side_by_side(jobs.mark, 5, 2)
    assert sorted(path.stem for path in tmp_path.glob("*.done")) == list("01234")


@pytest.mark.parametrize("program", ["phylo", "python-that-is-gone"])
def test_without_a_python_the_jobs_are_left_undone(jobs, tmp_path, monkeypatch, program):
    (tmp_path / "phylo").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    side_by_side(jobs.mark, 1, 1)
    assert not list(tmp_path.glob("*.done"))


def test_a_cancel_ends_the_helpers(jobs, tmp_path):
    class OnceBegun(threading.Event):
        def is_set(self):
            return any(tmp_path.glob("*.pid"))

    with pytest.raises(CancelledError):
        Work(cancel=OnceBegun()).map(Stage(""), lambda n: side_by_side(jobs.hang, n, n), [1])
    (helper,) = tmp_path.glob("*.pid")
    with pytest.raises(ProcessLookupError):
        os.kill(int(helper.stem), 0)


def test_helpers_compile_all_that_a_first_analysis_needs(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    said = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=env, text=True)
    assert said == "compiled here: False\n"
