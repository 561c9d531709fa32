"""The one place where numpy pixels and Qt's meet, and how a picture is drawn into a box."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QPixmapCache

from phylo_core.arrays import Pixels
from phylo_core.images.reader import PREVIEW_SIDE, Picture

BLURRED_SIDE, BLURRED_SHOWN = 6, 48
SPECK_SIDES = (16, 48)


@dataclass
class Blur:
    """Like the palette, it holds for all that the application draws."""

    on: bool = False


BLUR = Blur()


def to_qimage(pixels: Pixels) -> QImage:
    """A copy, so that it outlives the array."""
    rows, formats = np.ascontiguousarray(pixels), QImage.Format
    height, width, _ = rows.shape
    view = QImage(rows.data, width, height, 3 * width, formats.Format_RGB888)
    return view.convertToFormat(formats.Format_RGB32)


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
    pixmap = thumbnail(picture, 1 << int(needed).bit_length())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawPixmap(frame, pixmap, QRectF(pixmap.rect()))
    return frame


def thumbnail(picture: Picture, side: int) -> QPixmap:
    side = 0 if BLUR.on else min(side, PREVIEW_SIDE)
    key, pixmap = f"{picture.sha256}/{side}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        image = to_qimage(picture.preview)
        own = max(image.width(), image.height())
        pixmap = QPixmap.fromImage(_scaled(image, min(side, own)) if side else _blurred(image))
        QPixmapCache.insert(key, pixmap)
    return pixmap


class Specks:
    """Tiny thumbnails for a view of hundreds of pictures. Any thread may make them."""

    def __init__(self, pictures: Iterable[Picture]) -> None:
        self._large = [_scaled(to_qimage(p.preview), SPECK_SIDES[1]) for p in pictures]
        self._small = [_scaled(image, SPECK_SIDES[0]) for image in self._large]
        self._blurred = [_scaled(image, BLURRED_SIDE) for image in self._small]

    def at(self, side: float) -> list[QImage]:
        if BLUR.on:
            return self._blurred
        return self._small if side < SPECK_SIDES[0] * 1.2 else self._large


def _scaled(image: QImage, side: int) -> QImage:
    shape, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return image.scaled(side, side, shape, smooth)


def _blurred(image: QImage) -> QImage:
    return _scaled(_scaled(_scaled(image, BLURRED_SIDE), 2 * BLURRED_SIDE + 1), BLURRED_SHOWN)
