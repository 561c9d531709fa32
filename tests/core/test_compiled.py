"""Kernels in fresh processes: when they compile, and when numba is not needed at all."""

import os
import pickle
import subprocess
import sys

import pytest

from phylo_core.forests import edmonds

INNER = """
from phylo_core.compiled import kernel
@kernel
def step(value):
    return value + {}
"""
OUTER = """
from inner import step
from phylo_core.compiled import kernel
@kernel
def twice(value):
    return step(step(value))
"""
COMPILED = "'numba.np.linalg' in sys.modules"


@pytest.fixture
def python(tmp_path):
    (tmp_path / "inner.py").write_text(INNER.format(1))
    (tmp_path / "outer.py").write_text(OUTER)

    def run(program, **variables):
        command = [sys.executable, "-B", "-c", f"import sys, outer; {program}"]
        env = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    return run


def test_a_kernel_compiles_once_and_again_when_one_that_it_calls_changes(python, tmp_path):
    program = f"print(outer.twice(0), {COMPILED})"
    assert [python(program), python(program)] == ["2 True", "2 False"]
    (tmp_path / "inner.py").write_text(INNER.format(5))
    assert python(program) == "10 True"


def test_a_kernel_runs_where_nothing_can_be_cached(python, tmp_path):
    (blocked := tmp_path / "__pycache__").touch()
    assert python("print(outer.twice(0))", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "2"


def test_starting_does_not_import_numba(python):
    assert python("import phylo_core.cli; print('numba' in sys.modules)") == "False"


def test_a_kernel_travels_by_name():
    assert pickle.loads(pickle.dumps(edmonds._solve)) is edmonds._solve


def test_a_job_can_stop_short_of_compiling(python):
    program = "from phylo_core.compiler import run_if_cached as run; job = lambda: outer.twice(0)"
    assert python(f"{program}; print(run(job), job())") == "False 2"
    assert python(f"{program}; print(run(job))") == "True"
