"""The menus, and a toolbar for each workspace."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QToolBar, QWidget

from phylo_gui.actions import Actions
from phylo_gui.widgets.parts import fill_menu, segments


def add_menus(window: QMainWindow, do: Actions) -> None:
    menus: dict[str, list[list[QAction]]] = {
        "&File": [
            [do.new_case, do.open_case, do.save_as],
            [do.open_folder, do.open_files],
            [do.report, do.export],
            [do.quit],
        ],
        "&Case": [
            [do.again, do.cancel, do.settings],
            [do.sources, do.verify, do.relocate, do.log],
        ],
        "&Image": [*do.on_image, [do.next_dispute, do.previous_dispute]],
        "&Search": [
            [do.ask_files, do.ask_folder, do.paste],
            [do.send, do.send_all, do.hits_csv, do.hits_pdf],
            *do.library,
        ],
        "&View": [
            do.workspaces.actions(),
            do.views.actions(),
            do.algorithms.actions(),
            [do.zoom_in, do.zoom_out, do.fit],
            [do.alone, do.blur],
        ],
        "&Help": [[do.guide, do.about]],
    }
    for title, sections in menus.items():
        menu = fill_menu(window.menuBar().addMenu(title), sections)
        if title == "&View":
            menu.addMenu("&Appearance").addActions(do.appearances.actions())


def add_toolbars(window: QMainWindow, do: Actions) -> list[QToolBar]:
    analysing = [do.open_folder, do.open_files, do.save_as, do.settings], [do.export, do.report]
    searching = [do.ask_files, do.ask_folder, do.paste], [do.hits_csv, do.hits_pdf]
    return [_toolbar(window, do, *sides) for sides in (analysing, searching)]


def _toolbar(
    window: QMainWindow, do: Actions, left: list[QAction], right: list[QAction]
) -> QToolBar:
    bar, gap = window.addToolBar("Main"), QWidget()
    bar.setMovable(False)
    bar.setIconSize(QSize(18, 18))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.toggleViewAction().setVisible(False)
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(switch := segments(do.workspaces))
    for segment in switch.findChildren(QWidget):
        segment.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # as the bar's own buttons
    bar.addSeparator()
    bar.addActions(left)
    bar.addWidget(gap)
    bar.addAction(do.blur)
    bar.addSeparator()
    bar.addActions(right)
    return bar
