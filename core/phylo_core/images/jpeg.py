"""How a JPEG was encoded, and encoding other pixels in the same way."""

import io
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image, JpegImagePlugin

from phylo_core.arrays import Array, Pixels
from phylo_core.images.turns import TURNS


@dataclass(frozen=True)
class Jpeg:
    """A JPEG's quantisation tables, as stored, one for each channel.

    `subsampling` is Pillow's code (0 for 4:4:4, 1 for 4:2:2, 2 for 4:2:0, -1 for others), and
    `channels` is "YCbCr", "RGB", "L" or "CMYK".
    """

    tables: tuple[tuple[int, ...], ...]
    subsampling: int
    channels: str
    orientation: int = 1

    @classmethod
    def of(cls, image: JpegImagePlugin.JpegImageFile, orientation: int) -> "Jpeg":
        tables = tuple(tuple(image.quantization[layer[3]]) for layer in image.layer)
        named_rgb = bytes(layer[0] for layer in image.layer) == b"RGB"
        coded_as_rgb = named_rgb or image.info.get("adobe_transform") == 0
        channels = "YCbCr" if image.mode == "RGB" and not coded_as_rgb else image.mode
        return cls(tables, JpegImagePlugin.get_sampling(image), channels, orientation)

    @cached_property
    def quality(self) -> int:
        """The libjpeg quality whose luma table is nearest to this one."""
        distances = np.abs(np.log(standard_tables() / np.maximum(self.tables[0], 1))).sum(axis=1)
        return 100 - int(distances[::-1].argmin())

    @cached_property
    def standard(self) -> bool:
        """Whether `quality` is exact, and not just the nearest to an encoder's own table."""
        return bool((standard_tables() == np.minimum(self.tables[0], 255)).all(axis=1).any())

    def steps(self) -> Array:
        """The 8×8 luma table as it applies to the upright picture."""
        table = np.maximum(self.tables[0], 1).reshape(8, 8)
        return table.T if TURNS[self.orientation].transpose else table

    def origin(self, size: tuple[int, int]) -> tuple[int, int]:
        """Where the first whole block starts in the upright picture."""
        _, flip_rows, flip_columns = TURNS[self.orientation]
        return size[0] % 8 * flip_columns, size[1] % 8 * flip_rows

    def replay(self, pixels: Pixels) -> Pixels:
        """The pixels as they would come back from being saved as this file was."""
        turn = TURNS[self.orientation]
        image = Image.fromarray(turn.inverse(pixels))
        if self.channels in {"L", "CMYK"}:
            image = image.convert(self.channels)
        keep_rgb = self.channels == "RGB"
        subsampling = 0 if keep_rgb else self.subsampling
        saved = io.BytesIO()
        image.save(saved, "JPEG", qtables=self.tables, subsampling=subsampling, keep_rgb=keep_rgb)
        decoded = Image.open(saved)
        return turn(np.asarray(decoded if decoded.mode == "RGB" else decoded.convert("RGB")))


@cache
def standard_tables() -> Array:
    """libjpeg's luma tables for qualities 1 to 100: its table for 50, scaled."""
    Image.new("L", (8, 8)).save(saved := io.BytesIO(), "JPEG", quality=50)
    base = JpegImagePlugin.JpegImageFile(io.BytesIO(saved.getvalue())).quantization[0]
    percents = [5000 // quality if quality < 50 else 200 - 2 * quality for quality in range(1, 101)]
    tables: Array = np.clip((np.outer(percents, base) + 50) // 100, 1, 255)
    return tables
