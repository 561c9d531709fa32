"""The ways in which cameras, editors and sites save a picture."""

import io
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np
import pyvips
from PIL import Image

from phylo_core.arrays import Pixels
from phylo_core.images.jpeg import standard_tables


@dataclass(frozen=True)
class Encoder:
    """`kind` is a format, or a variety of JPEG. `variant` seeds whatever else it can choose."""

    kind: str
    quality: int
    subsampling: int
    variant: int

    @classmethod
    def pick(cls, rng: Random, lowest: int, highest: int, *, only_jpeg: bool = False) -> "Encoder":
        odds = {"libjpeg": 60, "mozjpeg": 10, "own tables": 9, "own chroma": 5, "rgb": 1.5}
        if not only_jpeg:
            odds |= {"webp": 9, "png": 9, "once jpeg": 2.5, "gif": 0.5, "avif": 0.7}
        kind = rng.choices(list(odds), list(odds.values()))[0]
        subsampling = rng.choices([0, 1, 2], [3, 0.6, 6])[0]
        return cls(kind, rng.randint(lowest, highest), subsampling, rng.getrandbits(32))

    def near(self, rng: Random) -> "Encoder":
        """As a site that tunes the quality to each picture would save the next one."""
        return replace(self, quality=min(100, max(5, self.quality + rng.randint(-6, 6))))

    def encode(self, pixels: Pixels) -> bytes:
        rng, image = Random(self.variant), Image.fromarray(pixels)
        match self.kind:
            case "mozjpeg":
                return bytes(
                    pyvips.Image.new_from_array(pixels).jpegsave_buffer(
                        Q=self.quality,
                        quant_table=rng.choice([0, 3, 3, 3, 2, 4]),
                        trellis_quant=rng.random() < 0.8,
                        overshoot_deringing=rng.random() < 0.7,
                        optimize_coding=True,
                        subsample_mode="on" if self.subsampling else "off",
                    )
                )
            case "own tables":
                tables = [self._table(rng), self._table(rng)]
                return _saved(image, "JPEG", qtables=tables, subsampling=self.subsampling)
            case "own chroma":
                return self._jpeg(_with_other_chroma(pixels, rng))
            case "rgb":
                return _saved(image, "JPEG", quality=self.quality, keep_rgb=True)
            case "webp":
                return _saved(image, "WEBP", quality=self.quality, method=rng.choice([1, 2, 4]))
            case "avif":
                return _saved(image, "AVIF", quality=min(self.quality, 85), speed=10, max_threads=1)
            case "gif":
                return _saved(image.quantize(method=Image.Quantize.FASTOCTREE), "GIF")
            case "png":
                return _saved(image, "PNG", compress_level=1)
            case "once jpeg":
                return _saved(Image.open(io.BytesIO(self._jpeg(image))), "PNG", compress_level=1)
        grey = rng.random() < 0.5 and not np.ptp(pixels[::8, ::8], axis=2).any()
        return self._jpeg(image.convert("L") if grey else image)

    def _jpeg(self, image: Image.Image) -> bytes:
        return _saved(image, "JPEG", quality=self.quality, subsampling=self.subsampling)

    def _table(self, rng: Random) -> list[int]:
        """About as coarse as libjpeg's at this quality, but flatter or steeper, and uneven."""
        standard = standard_tables()[self.quality - 1].astype(float)
        middle = np.exp(np.log(standard).mean())
        uneven = np.exp([rng.gauss(0, 0.12) for _ in range(64)])
        table = middle * (standard / middle) ** rng.uniform(0.1, 1.3) * uneven * rng.uniform(0.5, 1)
        return [int(step) for step in table.round().clip(1, 255)]


def _with_other_chroma(pixels: Pixels, rng: Random) -> Image.Image:
    """As a codec with its own rounding and chroma filter would hand the pixels to the DCT."""
    planes = pixels.astype(np.float32) @ np.array(
        [[0.299, -0.168736, 0.5], [0.587, -0.331264, -0.418688], [0.114, 0.5, -0.081312]],
        np.float32,
    ) + np.array([0, 128, 128], np.float32)
    planes[..., 1:] = cv2.GaussianBlur(planes[..., 1:], (0, 0), rng.uniform(0.2, 0.8))
    rounded = (planes + rng.choice([0.01, 0.5])).clip(0, 255).astype(np.uint8)
    return Image.frombytes("YCbCr", pixels.shape[1::-1], rounded.tobytes())


def _saved(image: Image.Image, format_: str, **options: object) -> bytes:
    image.save(saved := io.BytesIO(), format_, **options)
    return saved.getvalue()
