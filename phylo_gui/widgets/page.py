"""A page of selectable text. All that is written to it is escaped, so no name becomes markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from phylo_gui.widgets import theme


@dataclass(frozen=True)
class Text:
    """`colour` names one of the theme's. With a `link`, a verb and a number, it can be clicked."""

    words: str
    colour: str = "ink"
    link: tuple[str, int] | None = None
    bold: bool = False
    monospace: bool = False


Line = Text | list[Text] | tuple[Text, Text]
"""A paragraph of one or several texts, or a table's (left, right) pair."""


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[Line]


def fact(name: str, value: str) -> tuple[Text, Text]:
    return Text(name, "muted"), Text(value)


class Page(QTextBrowser):
    followed = Signal(str, int)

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
        self.followed.emit(link.path(), int(link.fragment()))


def _section(section: Section) -> str:
    rows = map(_cells, [Text(section.title, bold=True), *section.lines])
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table width=100% cellspacing=0 style='margin-bottom: 12px'>{body}</table>"


def _cells(line: Line) -> str:
    cell = "style='padding-bottom: 4px; padding-right: 4px'"
    if isinstance(line, tuple):
        return f"<td width=92 {cell}>{_span(line[0])}</td><td {cell}>{_span(line[1])}</td>"
    spans = map(_span, line if isinstance(line, list) else [line])
    return f"<td colspan=2 {cell}>{''.join(spans)}</td>"


def _span(text: Text) -> str:
    colour = getattr(theme.colours(), "accent" if text.link else text.colour)
    style = f"color: {colour}; white-space: pre-wrap; text-decoration: none;"
    style += "font-weight: 600;" * text.bold
    style += f"font-family: {theme.MONOSPACE}; font-size: 12px;" * text.monospace
    link = "href='{}#{}'".format(*text.link) if text.link else ""
    return f"<a {link} style='{style}'>{escape(text.words)}</a>"
