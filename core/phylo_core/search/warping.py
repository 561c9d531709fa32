"""Laying a query and a candidate on each other, even if one was bent or had seams carved out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from phylo_core.arrays import Affine, Array, Pixels
from phylo_core.images.reader import Picture
from phylo_core.images.resize import lay_over, rescaling, size_of
from phylo_core.matching.gists import LEAST_SIDE, Gist
from phylo_core.matching.keypoints import Keypoints, carry, plausible, register
from phylo_core.matching.relief import relief

ALIKE_GISTS = 0.6
STEP = 4


@dataclass(frozen=True)
class Warp:
    """Two pictures in the frame of the coarser, cut to their overlap.

    Attributes:
        affine: The best map from the source to the target.
        moved: The finer picture, carried by that map and then by optical flow.
        inside: Where both show something.
        strayed: How far the flow takes sampled pixels from that map, as rows of (x, y).
    """

    affine: Affine
    moved: Pixels
    fixed: Pixels
    inside: Array
    strayed: Array


def guesses(
    source: Gist, target: Picture, ways: Iterable[Keypoints], target_points: Keypoints
) -> Iterator[Affine]:
    """Maps between previews: by keypoints, then by whole frames for pictures that have too few.

    `ways` are the source's keypoints, plain and mirrored, with the likelier first. The other only
    helps where both fit, as in a symmetric scene.
    """
    for points in ways:
        if not (fit := register(points, target_points)):
            break
        yield fit[0]
    if (whole := source.onto(Gist.of(target), adjusted=False, least=ALIKE_GISTS)) is not None:
        yield rescaling(target.size, size_of(target.preview)) @ whole


def warp(source: Pixels, target: Pixels, guess: Affine) -> Warp | None:
    """None if the two barely overlap."""
    if backwards := abs(np.linalg.det(guess[:2, :2])) > 1:
        source, target, guess = target, source, np.linalg.inv(guess)
    moved, inside = lay_over(source, guess, size_of(target))
    left, top, width, height = cv2.boundingRect(inside)
    if min(width, height) < LEAST_SIDE:
        return None
    cut = np.s_[top : top + height, left : left + width]
    moved, fixed, inside = moved[cut], target[cut], inside[cut]
    came_from = np.empty((height, width, 2), np.float32)
    came_from[..., 0], came_from[..., 1] = np.arange(width), np.arange(height)[:, None]
    sampled = inside[::STEP, ::STEP] > 0
    spots = came_from[::STEP, ::STEP][sampled] + np.array([left, top], np.float32)
    flow = _flow(grey(fixed), np.where(inside, grey(moved), grey(fixed)))
    origins = spots + flow[::STEP, ::STEP][sampled]
    starts, ends = (points[:: 1 + len(spots) // 400].copy() for points in (origins, spots))
    step = cv2.estimateAffine2D(starts, ends, method=cv2.LMEDS, confidence=0.9)[0]
    if step is None or not plausible(step):
        return None
    affine = np.vstack([step, [0, 0, 1]]) @ guess
    came_from += flow
    inside = inside & cv2.remap(inside, came_from, None, cv2.INTER_NEAREST)
    return Warp(
        np.linalg.inv(affine) if backwards else affine,
        cv2.remap(moved, came_from, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE),
        fixed,
        cv2.erode(inside, np.ones((3, 3), np.uint8)),
        carry(step, origins) - spots,
    )


def grey(pixels: Pixels) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _flow(fixed: Array, moved: Array) -> Array:
    """Smoothed, so that it cannot force unlike things to look alike."""
    follower = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    follower.setFinestScale(1)
    still = np.zeros((*fixed.shape, 2), np.float32)
    return cv2.blur(follower.calc(relief(fixed, 1.2), relief(moved, 1.2), still), (11, 11))
