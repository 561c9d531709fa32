import numpy as np
import pytest

from phylo_core.images.files import find_files
from phylo_core.images.reader import read
from phylo_core.search.differences import differences
from planted import photo


@pytest.mark.parametrize(("slant", "mentioned"), [(0.006, False), (0.04, True)])
def test_a_slant_is_mentioned_only_if_a_thumbnail_can_show_it(tmp_path, slant, mentioned):
    photo("coffee", 600).save(tmp_path / "a.jpg")
    picture, _ = read(find_files(tmp_path)[0])
    changes = differences(picture, picture, np.array([[1, slant, 0], [0, 1, 0], [0, 0, 1]]))
    assert bool({change.kind for change in changes.items} & {"Shear", "Rotation"}) == mentioned
