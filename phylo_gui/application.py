"""The Qt application: its start, its last line of defence against errors, and its end."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from phylo_core.version import VERSION
from phylo_gui.home import home_folder
from phylo_gui.system import unreachable_display
from phylo_gui.widgets import theme
from phylo_gui.window import Window
from phylo_gui.workers import explain

SWITCH_SECONDS = 0.0005
NEVER = 2**31 - 1


def show_window(paths: Sequence[Path], *, sample: bool) -> int:
    prepare(application := _start())
    window = Window(QSettings(), home_folder())
    sys.excepthook = lambda _kind, error, _trace: window.warn("That did not work", explain(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        # Nobody is there to be asked, so unsaved work is kept and offered back.
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.exit))
    # Python handles a signal only when it next runs, which in an idle window could be never.
    heartbeat = QTimer(window, interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.show()
    if sample:
        window.session.open_sample()
    else:
        window.casework.take(paths)
    try:
        return application.exec()
    finally:
        window.session.close()


def prepare(application: QApplication) -> None:
    theme.install(application)
    # Each call between Qt and Python may have to wait this long for a busy worker's lock.
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full collection stops every thread while it walks all the results, so it waits until the
    # user turns to another program.
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], NEVER)
    application.applicationStateChanged.connect(_collect_when_away)


def _collect_when_away(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.collect()


def _start() -> QApplication:
    def leave_on_fatal(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"phylo: {unreachable_display()}", file=sys.stderr, flush=True)
            os._exit(1)  # Qt would abort as soon as this returned

    qInstallMessageHandler(leave_on_fatal)
    application = QApplication(["phylo"])
    qInstallMessageHandler(None)
    application.setOrganizationName("Phylo")
    application.setApplicationName("Phylo")
    application.setApplicationVersion(VERSION)
    return application
