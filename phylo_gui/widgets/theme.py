"""Colours, fonts and icons, in light and dark."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette, QPixmapCache
from PySide6.QtWidgets import QApplication

from phylo_resources import FONTS, ROOT

ICONS = ROOT / "icons"
MONOSPACE = "DejaVu Sans Mono"
APPEARANCES = ("System", "Light", "Dark")
THUMBNAIL_CACHE_KB = 256 * 1024


@dataclass(frozen=True)
class Colours:
    panel: str
    canvas: str
    hover: str
    rule: str
    ink: str
    muted: str
    edge: str
    accent: str
    accent_wash: str
    on_accent: str
    disputed: str
    disputed_wash: str
    pasted: str
    shared: str
    analyst: str
    analyst_wash: str
    alarm: str


LIGHT = Colours(
    panel="#ffffff",
    canvas="#f3f5f8",
    hover="#e8ecf1",
    rule="#d5dae1",
    ink="#1b2430",
    muted="#5d6878",
    edge="#6c7888",
    accent="#1f63d6",
    accent_wash="#e1ecfd",
    on_accent="#ffffff",
    disputed="#b4480a",
    disputed_wash="#fdeee2",
    pasted="#9333c9",
    shared="#087f9c",
    analyst="#13794a",
    analyst_wash="#def4e7",
    alarm="#c22532",
)
DARK = Colours(
    panel="#20242b",
    canvas="#16191e",
    hover="#2d333c",
    rule="#3a414c",
    ink="#e7eaef",
    muted="#9aa4b2",
    edge="#8d98a8",
    accent="#6aa5ff",
    accent_wash="#243752",
    on_accent="#0d1626",
    disputed="#ffa05c",
    disputed_wash="#3d2a1b",
    pasted="#d79bff",
    shared="#5fd4ee",
    analyst="#5fd69a",
    analyst_wash="#1b3a2b",
    alarm="#ff8590",
)


def install(application: QApplication) -> None:
    for file in sorted(FONTS.glob("*.[ot]tf")):
        QFontDatabase.addApplicationFont(str(file))
    application.setStyle("Fusion")
    application.setFont(font())
    application.setWindowIcon(icon("phylo"))
    QPixmapCache.setCacheLimit(THUMBNAIL_CACHE_KB)


def apply(appearance: str) -> None:
    """Recolour the application for one of `APPEARANCES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if appearance == "Dark" or (appearance == "System" and system_is_dark) else LIGHT
    application.setPalette(_palette(chosen))
    sheet = Template(Path(__file__).with_name("theme.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(chosen), icons=ICONS.as_posix()))


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def font(pixels: int = 13, *, bold: bool = False) -> QFont:
    chosen = QFont("Inter")
    chosen.setFeature(QFont.Tag("calt"), 0)  # or the name "2x2" would be drawn as "2×2"
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def icon(name: str) -> QIcon:
    return QIcon(str(ICONS / f"{name}.svg"))


def _palette(chosen: Colours) -> QPalette:
    palette, role = QPalette(QColor(chosen.panel)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        ((role.Window, role.Base, role.Button, role.ToolTipBase), chosen.panel),
        ((role.AlternateBase,), chosen.canvas),
        (texts, chosen.ink),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Link, role.Accent), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(chosen.muted)
    faded.setAlphaF(0.6)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
