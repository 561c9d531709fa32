"""What a drop or the clipboard holds."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """After a drop that was accepted as a move, a file manager may delete the files."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
