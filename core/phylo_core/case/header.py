"""Telling a case from any other file, by its first bytes."""

import os
from pathlib import Path

from phylo_core.storage.header import format_of

FORMAT = 1
APPLICATION = b"PhyC"
SUFFIX = ".phylo"


def is_case(path: str | os.PathLike[str]) -> bool:
    return format_of(Path(path), APPLICATION) is not None
