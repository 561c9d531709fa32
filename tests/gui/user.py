"""What a user does to the window, by the same events that a mouse and a keyboard send."""

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from phylo_gui.case.decision import DecisionDialog
from phylo_gui.case.report import ReportDialog
from phylo_gui.state.docket import Snapshot
from phylo_gui.state.outlook import Outlook
from phylo_gui.state.session import Phase

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 120_000  # the first analysis on a machine compiles


class User:
    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
            event = kind(QPointF(600, 300), offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
            QApplication.sendEvent(self.window, event)
        return event

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait(self):
        self.wait_for(lambda: self.session.phase is not Phase.WORKING)
        self.wait_for(lambda: not (self.session.analyser.busy or self.session.saver.busy))
        self.qtbot.wait(1)

    def analyse(self, *paths):
        self.drop(*paths)
        self.wait()

    def see(self, analysis):
        self.session.show(Snapshot(outlook=Outlook(analysis)))
        self.qtbot.wait(1)

    def click(self, widget, position=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=position or widget.rect().center())

    def button(self, text):
        buttons = (QApplication.activeModalWidget() or self.window).findChildren(QAbstractButton)
        return next(
            (b for b in buttons if b.text().replace("&", "") == text and b.isVisible()), None
        )

    def press(self, text):
        button = self.button(text)
        self.click(button, QPoint(8, button.height() // 2))
        self.qtbot.wait(1)

    def node(self, name):
        return [image.name for image in self.session.analysis.images].index(name)

    def canvas(self, algorithm=None):
        return self.window.results.view.canvases[algorithm or self.session.algorithm]

    def click_image(self, name, algorithm=None):
        canvas = self.canvas(algorithm)
        self.click(canvas, canvas.card(self.node(name)).center().toPoint())

    def dialog(self, kind):
        self.wait_for(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def menu(self, text):
        """Choose the entry of the menu bar that reads so."""
        entries = (each for top in self.window.menuBar().actions() for each in top.menu().actions())
        action = next(each for each in entries if each.text().replace("&", "").strip("…") == text)
        assert action.isEnabled()
        action.trigger()

    def follow(self, words):
        """Click the first link in the inspector that reads so."""
        page = self.window.inspector.page
        while page.find(words) and not page.textCursor().charFormat().anchorHref():
            pass
        cursor = page.textCursor()
        cursor.setPosition(cursor.selectionStart() + 1)
        self.click(page.viewport(), page.cursorRect(cursor).center())

    def name_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def choose_file(self, button, path):
        self.press(button)
        self.name_file(path)

    def export(self, path, kind=None):
        """Accept the report's dialog as it stands, or the export's with one format chosen."""
        if not QApplication.activeModalWidget():
            self.press("Export" if kind else "Report")
        dialog = self.dialog(ReportDialog)
        dialog.format.setCurrentIndex(dialog.format.findData(kind or "pdf"))
        self.choose_file("Save…" if kind else "Save PDF…", path)
        self.wait_for(lambda: not self.window.exporter.runner.busy)

    def decide(self, entry, name, reason="I know better"):
        self.click_image(name)
        self.menu(entry)
        self.give_reason(reason)

    def give_reason(self, reason):
        dialog = self.dialog(DecisionDialog)
        self.qtbot.keyClicks(dialog.reason, reason)
        self.qtbot.keyClick(dialog.reason, Qt.Key.Key_Return)
        self.wait()

    def save(self, path):
        self.choose_file("Save case", path)
        self.wait()

    def parent_of(self, name):
        parent = self.session.analysis.forests["fusion"][self.node(name)]
        return None if parent < 0 else self.session.analysis.images[parent].name

    @property
    def inspector(self):
        return self.window.inspector.page.toPlainText()

    @property
    def selected(self):
        return self.session.analysis.images[self.session.selected].name

    def listed(self, listing=None):
        model = (listing or self.window.browser.images).model()
        return [model.index(row).data() for row in range(model.rowCount())]


def pixels_of(widget):
    image = widget.grab().toImage()
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., 2::-1].astype(int)


def shows(widget, mark):
    """Whether an outline of this kind is on screen."""
    colour = QColor(mark.value[0]).getRgb()[:3]
    return (np.abs(pixels_of(widget) - colour).max(axis=2) < 50).sum() > 25
