"""A list of files with thumbnails, under headings."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from phylo_core.images.files import File, printable
from phylo_core.images.reader import Picture
from phylo_core.report.phrases import short_name
from phylo_gui.widgets import theme
from phylo_gui.widgets.outlines import Outline, draw_outlines
from phylo_gui.widgets.parts import LEFT, draw_text, tooltip
from phylo_gui.widgets.pixmaps import draw_picture

Index = QModelIndex | QPersistentModelIndex
HEADING_HEIGHT, LINE, INSET = 30, 18, 12
SMALL, LARGE = QSize(58, 44), QSize(132, 92)
WRAPPED = Qt.TextFlag.TextWordWrap
ALIVE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True)
class Entry:
    """`key` is what choosing it stands for. `colour` names the theme's, for the last line."""

    file: File
    lines: tuple[str, ...]
    key: int | None = None
    colour: str = "muted"
    outlines: list[Outline] = field(default_factory=list)


Row = Entry | str
"""A file, or a heading."""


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

    def replace(self, entry: Entry) -> QModelIndex:
        """The row keeps its height, so the view need only repaint the index that is returned."""
        if (place := self._places.get(entry.file.path)) is None:
            return QModelIndex()
        self.rows[place] = entry
        return self.index(place)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        alive = index.isValid() and isinstance(self.rows[index.row()], Entry)
        return ALIVE if alive else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        match self.rows[index.row()], role:
            case str(heading), Qt.ItemDataRole.DisplayRole | Qt.ItemDataRole.ToolTipRole:
                return heading
            case Entry(file), Qt.ItemDataRole.DisplayRole:
                return short_name(file)
            case Entry(file, lines), Qt.ItemDataRole.ToolTipRole:
                return tooltip(printable(str(file.path)), *lines)
        return None


class Listing(QTableView):
    """Without a `thumbnail`, a row's words wrap. `blank` stands in for rows if there are none.

    It is a table of one column, since a list would ask Python about every row at each change.
    """

    chosen = Signal(object)
    menu_asked = Signal(object)

    def __init__(self, name: str, thumbnail: QSize | None = SMALL) -> None:
        super().__init__()
        self.setObjectName("plain")
        self.setAccessibleName(name)
        self.content, self.thumbnail, self.blank = Rows(), thumbnail, ""
        self._headings: list[int] = []
        self.setModel(self.content)
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize((thumbnail or SMALL).height() + 10)
        self.content.modelReset.connect(self._measure)
        self.selectionModel().selectionChanged.connect(self._pick)

    @property
    def entry(self) -> Entry | None:
        rows = (self.content.rows[index.row()] for index in self.selectedIndexes())
        return next((row for row in rows if isinstance(row, Entry)), None)

    def mark(self, key: int | None) -> None:
        """Select the first row with a key, unless another with that key is selected."""
        if key is None or not (entry := self.entry) or entry.key != key:
            rows = enumerate(self.content.rows if key is not None else ())
            places = [place for place, row in rows if isinstance(row, Entry) and row.key == key]
            if places:
                self.scrollTo(self.content.index(max(places[0] - 1, 0)))  # it may be the heading
                self.setCurrentIndex(self.content.index(places[0]))
            else:
                self.selectionModel().clear()

    def replace(self, entry: Entry) -> None:
        self.viewport().update(self.visualRect(self.content.replace(entry)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.entry:
            self.menu_asked.emit(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.content.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                room = self.viewport().rect().adjusted(INSET, INSET, -INSET, 0)
                painter.drawText(room, WRAPPED, self.blank)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.thumbnail and event.size().width() != event.oldSize().width():
            self._measure()

    def _measure(self) -> None:
        metrics, room = QFontMetrics(theme.font(12)), self.viewport().width() - 2 * INSET
        wrapped = cache(lambda words: metrics.boundingRect(0, 0, room, 0, WRAPPED, words).height())
        heights = self.verticalHeader()
        while self._headings:  # their heights outlast a reset of the model
            heights.resizeSection(self._headings.pop(), heights.defaultSectionSize())
        for place, row in enumerate(self.content.rows):
            if isinstance(row, str):
                heights.resizeSection(place, HEADING_HEIGHT)
                self._headings.append(place)
            elif not self.thumbnail:
                heights.resizeSection(place, wrapped("\n".join(row.lines)) + 38)

    def _pick(self) -> None:
        if entry := self.entry:
            self.chosen.emit(entry.key)


class _Painter(QStyledItemDelegate):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._listing = listing

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, row = theme.colours(), self._listing.content.rows[index.row()]
        box, small = QRectF(option.rect).adjusted(INSET, 0, -INSET, 0), theme.font(12)
        if isinstance(row, str):
            heading = theme.font(12, bold=True)
            draw_text(painter, box.adjusted(0, 6, 8, 0), row, heading, colours.muted, LEFT)
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.accent_wash))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        line = QRectF(box.left(), box.top() + 9, box.width(), LINE)
        if size := self._listing.thumbnail:
            _draw_thumbnail(painter, row, QRectF(box.topLeft(), size).translated(0, 5))
            line.setLeft(box.left() + size.width() + 10)
            line.moveTop(box.center().y() - LINE * (len(row.lines) + 1) / 2)
            for number, words in enumerate(row.lines, 1):
                colour = getattr(colours, row.colour if number == len(row.lines) else "muted")
                place = line.translated(0, LINE * number)
                draw_text(painter, place, words, small, colour, LEFT, Qt.TextElideMode.ElideRight)
        else:
            painter.setFont(small)
            painter.setPen(QColor(getattr(colours, row.colour)))
            painter.drawText(box.adjusted(0, 28, 0, 0), WRAPPED, "\n".join(row.lines))
        draw_text(painter, line, short_name(row.file), theme.font(), colours.ink, LEFT)


def _draw_thumbnail(painter: QPainter, entry: Entry, box: QRectF) -> None:
    if isinstance(entry.file, Picture):
        draw_outlines(painter, entry.outlines, entry.file, draw_picture(painter, entry.file, box))
    else:
        painter.fillRect(box, QColor(theme.colours().canvas))
