"""Writing a result to disk without ever harming evidence or leaving half a file."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from phylo_core.case.header import is_case
from phylo_core.errors import PhyloError
from phylo_core.images.formats import FORMATS, HEAD, signature

REPLACEABLE = {
    "a PDF document",
    "an SVG drawing",
    "an XML document",
    "an archive or office document",
}
PNG_HEADER = 33
_TEXT = b"tEXtSoftware\0Phylo forest"
DRAWN_HERE = (len(_TEXT) - 4).to_bytes(4) + _TEXT + zlib.crc32(_TEXT).to_bytes(4)


def check_target(target: Path, evidence: Iterable[Path] = ()) -> None:
    """Raise `PhyloError` if a result cannot, or must not, be written to `target`."""
    if os.path.isdir(target):  # noqa: PTH112  (`Path.is_dir` raises on a name that is too long)
        raise PhyloError(f"Cannot write {target}: it is a folder")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise PhyloError(f"Cannot write {target}: the folder {target.parent} does not exist")
    if os.path.realpath(target) in map(os.path.realpath, evidence):
        raise PhyloError(f"Will not write {target}: it is one of the files being examined")
    if is_case(target):
        raise PhyloError(f"Will not write {target}: it is a case")
    # In `--pdf *.jpg`, the first photo becomes the target and so is not among the evidence.
    if (kind := _other_content(target)) is not None:
        raise PhyloError(f"Will not write {target}: it is {kind}")


def write(target: Path, data: bytes, evidence: Iterable[Path] = ()) -> None:
    """Replace `target` in one step, so that a failure leaves an earlier file as it was."""
    check_target(target, evidence)
    try:
        if target.exists() and not target.is_file():  # such as /dev/stdout
            target.write_bytes(data)
            return
        real = target.resolve()
        draft = real.with_name(f".{uuid4().hex}.part")
        try:
            draft.write_bytes(data)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PhyloError(f"Cannot write {target}: {error.strerror}") from error


def signed(png: bytes) -> bytes:
    """Mark a PNG as a drawing of a forest, the one kind of image that an export may replace."""
    return png[:PNG_HEADER] + DRAWN_HERE + png[PNG_HEADER:]


def _other_content(path: Path) -> str | None:
    """What an existing file is, if no export could have made it. Damaged images count too."""
    with suppress(OSError):  # writing reports it
        if path.is_file():
            with path.open("rb") as file:
                kind = signature(head := file.read(HEAD))
            if kind not in REPLACEABLE and not head.startswith(DRAWN_HERE, PNG_HEADER):
                return "an image" if kind in FORMATS.values() else kind
    return None
