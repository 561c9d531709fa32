"""Where a child shows something that its parent does not."""

import cv2
import numpy as np

from phylo_core.arrays import Array, Box, Size
from phylo_core.compare.overlay import Overlay

LEAST_CHANGE = 9
MOST_REGIONS = 8


def added_regions(overlay: Overlay, size: Size) -> list[Box]:
    """Boxes in the pixels of a child of this size, largest first."""
    # An editor's border or black corner spills a little way into the picture.
    inside = cv2.erode(overlay.inside, np.ones((7, 7), np.uint8), borderValue=0) > 0
    if not inside.any():
        return []
    green = cv2.extractChannel(overlay.parent, 1)
    edges = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    # Blur, sharpening and compression all stray most at edges, so judge those against each other.
    misses = _misses(overlay) * inside
    some, slopes = misses[inside][::7], edges[inside][::7]
    steep = slopes >= np.quantile(slopes, 0.8)
    usual = np.median(some) + edges * max(np.median(some[steep] / (slopes[steep] + 1)), 0.03)
    level = misses / (LEAST_CHANGE + 5 * usual)
    reach = np.ones((3 + 2 * (max(misses.shape) // 80),) * 2, np.uint8)
    joined = cv2.morphologyEx((level > 0.8).astype(np.uint8), cv2.MORPH_CLOSE, reach)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    sure = np.bincount(labels[level > 1.6], minlength=count) >= 2
    stats = stats[1:][sure[1:]]
    scale = np.tile(np.divide(size, misses.shape[::-1]), 2)
    boxes = _merged([(box[:4] + np.array([-1, -1, 2, 2])) * scale for box in stats], max(size) / 40)
    return sorted((_within(box, size) for box in boxes), key=lambda b: -b[2] * b[3])[:MOST_REGIONS]


def changed(overlay: Overlay) -> Array:
    """A mask of the pixels that the parent does not explain, however slightly they differ."""
    misses = _misses(overlay)
    usual = np.median(misses[overlay.shared > 0][::7]) if overlay.shared.any() else 0
    return np.asarray((misses > 3 + 3 * usual) | (overlay.inside == 0), np.uint8)


def _misses(overlay: Overlay) -> Array:
    """A large paste can mislead the fit of colours, but a pixel that is as it was is not new."""
    moved = cv2.transform(cv2.absdiff(overlay.parent, overlay.child), np.full((1, 3), 1 / 3))
    return np.asarray(np.minimum(overlay.unexplained, 2 * moved))


def _merged(boxes: list[Array], gap: float) -> list[Array]:
    """Boxes that nearly touch, such as the words of one line, as one."""
    done: list[Array] = []
    while boxes:
        box = boxes.pop()
        for index, other in enumerate(done):
            start, end = (
                np.minimum(box[:2], other[:2]),
                np.maximum(box[:2] + box[2:], other[:2] + other[2:]),
            )
            if (end - start < box[2:] + other[2:] + gap).all():
                del done[index]
                boxes.append(np.concatenate([start, end - start]))
                break
        else:
            done.append(box)
    return done


def _within(box: Array, size: Size) -> Box:
    (left, top), (right, bottom) = (
        np.clip(p, 0, size).round().astype(int).tolist() for p in (box[:2], box[:2] + box[2:])
    )
    return left, top, right - left, bottom - top
