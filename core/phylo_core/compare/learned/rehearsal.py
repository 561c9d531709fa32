"""Tiny jobs that between them call every compiled loop of the comparison."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from phylo_core.arrays import LUMA, read_only
from phylo_core.compare.learned import contests, fit, frames, replay, residuals, solver, terms
from phylo_core.compare.learned.sampling import pyramid
from phylo_core.compare.learned.tiles import AREA, Tiles, cut
from phylo_core.images.reader import Picture
from phylo_core.matching.gists import Gist
from phylo_core.matching.keypoints import register
from phylo_core.matching.views import View
from phylo_core.work import Memo


def rehearsals() -> list[Callable[[], object]]:
    """The slowest to compile come first, but the fit follows the two that it would also compile.

    Each is short, so that processes can share them and a cancel is heard between them.
    """
    pixels = read_only(np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8))
    picture = Picture(Path(), "", "", 0, "PNG", (32, 32), None, (), b"", pixels)
    values, ones = np.ones((1, terms.QUICK_TERMS, AREA), np.float32), np.ones((1, AREA), np.float32)
    view = View.of(Gist.of(picture), Memo())
    same, steps, trust = np.eye(3), ones[0], ones[0, :4]
    rival = contests.Rival(np.zeros(1, int), ones, trust, steps)
    tiles = Tiles(np.zeros((1, 2), int), ones, steps, LUMA)
    return [
        lambda: solver.solve(values, ones, steps, 1),
        lambda: residuals.summarise(values, np.ones(terms.QUICK_TERMS), ones, steps, ones, trust),
        lambda: fit.fit(pyramid(pixels), tiles, picture.size, same, fit.QUICK),
        lambda: replay.compare(*[replay.sketch(pixels)] * 3),
        lambda: frames.content(picture, picture, same),
        lambda: contests.contests([rival], np.zeros((1, 2), int), tiles, steps),
        lambda: cut(picture, pixels),
        lambda: register(view.keypoints, view.keypoints),
    ]
