"""A list of the browser's rows, and how each is drawn."""

from pathlib import Path

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from phylo_core.images.files import File, Skipped, printable
from phylo_core.images.reader import Picture
from phylo_gui import theme
from phylo_gui.browser.rows import Entry, Row
from phylo_gui.links import short_name
from phylo_gui.pixmaps import draw_picture
from phylo_gui.widgets import LEFT, draw_text, tooltip

Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT, HEADING_HEIGHT, THUMBNAIL_WIDTH, INSET = 54, 30, 58, 12
WRAPPED = Qt.TextFlag.TextWordWrap


class Rows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._places: dict[Path, int] = {}

    def fill(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self._places = {r.file.path: i for i, r in enumerate(rows) if isinstance(r, Entry)}
        self.endResetModel()

    def update(self, file: File) -> None:
        if (place := self._places.get(file.path)) is not None:
            self.rows[place] = Entry(file)
            self.dataChanged.emit(self.index(place), self.index(place))

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or isinstance(self.rows[index.row()], str):
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        match self.rows[index.row()], role:
            case str(heading), Qt.ItemDataRole.DisplayRole:
                return heading
            case Entry(file), Qt.ItemDataRole.DisplayRole:
                return short_name(file)
            case Entry(file) as entry, Qt.ItemDataRole.ToolTipRole:
                return tooltip(printable(str(file.path)), entry.detail)
        return None


class Listing(QListView):
    """`with_reasons` gives each row's detail all the lines that it needs, and no thumbnail."""

    def __init__(self, name: str, *, with_reasons: bool = False) -> None:
        super().__init__()
        self.setObjectName("plain")
        self.setAccessibleName(name)
        self.content, self.with_reasons = Rows(), with_reasons
        self.setModel(self.content)
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(with_reasons)


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if isinstance(row := self._listing.content.rows[index.row()], str):
            return QSize(0, HEADING_HEIGHT)
        if not self._listing.with_reasons:
            return QSize(0, ROW_HEIGHT)
        room = self._listing.viewport().width() - 2 * INSET
        lines = QFontMetrics(theme.font(12)).boundingRect(0, 0, room, 0, WRAPPED, row.detail)
        return QSize(0, lines.height() + 38)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, row = theme.colours(), self._listing.content.rows[index.row()]
        box = QRectF(option.rect).adjusted(INSET, 0, -INSET, 0)
        if isinstance(row, str):
            heading = theme.font(12, bold=True)
            draw_text(painter, box.adjusted(0, 6, 0, 0), row, heading, colours.muted, LEFT)
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.accent_wash))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        if not self._listing.with_reasons:
            _draw_thumbnail(painter, row.file, box)
            box.setLeft(box.left() + THUMBNAIL_WIDTH + 10)
        line = QRectF(box.left(), box.top() + 9, box.width(), 18)
        draw_text(painter, line, short_name(row.file), theme.font(), colours.ink, LEFT)
        if self._listing.with_reasons:
            painter.setFont(theme.font(12))
            painter.setPen(QColor(colours.muted))
            painter.drawText(box.adjusted(0, 28, 0, 0), WRAPPED, row.detail)
        else:
            detail = "Skipped" if isinstance(row.file, Skipped) else row.detail
            draw_text(painter, line.translated(0, 18), detail, theme.font(12), colours.muted, LEFT)

    @property
    def _listing(self) -> Listing:
        listing = self.parent()
        assert isinstance(listing, Listing)
        return listing


def _draw_thumbnail(painter: QPainter, file: File, row: QRectF) -> None:
    box = QRectF(row.left(), row.top() + 5, THUMBNAIL_WIDTH, ROW_HEIGHT - 10)
    if isinstance(file, Picture):
        draw_picture(painter, file, box)
    else:
        painter.fillRect(box, QColor(theme.colours().canvas))
