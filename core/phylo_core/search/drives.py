"""Telling a file that was changed or deleted from one whose drive is unplugged."""

import os
from pathlib import Path
from typing import Literal

State = Literal["present", "changed", "missing", "offline"]


def stamp(path: Path) -> str | None:
    """Differs after any write, even one that restores the size and the date. None if absent."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def home(folder: Path, given: set[Path]) -> Path:
    """The folder that would go with the drive: the nearest that was given or is a mount point."""
    above = (path for path in (folder, *folder.parents) if path in given or os.path.ismount(path))
    return next(above, folder) if given & {folder, *folder.parents} else folder


def online(folder: Path) -> bool:
    """An unplugged drive leaves no folder, or an empty one where it was mounted."""
    try:
        with os.scandir(folder) as entries:
            return any(entries)
    except OSError:
        return False


def state(path: Path, folder: Path, indexed: str) -> State:
    if now := stamp(path):
        return "present" if now == indexed else "changed"
    return "missing" if now is None and online(folder) else "offline"
