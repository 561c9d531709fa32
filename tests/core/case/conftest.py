import shutil

import pytest

from phylo_core import Case, Settings
from planted import FAMILY, write_family


@pytest.fixture
def evidence(tmp_path):
    (tmp_path / "in").mkdir()
    return write_family(tmp_path / "in", FAMILY)


@pytest.fixture
def case(tmp_path, evidence):
    """A finished run on files that the test may change."""
    (evidence / "empty.jpg").touch()
    shutil.copy(evidence / "coffee.jpg", evidence / "coffee again.jpg")
    with Case(tmp_path / "case.phylo", create=True) as case:
        case.run(evidence, Settings(rounds=5))
        yield case
