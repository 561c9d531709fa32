"""What a user does to the window, by the same events that a mouse and a keyboard send."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QToolButton

from phylo_gui.session import Phase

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
        self.qtbot.wait(1)

    def analyse(self, *paths):
        self.drop(*paths)
        self.wait()

    def see(self, analysis):
        self.session.show(analysis)
        self.qtbot.wait(1)

    def click(self, widget, position=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=position or widget.rect().center())

    def press(self, text):
        buttons = self.window.findChildren(QToolButton)
        self.click(next(b for b in buttons if b.text() == text and b.isVisible()))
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

    def choose_file(self, button, path):
        self.press(button)
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def export(self, button, path):
        self.choose_file(button, path)
        self.wait_for(lambda: not self.window.exporter.runner.busy)

    @property
    def inspector(self):
        return self.window.inspector.page.toPlainText()

    @property
    def selected(self):
        return self.session.analysis.images[self.session.selected].name

    def listed(self, listing=None):
        model = (listing or self.window.browser.images).model()
        return [model.index(row).data() for row in range(model.rowCount())]
