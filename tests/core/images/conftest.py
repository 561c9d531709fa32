import pytest

from phylo_core.images.files import File
from phylo_core.images.reader import read


@pytest.fixture
def read_bytes(tmp_path):
    def save_and_read(data, side=None):
        (tmp_path / "image.jpg").write_bytes(data)
        return read(File(tmp_path / "image.jpg", "image.jpg"), side)

    return save_and_read
