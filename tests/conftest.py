import pytest

from phylo_core import Settings, analyze
from planted import FAMILY, write_family


@pytest.fixture(scope="session")
def family_folder(tmp_path_factory):
    """The files of `FAMILY`, shared by all tests and so never to be changed."""
    return write_family(tmp_path_factory.mktemp("family"), FAMILY)


@pytest.fixture(scope="session")
def paper_analysis(family_folder):
    return analyze(family_folder, Settings(method="paper", trees=2))
