"""What a library keeps of one picture, as the bytes that it stores."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from phylo_core.arrays import Pixels
from phylo_core.images.jpeg import Jpeg
from phylo_core.images.reader import Picture
from phylo_core.images.resize import shrink, size_of
from phylo_core.matching.keypoints import Keypoints
from phylo_core.search import features
from phylo_core.search.model import Model
from phylo_core.search.vocabulary import SIDE, spread_keypoints

THUMBNAIL_BYTES = 15_000
QUALITIES = (88, 78, 65, 50, 30, 10)
PLACES = 256


@dataclass(frozen=True)
class Record:
    """`facts` is JSON and `thumbnail` a JPEG. The published method leaves the last four empty."""

    facts: str
    thumbnail: bytes
    paper: bytes
    long: bytes = b""
    words: bytes = b""
    signatures: bytes = b""
    places: bytes = b""

    @classmethod
    def of(cls, picture: Picture, model: Model, *, only_paper: bool) -> "Record":
        preview, jpeg = picture.preview, picture.jpeg and [*vars(picture.jpeg).values()]
        facts = json.dumps(
            [picture.sha256, picture.file_size, picture.format, picture.size, jpeg, picture.notes],
            separators=(",", ":"),
        )
        small = shrink(preview, features.SIDE)
        paper = model.paper_code(small).tobytes()
        if only_paper:
            return cls(facts, _thumbnail(preview), paper)
        found = spread_keypoints(preview)
        words, signatures = model.vocabulary.encode(found.descriptors)
        places = ((found.points + 0.5) * PLACES // size_of(preview)).clip(0, PLACES - 1)
        hashes = model.long_code(small), words, signatures, places.astype(np.uint8)
        return cls(facts, _thumbnail(preview), paper, *(part.tobytes() for part in hashes))

    def picture(self, path: Path) -> Picture:
        """The picture as it was when it was indexed. Its file is not read."""
        sha256, file_size, kind, size, jpeg, notes = json.loads(self.facts)
        preview = cv2.imdecode(np.frombuffer(self.thumbnail, np.uint8), cv2.IMREAD_COLOR_RGB)
        assert preview is not None
        return Picture(
            path,
            path.name,
            sha256=sha256,
            file_size=file_size,
            format=kind,
            size=tuple(size),
            jpeg=jpeg and Jpeg(tuple(map(tuple, jpeg[0])), *jpeg[1:]),
            notes=tuple(notes),
            pixel_digest=bytes.fromhex(sha256),
            preview=preview,
        )

    def keypoints(self, model: Model, size: tuple[int, int]) -> Keypoints:
        """In the pixels of a frame of the given size."""
        places = np.frombuffer(self.places, np.uint8).reshape(-1, 2)
        points = ((places + 0.5) * size / PLACES - 0.5).astype(np.float32)
        hashes = np.frombuffer(self.words, "<u2"), np.frombuffer(self.signatures, "<u8")
        return Keypoints(points, model.vocabulary.decode(*hashes), max(1, max(size) / SIDE))


def _thumbnail(preview: Pixels) -> bytes:
    """At the best quality that fits, so that smooth pictures keep their faint detail."""
    planes = cv2.cvtColor(preview, cv2.COLOR_RGB2BGR)
    for quality in QUALITIES:
        data = cv2.imencode(".jpg", planes, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        if len(data) <= THUMBNAIL_BYTES:
            break
    return data.tobytes()
