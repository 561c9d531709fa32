"""Aligning two pictures: a first guess from keypoints or whole frames, refined on pixels."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Edge
from phylo_core.images.reader import Picture
from phylo_core.images.resize import lay_over, rescaling, size_of
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.gists import Gist, stretched_grey
from phylo_core.matching.keypoints import plausible, register
from phylo_core.matching.relief import relief
from phylo_core.matching.texture import SURELY_SAME, grey, inkless, mismatch
from phylo_core.matching.views import View
from phylo_core.work import Memo

SPOTS_A_SIDE = 8
LEAST_SPOTS = 8
MOST_SPOTS = 48
HALVED_FROM = 100
WINDOW = 15
FIRM_ERROR = 0.13
REPOST_ERROR = 0.075
"""A repost gets only one link. If that is to another shot, the two must be surely firm."""
LOOSE_ERROR = 0.8
SOFTNESSES = (0.8, 3.0)


@dataclass(frozen=True)
class Link:
    """A map between two pictures, and how far a typical spot strays from it, in preview pixels.

    The error is infinite for a first guess that the pixels did not bear out.
    """

    affine: Affine
    error: float

    @property
    def firm(self) -> bool:
        """Firm links join copies. Loose ones join heavy edits, or other shots of one scene."""
        return self.error < FIRM_ERROR


Links = dict[Edge, Link]


def recalled(memo: Memo, key: str, find: Callable[[], Link | None]) -> Link | None:
    def measure() -> list[Array]:
        return [found.affine, np.array(found.error)] if (found := find()) else []

    kept = memo.recall(key, measure)
    return Link(kept[0], float(kept[1])) if kept else None


def link_frames(source: Gist, target: Gist) -> Link | None:
    """A close link between two pictures with much the same frame. Any doubt is left to `link`."""
    pictures, guess = (source.picture, target.picture), source.onto(target, adjusted=True)
    if guess is None or not plausible(guess) or not Agreement.of(*pictures, guess).same:
        return None
    found = _refine(*pictures, guess, SOFTNESSES[0])
    return found if found and found.error < REPOST_ERROR else None


def link(source: View, target: View, *, mirrored: bool) -> Link | None:
    """Align two pictures. `mirrored` says which way to try the keypoints first."""
    pictures, found = (source.picture, target.picture), list[Link]()
    for guess in _guesses(source, target, mirrored):
        if Agreement.of(*pictures, guess).unrelated:
            continue
        attempts = (_refine(*pictures, guess, softness) for softness in SOFTNESSES)
        refined = next(filter(None, attempts), None)
        # Lettering that both share can draw a poor guess onto their frames.
        if refined and Agreement.of(*pictures, refined.affine).unrelated:
            continue
        found.append(refined or Link(guess, math.inf))
        if found[-1].firm:
            break
    if not any(one.firm for one in found) and _unmoved(source.gist, target.gist):
        return Link(rescaling(source.picture.size, target.picture.size), FIRM_ERROR)
    return min(found, key=lambda one: one.error, default=None)


def _unmoved(ours: Gist, theirs: Gist) -> bool:
    """Whether most of one frame is just as in the other, as where a paste outshines its host."""
    if np.minimum(ours.colours, theirs.colours, dtype=np.float32).sum() < 0.5:
        return False
    source, target = ours.picture, theirs.picture
    if source.preview.shape != target.preview.shape:
        return False
    same = cv2.inRange(cv2.absdiff(source.preview, target.preview), np.zeros(3), np.full(3, 6.0))
    if cv2.countNonZero(same) < same.size / 2:
        return False
    one, other = grey(source.preview), grey(target.preview)
    same = cv2.erode(cv2.medianBlur(same, 9), np.ones((5, 5), np.uint8)) & inkless(one)
    agreement = Agreement.of(source, target, rescaling(source.size, target.size))
    return (
        agreement.spread > 4 and agreement.levels > 0.6 and mismatch(one, other, same) < SURELY_SAME
    )


def _guesses(source: View, target: View, mirrored: bool) -> Iterator[Affine]:
    ours, theirs = source.keypoints, target.keypoints
    for mirror in (mirrored, not mirrored):
        if found := register(ours.mirrored if mirror else ours, theirs):
            yield found[0]
    # Adjusting would let a smooth picture slide along its own gradient.
    if (guess := source.gist.onto(target.gist, adjusted=False)) is not None:
        yield guess


def _refine(source: Picture, target: Picture, guess: Affine, softness: float) -> Link | None:
    """Follow spots by optical flow, in the coarser of the two previews, and fit a map to them."""
    affine: Affine = np.linalg.inv(_enlarging(target)) @ guess @ _enlarging(source)
    backwards = abs(np.linalg.det(affine)) > 1
    if backwards:
        source, target, affine = target, source, np.linalg.inv(affine)
    own = stretched_grey(target.preview)
    moved, inside = lay_over(stretched_grey(source.preview), affine, size_of(own))
    if len(spots := _spots(own, moved, inside)) < LEAST_SPOTS:
        return None
    before, after = relief(moved, softness), relief(own, softness)
    window = (WINDOW + 4 * int(softness),) * 2
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)
    went = cv2.calcOpticalFlowPyrLK(
        before, after, spots, spots.copy(), winSize=window, maxLevel=1, criteria=stop
    )[0]
    step = cv2.estimateAffine2D(spots, went, method=cv2.LMEDS, confidence=0.9)[0]
    if step is None or not plausible(step):
        return None
    strayed = np.linalg.norm(spots @ step[:, :2].T + step[:, 2] - went, axis=1)
    if (error := float(np.median(strayed))) > LOOSE_ERROR:
        return None
    affine = np.vstack([step, [0, 0, 1]]) @ affine
    affine = _enlarging(target) @ affine @ np.linalg.inv(_enlarging(source))
    # A thumbnail's pixels are large, so two large pictures should not be aligned through it.
    coarseness = max(1.0, 200 / max(own.shape))
    return Link(np.linalg.inv(affine) if backwards else affine, error * coarseness)


def _enlarging(picture: Picture) -> Affine:
    """The map from the preview to the picture's own pixels."""
    return rescaling(size_of(picture.preview), picture.size)


def _spots(one: Array, other: Array, inside: Array) -> Array:
    """The best shared corner in each cell of a grid over the overlap, less the weakest of them."""
    inside, step = cv2.erode(inside, np.ones((9, 9), np.uint8), borderValue=0), 1
    if min(inside.shape) >= HALVED_FROM:
        one, other, inside, step = cv2.pyrDown(one), cv2.pyrDown(other), inside[::2, ::2].copy(), 2
    strength = np.minimum(*(cv2.cornerMinEigenVal(a, 7 // step) for a in (one, other))) * inside
    left, top, width, height = cv2.boundingRect(inside)
    across, down = max(1, width // SPOTS_A_SIDE), max(1, height // SPOTS_A_SIDE)
    columns, rows = width // across, height // down
    grid = strength[top : top + rows * down, left : left + columns * across]
    cells = grid.reshape(rows, down, columns, across).swapaxes(1, 2).reshape(-1, down * across)
    row, column = np.divmod(np.arange(len(cells)), max(columns, 1))
    y, x = np.divmod(cells.argmax(axis=1), across)
    best = cells.max(axis=1)
    spots: Array = step * np.c_[left + column * across + x, top + row * down + y].astype(np.float32)
    return spots[
        np.argsort(-best, kind="stable")[: min(MOST_SPOTS, 3 * np.count_nonzero(best) // 4)]
    ]
