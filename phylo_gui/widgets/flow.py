"""A row of widgets that wraps like words."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem


class Flow(QLayout):
    def __init__(self, across: int, down: int) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self._gap, self._items = QSize(across, down), list[QLayoutItem]()

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in self._boxes(width)), default=0)

    def sizeHint(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.sizeHint())
        return size

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        spare = max(rect.height() - self.heightForWidth(rect.width()), 0)
        for item, box in self._boxes(rect.width()):
            item.setGeometry(box.translated(rect.left(), rect.top() + spare // 2))

    def _boxes(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        boxes, left, top, height = [], 0, 0, self.sizeHint().height()
        for item in self._items:
            if not item.isEmpty():
                size = QSize(item.sizeHint().width(), height)
                if left and left + size.width() > width:
                    left, top = 0, top + height + self._gap.height()
                boxes.append((item, QRect(QPoint(left, top), size)))
                left += size.width() + self._gap.width()
        return boxes
