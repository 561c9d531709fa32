"""The one place where numpy pixels become Qt's, and how a picture is drawn into a box."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QPixmapCache

from phylo_core.arrays import Pixels
from phylo_core.images.reader import Picture


def to_qimage(pixels: Pixels) -> QImage:
    """A copy, so that it outlives the array."""
    rows = np.ascontiguousarray(pixels)
    height, width, _ = rows.shape
    return QImage(rows.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def fitted(picture: Picture, box: QRectF) -> QRectF:
    """The largest rectangle of the picture's shape in the middle of a box."""
    size = QSizeF(*picture.size).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    frame = QRectF(box.topLeft(), size.expandedTo(QSizeF(1, 1)))
    frame.moveCenter(box.center())
    return frame


def draw_picture(painter: QPainter, picture: Picture, box: QRectF) -> QRectF:
    """Draw a picture as large as fits, and return the rectangle that it covers."""
    frame = fitted(picture, box)
    needed = max(frame.width(), frame.height()) * painter.device().devicePixelRatioF()
    # QPainter's smoothing is only good for shrinking by less than half.
    pixmap = _thumbnail(picture, 1 << int(needed).bit_length())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawPixmap(frame, pixmap, QRectF(pixmap.rect()))
    return frame


def _thumbnail(picture: Picture, side: int) -> QPixmap:
    side = min(side, max(picture.preview.shape[:2]))
    key, pixmap = f"{picture.sha256}/{side}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        shape, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        pixmap = QPixmap.fromImage(to_qimage(picture.preview).scaled(side, side, shape, smooth))
        QPixmapCache.insert(key, pixmap)
    return pixmap
