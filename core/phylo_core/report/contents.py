"""What an export includes."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The first two apply to every export, and the rest to the PDF.

    Attributes:
        pixels: Pictures. Without them, no pixel of the evidence is in the file.
        paths: Names and paths. Without them, a file is called by the start of its SHA-256.
        links: Each link's pair of pictures, with its changes.
        algorithms: Each algorithm's answer, and their disagreements.
        notes: The analyst's notes and source fields. Overrides are always shown.
    """

    pixels: bool = True
    paths: bool = True
    links: bool = True
    algorithms: bool = True
    notes: bool = True
    log: bool = True
    signature: bool = True
