"""The originals of a simulated case: unrelated photos, or different shots of one scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from phylo_core.arrays import Pixels
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Skipped, find_files
from phylo_core.images.reader import read
from phylo_core.images.resize import shrink, size_of
from phylo_core.training import edits, graphics, overlays
from phylo_core.training.resamplers import to_bytes, warp


@dataclass(frozen=True)
class Sources:
    """Unrelated photos, and for each scene its real shots."""

    photos: Sequence[File]
    scenes: Sequence[Sequence[File]]

    @classmethod
    def find(cls, photos: Path, scenes: Path | None = None) -> "Sources":
        if len(found := find_files(photos)) < 5:
            raise PhyloError(f"{photos} must hold at least five photos")
        return cls(
            found, [find_files(scene) for scene in sorted(scenes.iterdir())] if scenes else []
        )

    def any_photo(self, rng: Random) -> Pixels:
        return _load(rng.choice(self.photos))

    def originals(self, count: int, side: int, rng: Random) -> list[Pixels]:
        """Pictures, about `side` pixels long, of which none was made from another."""
        odds = {
            "unrelated": 4,
            "tripod": 3,
            "handheld": 2,
            "scene": bool(self.scenes),
            "framed": 1,
        }
        kind = rng.choices(list(odds), list(odds.values()))[0]
        if kind == "scene":
            scene, framing = rng.choice(self.scenes), rng.random()
            files = rng.sample(scene, min(count, len(scene)))
            return [_reframed(_load(file), side, Random(framing)) for file in files]
        if kind in {"tripod", "handheld"}:
            view, noise = _reframed(self.any_photo(rng), side, rng), edits.log_uniform(rng, 1, 7)
            moved = _on_a_tripod if kind == "tripod" else _by_hand
            return [edits.grain(moved(view, rng), rng, noise) for _ in range(count)]
        photos = [_reframed(_load(file), side, rng) for file in rng.sample(self.photos, count)]
        if kind == "framed":
            size, app = size_of(photos[0]), rng.random()
            brand = rng.choice([overlays.screenshot, overlays.screenshot, overlays.lettering])
            return [brand(cv2.resize(photo, size), Random(app)) for photo in photos]
        return photos


def _load(file: File) -> Pixels:
    if isinstance(outcome := read(file), Skipped):
        raise PhyloError(f"{file.name}: {outcome.reason}")
    return outcome[1]


def _reframed(photo: Pixels, side: int, rng: Random) -> Pixels:
    """Another picture from the same photo, so that a few photos go a long way."""
    for edit, chance in (
        (edits.crop, 0.6),
        (edits.mirror, 0.5),
        (edits.turn, 0.2),
        (edits.curves, 0.3),
        (edits.tone, 0.15),
        (edits.grey, 0.04),
        (graphics.shallow_focus, 0.08),
        (graphics.drawing, 0.04),
    ):
        photo = edit(photo, rng) if rng.random() < chance else photo
    if side > 1.4 * max(photo.shape):  # a camera's full frame is soft, with noise in its pixels
        return edits.grain(edits.scale(photo, rng, side / max(photo.shape)), rng, rng.uniform(1, 4))
    if rng.random() < 0.25:  # a window on the photo keeps the traces of its own compression
        top, left = (rng.randint(0, max(0, n - side)) // 16 * 16 for n in photo.shape[:2])
        return photo[top : top + side * 3 // 4, left : left + side].copy()
    return (
        shrink(photo, side)
        if rng.random() < 0.3
        else edits.scale(photo, rng, side / max(photo.shape))
    )


def _on_a_tripod(view: Pixels, rng: Random) -> Pixels:
    if rng.random() < 0.75:
        shake = cv2.getRotationMatrix2D(np.divide(size_of(view), 2).tolist(), rng.gauss(0, 0.2), 1)
        shake = shake + np.array([[0, 0, rng.gauss(0, 2)] for _ in "xy"])
        view = warp(view, np.vstack([shake, [0, 0, 1]]), rng)
    view = view[8:-8, 8:-8]
    if rng.random() < 0.2:  # the focus moved
        nearness = _smooth_field(view, rng, 3, 1)[..., None].clip(0, 1)
        blurred = cv2.GaussianBlur(view, (0, 0), rng.uniform(0.8, 3))
        view = to_bytes(view * (1 - nearness) + blurred * nearness)
    if rng.random() < 0.2:  # something in the scene moved
        stirred = _smooth_field(view, rng, 6, 1)[..., None] > 0.8
        view = np.where(stirred, _by_hand(view, rng), view)
    return cv2.convertScaleAbs(view, alpha=np.exp(rng.gauss(0, rng.choice([0.02, 0.02, 0.3]))))


def _by_hand(view: Pixels, rng: Random) -> Pixels:
    """The viewpoint moved: a shift, a zoom, and parallax that no affine map can follow."""
    (width, height), reach = size_of(view), edits.log_uniform(rng, 0.002, 0.08)
    zoom, knots = 1 - 2 * reach * rng.random(), rng.choice([2, 3, 8])
    columns, rows = np.meshgrid(
        np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)
    )
    x, y = (
        zoom * (along - length / 2)
        + length * (0.5 + rng.gauss(0, reach))
        + _smooth_field(view, rng, knots, reach * length * rng.uniform(0.02, 0.15))
        for along, length in ((columns, width), (rows, height))
    )
    moved = cv2.remap(view, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(moved, alpha=np.exp(rng.gauss(0, 0.08)))


def _smooth_field(like: Pixels, rng: Random, knots: int, spread: float) -> Pixels:
    coarse = np.array([[rng.gauss(0, spread) for _ in range(knots)] for _ in range(knots)], "f4")
    return cv2.resize(coarse, size_of(like), interpolation=cv2.INTER_CUBIC)
