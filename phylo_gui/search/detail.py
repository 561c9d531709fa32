"""The query above the chosen hit, with what they share outlined."""

from PySide6.QtWidgets import QWidget

from phylo_core.report.phrases import short_name
from phylo_gui.search.jobs import Asked, Found
from phylo_gui.search.plate import Plate
from phylo_gui.search.rows import about, hit_outlines, query_outlines
from phylo_gui.search.state import Search
from phylo_gui.widgets.page import Page
from phylo_gui.widgets.parts import STRETCH, button, column, frame, header, label, paragraph, row


class Detail(QWidget):
    def __init__(self, search: Search) -> None:
        super().__init__(minimumWidth=270)
        self.query, self.hit, self.page = Plate("Query", drawable=True), Plate("Hit"), Page()
        self.whole = button("Whole picture", "small")
        self.whole.setToolTip("Remove the box and search for all of the picture")
        self._name, self._hint = label("", "muted", size=12), paragraph("", "muted", size=12)
        self._name.setMinimumWidth(1)
        self._shown: tuple[Asked, Found | None] | None = None
        self._hit_name = label("", "muted", size=12)
        self._hit_name.setMinimumWidth(1)
        self._chosen = frame(
            "footer", row(label("Hit", bold=True), STRETCH, self._hit_name, margins=(12, 6))
        )
        hint = row(self._hint, self.whole, margins=(12, 6))
        hint.setStretchFactor(self._hint, 1)
        top = header(label("Query", bold=True), STRETCH, self._name)
        self.setLayout(layout := column(top, self.query, hint, self._chosen, self.hit, self.page))
        for part in (self.query, self.hit, self.page):
            layout.setStretchFactor(part, 1)
        self.query.boxed.connect(search.ask_box)
        self.whole.clicked.connect(lambda: search.ask_box(None))

    def present(self, asked: Asked, found: Found | None) -> None:
        if self._shown == (asked, found):
            return
        self._shown = asked, found
        self._name.setText(short_name(asked.picture))
        boxed, whole = "Only the box is searched for.", "Drag a box to search for a part of it."
        self._hint.setText(boxed if asked.box else whole)
        self.whole.setVisible(bool(asked.box))
        self.query.present(asked.picture, query_outlines(asked, found))
        for part in (self._chosen, self.hit):
            part.setVisible(bool(found))
        if found:
            self._hit_name.setText(short_name(found.picture))
            self.hit.present(found.picture, hit_outlines(found))
        self.page.write(about(found) if found else [])
