"""A page of selectable text. All that is written to it is escaped, so no name becomes markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from phylo_gui import theme


@dataclass(frozen=True)
class Text:
    """`colour` names one of the theme's. With a `node`, the text is a link to that image."""

    words: str
    colour: str = "ink"
    node: int | None = None
    bold: bool = False
    monospace: bool = False


@dataclass(frozen=True)
class Section:
    """A heading over lines, each a paragraph or a table's (left, right) pair."""

    title: str
    lines: list[Text | tuple[Text, Text]]


def fact(name: str, value: str) -> tuple[Text, Text]:
    return Text(name, "muted"), Text(value)


class Page(QTextBrowser):
    node_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._sections: list[Section] = []
        self.setObjectName("plain")
        self.setAcceptDrops(False)  # so that they reach the window
        self.document().setDocumentMargin(12)
        self.anchorClicked.connect(self._follow)

    def write(self, sections: Iterable[Section]) -> None:
        self._sections = [section for section in sections if section.lines]
        self.setHtml("".join(map(_section, self._sections)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.write(self._sections)

    def _follow(self, link: QUrl) -> None:
        self.node_clicked.emit(int(link.fragment()))


def _section(section: Section) -> str:
    cell = "style='padding-bottom: 4px'"
    rows = (
        f"<td colspan=2 {cell}>{_span(line)}</td>"
        if isinstance(line, Text)
        else f"<td width=92 {cell}>{_span(line[0])}</td><td {cell}>{_span(line[1])}</td>"
        for line in [Text(section.title, bold=True), *section.lines]
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table width=100% cellspacing=0 style='margin-bottom: 12px'>{body}</table>"


def _span(text: Text) -> str:
    colour = getattr(theme.colours(), text.colour if text.node is None else "accent")
    style = f"color: {colour}; white-space: pre-wrap; text-decoration: none;"
    style += "font-weight: 600;" * text.bold
    style += f"font-family: {theme.MONOSPACE}; font-size: 12px;" * text.monospace
    link = "" if text.node is None else f"href='#{text.node}'"
    return f"<a {link} style='{style}'>{escape(text.words)}</a>"
