"""The Help menu's dialogs."""

from PySide6.QtWidgets import QDialog, QWidget

from phylo_core.report.links import WEAK
from phylo_core.version import VERSION
from phylo_gui.widgets import theme
from phylo_gui.widgets.dialogs import message, pop_up
from phylo_gui.widgets.forms import arrange
from phylo_gui.widgets.page import Page, Section, fact

TERMS = {
    "Root": "The earliest version in this set. It need not be the original.",
    "Parent": "The closest ancestor present. Versions in between may be missing.",
    "Confidence": "The probability that a parent, or being a root, is right. It is the figure on "
    "each thumbnail. The published method gives none.",
    "Agreement": "The share of the algorithms' votes. They read the same costs, so they can all "
    "be wrong together.",
    "Weak": f"Confidence, or else agreement, is under {WEAK:.0%}. The line is thin and dotted.",
    "Disputed": "The algorithms chose different parents. The line is orange and dashed.",
    "No arrow": "The two are related, but the pixels do not show which came first.",
    "Missing ancestor": "The images under it are copies of one photograph whose source is absent.",
    "Pasted in": "A purple line leads from the image that an outlined region was taken from.",
    "Shared region": "A dotted blue line joins two images that overlap in the outlined part.",
    "Yellow outline": "A region that was added to the parent, or altered.",
    "Date!": "The file's metadata claims a date before an ancestor's. Dates are never used.",
    "Analyst": "Your own decision, in green. Phylo's answer stays as a grey line.",
    "Fallback": "You ruled out its parent. It hangs from an earlier ancestor that fits, or none.",
    "×2": "Two files have these very pixels.",
}
CONTROLS = {
    "Click": "Select an image in every view",
    "Right click": "Compare, find copies, or overrule the image's link",
    "Ctrl+click": "Compare an image with the selected one",
    "Drag": "Move the forest; so do Shift and the arrow keys",
    "Wheel": "Zoom; a double click zooms in",
    "Arrow keys": "Go to the parent, a child or a neighbour",
    "Esc": "Clear the selection",
}


def show_about(parent: QWidget) -> None:
    words = f"Phylo {VERSION}\n\nWorks out which picture was made from which."
    box = message(parent, "About Phylo", words)
    box.setIconPixmap(theme.icon("phylo").pixmap(64, 64))
    pop_up(box)


def show_guide(parent: QWidget) -> None:
    dialog, page = QDialog(parent), Page()
    topics = {"What the words mean": TERMS, "Moving around": CONTROLS}
    page.write(Section(title, [fact(*x) for x in lines.items()]) for title, lines in topics.items())
    arrange(dialog, "Reading a forest", page)
    dialog.resize(660, 620)
    pop_up(dialog)
