"""Reading a matrix of costs as numpy or a spreadsheet saves it, with or without names."""

import csv
import math
import os
import re
from pathlib import Path
from statistics import mode

import numpy as np

from phylo_core.arrays import Array
from phylo_core.errors import PhyloError

MISSING = {"", "-", "–", "na", "n/a", "#n/a", "null", "none", "∞"}
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Row = tuple[int, list[str]]


def read_matrix(path: str | os.PathLike[str]) -> tuple[Array, list[str]]:
    """The costs, with a row for each parent, and the nodes' names: "0", "1", … if it has none."""
    path = Path(path)
    try:
        if path.suffix.lower() == ".npy":
            costs, names = np.load(path).astype(np.float64), list[str]()
        else:
            costs, names = _parse(path.read_text("utf-8-sig"))
    except OSError as error:
        raise PhyloError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PhyloError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8"') from error
    except (ValueError, EOFError, csv.Error) as error:
        raise PhyloError(f"{path} is not a matrix: {error}") from error
    return costs, names or [str(node) for node in range(len(np.atleast_1d(costs)))]


def _parse(text: str) -> tuple[Array, list[str]]:
    rows = _rows(text)
    if not rows:
        raise ValueError("the file has no numbers")
    named_across, named_down = _named_sides(rows)
    header = rows.pop(0)[1] if named_across else []
    down = [cells.pop(0) for _, cells in rows] if named_down else []
    width = mode(len(cells) for _, cells in rows) if rows else len(header)
    if len(rows) != width:
        raise ValueError(f"it must be square, but its numbers are {len(rows)} × {width}")
    across = header[-width:]
    costs, names = _numbers(rows), down or across
    if names and (len(set(names)) != len(costs) or "" in names):
        raise ValueError(f"each of its {len(costs)} nodes needs a name of its own")
    if across and down:
        if stray := next((name for name in down if name not in across), None):
            raise ValueError(f"it has a row named {stray!r}, but no such column")
        costs = costs[:, [across.index(name) for name in down]]
    return costs, names


def _rows(text: str) -> list[Row]:
    """Numbered rows of cells, less comments, titles, and empty rows and columns."""
    lines = ["" if line.startswith("# ") else line.strip(" ") for line in text.splitlines()]
    full = [line for line in lines if line.strip()]
    delimiter = next((d for d in "\t;,|" if 2 * sum(d in line for line in full) > len(full)), " ")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    while len(rows) > 3 and not any(rows[0][1][1:]) and _number(rows[0][1][0]) is None:
        del rows[0]
    if max((len(cells) for _, cells in rows), default=0) <= len(rows):
        return rows
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    return [(line, cells[min(used) : max(used) + 1]) for line, cells in rows]


def _named_sides(rows: list[Row]) -> tuple[bool, bool]:
    """Whether the first row, and the first column, hold names, which may be numbers themselves."""
    header, column = rows[0][1], [cells[0] for _, cells in rows]
    down = column[1:]
    if down and sorted(header[-len(down) :]) == sorted(down):
        # A symmetric matrix repeats its first row too, but then the corner is like its diagonal.
        second = rows[1][1][1:2]
        blank = not header[0] and (_counts(down) or second != [""])
        if blank or len(header) == len(down) or _number(header[0]) is None:
            return True, True
    return (
        _worded(header[1:]) or (len(column) == len(header) + 1 and _counts(header)),
        _worded(down) or (len(header) == len(column) + 1 and _counts(column)),
    )


def _worded(cells: list[str]) -> bool:
    return 2 * sum(_number(cell) is None for cell in cells) > len(cells)


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(start + step) for step in range(len(cells))] for start in (0, 1))


def _numbers(rows: list[Row]) -> Array:
    costs = np.empty((len(rows), len(rows)))
    commas = any("," in cell for _, cells in rows for cell in cells)
    for parent, (line, cells) in enumerate(rows):
        if len(cells) != len(rows):
            raise ValueError(f"line {line} has {len(cells)} values, not {len(rows)}")
        for child, cell in enumerate(cells):
            if (value := _number(cell)) is None and parent != child:
                raise ValueError(f"{cell!r} on line {line} is not a number")
            costs[parent, child] = math.inf if value is None else value
    if commas:
        marked = [(line, c) for line, cells in rows for c in cells if "," in c or "." in c]
        if any("." in c for _, c in marked) or all(GROUPED.fullmatch(c) for _, c in marked):
            line, cell = next(entry for entry in marked if "," in entry[1])
            raise ValueError(
                f"the comma in {cell!r} on line {line} may mark decimals or thousands. "
                "Save the numbers with a decimal point and no grouping"
            )
    return costs


def _number(cell: str) -> float | None:
    try:
        return (
            math.inf if cell.lower() in MISSING else float(cell.replace(",", ".").replace("−", "-"))
        )
    except ValueError:
        return None
