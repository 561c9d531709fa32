"""Aligning two pictures: a first guess from keypoints or whole frames, refined on pixels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array
from phylo_core.images.resize import lay_over, size_of
from phylo_core.matching.agreement import Agreement
from phylo_core.matching.keypoints import plausible, register
from phylo_core.matching.views import View, relief, stretched_grey, turned, whole_frame_map

ALIKE_GISTS = 0.7
SPOTS_A_SIDE = 8
LEAST_SPOTS = 8
MOST_SPOTS = 48
WINDOW = 15
FIRM_ERROR = 0.13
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


def link(source: View, target: View, *, mirrored: bool) -> Link | None:
    """Align two pictures. `mirrored` says which way to try the keypoints first."""
    found: list[Link] = []
    for guess in _guesses(source, target, mirrored):
        if Agreement.of(source.picture, target.picture, guess).unrelated:
            continue
        attempts = (_refine(source, target, guess, softness) for softness in SOFTNESSES)
        found.append(next(filter(None, attempts), Link(guess, math.inf)))
        if found[-1].firm:
            break
    return min(found, key=lambda one: one.error, default=None)


def _guesses(source: View, target: View, mirrored: bool) -> Iterator[Affine]:
    ours, theirs = source.keypoints, target.keypoints
    for mirror in (mirrored, not mirrored):
        if found := register(ours.mirrored if mirror else ours, theirs):
            yield found[0]
    likeness = turned(source.gist) @ target.gist.ravel()
    if likeness.max() > ALIKE_GISTS:
        yield whole_frame_map(source, target, int(likeness.argmax()))


def _refine(source: View, target: View, guess: Affine, softness: float) -> Link | None:
    """Follow spots by optical flow, in the coarser of the two previews, and fit a map to them."""
    affine: Affine = np.linalg.inv(target.enlarge) @ guess @ source.enlarge
    backwards = abs(np.linalg.det(affine)) > 1
    if backwards:
        source, target, affine = target, source, np.linalg.inv(affine)
    grey = stretched_grey(target.picture.preview)
    moved, inside = lay_over(stretched_grey(source.picture.preview), affine, size_of(grey))
    corneriness = np.minimum(cv2.cornerMinEigenVal(grey, 7), cv2.cornerMinEigenVal(moved, 7))
    if len(spots := _spots(corneriness, inside)) < LEAST_SPOTS:
        return None
    before, after = relief(moved, softness), relief(grey, softness)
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
    affine = target.enlarge @ np.vstack([step, [0, 0, 1]]) @ affine @ np.linalg.inv(source.enlarge)
    # A thumbnail's pixels are large, so two large pictures should not be aligned through it.
    coarseness = max(1.0, 200 / max(grey.shape))
    return Link(np.linalg.inv(affine) if backwards else affine, error * coarseness)


def _spots(corneriness: Array, inside: Array) -> Array:
    """The best corner in each cell of a grid over the overlap, less the weakest of them."""
    strength = corneriness * cv2.erode(inside, np.ones((9, 9), np.uint8), borderValue=0)
    left, top, width, height = cv2.boundingRect(inside)
    across, down = max(1, width // SPOTS_A_SIDE), max(1, height // SPOTS_A_SIDE)
    columns, rows = width // across, height // down
    grid = strength[top : top + rows * down, left : left + columns * across]
    cells = grid.reshape(rows, down, columns, across).swapaxes(1, 2).reshape(-1, down * across)
    row, column = np.divmod(np.arange(len(cells)), max(columns, 1))
    y, x = np.divmod(cells.argmax(axis=1), across)
    best = cells.max(axis=1)
    spots: Array = np.c_[left + column * across + x, top + row * down + y].astype(np.float32)
    return spots[
        np.argsort(-best, kind="stable")[: min(MOST_SPOTS, 3 * np.count_nonzero(best) // 4)]
    ]
