"""All that copy search has learnt, and its file."""

import io
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from phylo_core.arrays import Array, Pixels
from phylo_core.errors import PhyloError
from phylo_core.images.resize import shrink
from phylo_core.search import features
from phylo_core.search.hashing import FusedHash
from phylo_core.search.kcca import KernelMap
from phylo_core.search.vocabulary import Vocabulary
from phylo_resources import MODELS

SHIPPED = MODELS / "search.npz"
NOT_A_MODEL = (BadZipFile, KeyError, ValueError, zlib.error)


@dataclass(frozen=True)
class Model:
    """The published hash, a longer one on steadier texture, and the words for keypoints."""

    paper: FusedHash
    long: FusedHash
    vocabulary: Vocabulary

    def paper_code(self, pixels: Pixels) -> Array:
        small = shrink(pixels, features.SIDE)
        return self.paper(features.hsv(small), features.lbp(small))

    def long_code(self, pixels: Pixels) -> Array:
        small = shrink(pixels, features.SIDE)
        return self.long(features.hsv(small), features.steady_lbp(small))

    def to_bytes(self) -> bytes:
        np.savez_compressed(saved := io.BytesIO(), **_flat(asdict(self)))
        return saved.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        def part(kind: Any, prefix: str) -> Any:
            if kind not in (cls, FusedHash, KernelMap, Vocabulary):
                return arrays[prefix[1:]]
            return kind(*(part(field.type, f"{prefix}.{field.name}") for field in fields(kind)))

        arrays = np.lib.npyio.NpzFile(io.BytesIO(data))
        model: Model = part(cls, "")
        return model


def read_model(path: Path) -> bytes:
    """The bytes of a model file, once they are known to be one."""
    try:
        Model.from_bytes(data := path.read_bytes())
    except OSError as error:
        raise PhyloError(f"Cannot read {path}: {error.strerror}") from error
    except NOT_A_MODEL as error:
        raise PhyloError(f"{path} is not a search model") from error
    return data


def _flat(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        key = prefix + name
        flat |= _flat(value, f"{key}.") if isinstance(value, dict) else {key: value}
    return flat
