"""The folder for unsaved work, the sample and the first library."""

import atexit
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from PySide6.QtCore import QStandardPaths


def home_folder() -> Path:
    """A user without a home gets a folder that goes when the window closes."""
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    with suppress(OSError):
        Path(home).mkdir(parents=True, exist_ok=True)
    if not os.access(home, os.W_OK):
        atexit.register(shutil.rmtree, home := mkdtemp(prefix="phylo-"))
    return Path(home)
