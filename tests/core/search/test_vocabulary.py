import numpy as np

from phylo_core.matching.gists import stretched_grey
from phylo_core.matching.keypoints import detect
from phylo_core.search.vocabulary import KEPT, SIDE, spread_keypoints
from planted import photo


def test_kept_keypoints_are_described_much_as_plain_sift_describes_them():
    image = photo()
    pixels = np.asarray(image)
    kept = spread_keypoints(pixels)
    full = detect(stretched_grey(pixels), image.size, side=SIDE, count=3 * KEPT, contrast=0.004)
    likeness = kept.descriptors @ full.descriptors.T
    assert len(kept.points) == KEPT
    assert np.array_equal(full.points[likeness.argmax(axis=1)], kept.points)
    assert np.median(likeness.max(axis=1)) > 0.97
