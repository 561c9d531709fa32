import numpy as np
import pytest
from PIL import ImageOps

from phylo_core import Work
from phylo_core.images.files import find_files
from phylo_core.images.reader import read
from phylo_core.matching.gists import Gist
from phylo_core.matching.keypoints import carry
from phylo_core.matching.reposts import link_reposts
from phylo_core.stages.survey import Survey
from planted import photo


def pictures(folder, images):
    for number, image in enumerate(images):
        image.save(folder / f"{number:02}.jpg", quality=85)
    return sorted((read(file)[0] for file in find_files(folder)), key=lambda one: one.name)


def test_a_trimmed_and_mirrored_repost_is_aligned_to_a_fraction_of_a_pixel(tmp_path):
    whole = photo("coffee", 600)
    repost = ImageOps.mirror(whole.crop((20, 8, 590, 400)).resize((285, 196)))
    gists = list(map(Gist.of, pictures(tmp_path, [whole, repost, photo("cat", 600)])))
    links = link_reposts(gists, Work())
    assert list(links) == [(0, 1)]
    carried = carry(links[0, 1].affine, np.array([[120.5, 108.5], [520.5, 308.5]]))
    assert carried == pytest.approx(np.array([[234, 50], [34, 150]]), abs=0.3)


def test_keypoints_are_found_in_few_reposts_and_still_place_a_small_crop(tmp_path):
    whole = photo("astronaut", 512)
    reposts = [whole.crop((n, 0, 512, 512 - n)) for n in range(12)]
    survey = Survey.of(pictures(tmp_path, [*reposts, whole.crop((130, 20, 370, 260))]), Work())
    assert len(survey.views) == 4
    (group,) = survey.groups
    onto_crop = group.maps(np.array(5), np.array(12))
    assert onto_crop[:2, 2] == pytest.approx([-125, -20], abs=1.5)
