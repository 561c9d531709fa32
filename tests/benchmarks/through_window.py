"""Do what a `phylo` command line asks in the window, then close it. everything.py times this.

Each job is a generator that yields while it waits.
"""

import os
import sys
import traceback
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

POLL_MS = 10


def until(condition):
    while not condition():
        yield


def analyze(args, window):
    from phylo_core import export
    from phylo_gui.state.session import Phase

    session, exporter = window.session, window.exporter.runner
    if repeated := args.case and args.case.exists():
        session.open(args.case)
        yield from until(lambda: session.phase is not Phase.OPENING)
    session.add(args.paths)
    yield from until(lambda: session.phase is not Phase.WORKING)
    assert session.analysis, session.problem
    window.repaint()
    if args.case and not repeated:
        session.save_as(args.case)
    if args.pdf:
        exporter.start(partial(export, session.analysis, args.pdf, "pdf", case=session.docket.case))
    yield from until(lambda: not (session.saver.busy or exporter.busy))
    session.clear()


def index(args, window):
    window.commands.workspaces.actions()[1].trigger()
    window.search.use(args.library)
    window.search.index(args.paths)
    yield from until(lambda: window.search.indexed)


def search(args, window):
    state = window.search
    window.commands.workspaces.actions()[1].trigger()
    state.use(args.library)
    state.ask_files(args.paths)
    yield from until(lambda: state.inquiries and len(state.answers) == len(state.inquiries))


def start(words, application_exec=QApplication.exec):
    """Stands in for `QApplication.exec`, so that all before it is the real start."""
    from phylo_core.cli.arguments import parse
    from phylo_gui.window import Window

    (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
    args = parse(words)
    job = globals()[args.command](args, window)

    def step():
        if problem := QApplication.activeModalWidget():
            raise RuntimeError(problem.text())
        if next(job, "done"):
            QApplication.exit()

    sys.excepthook = lambda *error: (traceback.print_exception(*error), os._exit(1))
    timer = QTimer(window, interval=POLL_MS)
    timer.timeout.connect(step)
    timer.start()
    return application_exec()


if __name__ == "__main__":
    from phylo_gui.launch import main

    QApplication.exec = partial(start, sys.argv[1:])
    del sys.argv[1:]
    main()
