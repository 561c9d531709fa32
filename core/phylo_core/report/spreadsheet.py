"""CSV that a spreadsheet shows as it was meant."""

import csv
import io
from collections.abc import Iterable

from phylo_core.images.files import printable


def as_text(words: str) -> str:
    """A spreadsheet would run "=1+1", and turn "0012" into a number and "1-2" into a date."""
    text = printable(words)
    numeric = not text.strip("0123456789.,:/-+eE% ") or text.upper() in {"TRUE", "FALSE"}
    return f"'{text}" if numeric or text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte order mark
