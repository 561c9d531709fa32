"""Tiny jobs that between them call every compiled loop of the comparison."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from phylo_core.arrays import LUMA, read_only
from phylo_core.compare.learned import fit, frames, replay, residuals, solver, terms
from phylo_core.compare.learned.sampling import pyramid
from phylo_core.compare.learned.tiles import AREA, cut
from phylo_core.images.reader import Picture
from phylo_core.matching.gists import Gist
from phylo_core.matching.keypoints import register
from phylo_core.matching.views import View
from phylo_core.work import Memo


def rehearsals() -> list[Callable[[], object]]:
    """Each compiles for no more than a second or two, so that a cancel is heard between them."""
    pixels = read_only(np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8))
    picture = Picture(Path(), "", "", 0, "PNG", (32, 32), None, (), b"", pixels)
    values, ones = np.ones((1, terms.QUICK_TERMS, AREA), np.float32), np.ones((1, AREA), np.float32)
    view = View.of(Gist.of(picture), Memo())
    origins, same = np.zeros((1, 2), int), np.eye(3)
    blocks = origins[0, :1], ones, ones[0, :4]
    return [
        lambda: terms.build(pyramid(pixels), same, origins, LUMA, np.ones(2), values.copy()),
        lambda: solver.solve(values, ones, ones[0], 1),
        lambda: fit.fit(pyramid(pixels), cut(picture, pixels), picture.size, same, fit.QUICK),
        lambda: residuals.contest(blocks, blocks, ones[0]),
        lambda: frames.content(picture, picture, same),
        lambda: register(view.keypoints, view.keypoints),
        lambda: replay.compare(*[replay.sketch(pixels)] * 3),
    ]
