"""The folder for unsaved work, the sample and the first library."""

import atexit
import shutil
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from PySide6.QtCore import QStandardPaths


def home_folder() -> Path:
    """A user without a home gets a folder that goes when the window closes."""
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    try:
        Path(home).mkdir(parents=True, exist_ok=True)
        (probe := Path(home, f".{uuid4().hex}")).touch()  # `os.access` ignores Windows's ACLs
        probe.unlink()
    except OSError:
        atexit.register(shutil.rmtree, home := mkdtemp(prefix="phylo-"))
    return Path(home)
