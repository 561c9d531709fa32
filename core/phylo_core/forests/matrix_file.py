"""Reading a matrix of costs as numpy or a spreadsheet saves it, with or without names."""

import csv
import math
import re
from pathlib import Path

import numpy as np

from phylo_core.arrays import Array
from phylo_core.errors import PhyloError

MISSING = {"", "-", "–", "na", "n/a", "#n/a", "null", "none", "∞"}
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Row = tuple[int, list[str]]


def read_matrix(path: Path) -> tuple[Array, list[str]]:
    """The costs, with a row for each parent, and the nodes' names: "0", "1", … if it has none."""
    try:
        if path.suffix.lower() == ".npy":
            costs, names = np.load(path).astype(np.float64), None
        else:
            costs, names = _parse(path.read_text("utf-8-sig"))
    except OSError as error:
        raise PhyloError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PhyloError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8"') from error
    except (ValueError, EOFError, csv.Error) as error:
        raise PhyloError(f"{path} is not a matrix: {error}") from error
    return costs, names or [str(node) for node in range(len(np.atleast_1d(costs)))]


def _parse(text: str) -> tuple[Array, list[str] | None]:
    rows = _rows(text)
    if not rows:
        raise ValueError("the file has no numbers")
    # Names are told from numbers by the shape, as they may be numbers themselves.
    width, (_, first) = max(len(cells) for _, cells in rows), rows[0]
    across = down = None
    if len(rows) == width + 1:
        across, rows = first, rows[1:]
    elif len(rows) == width - 1:
        down = [cells[0] for _, cells in rows]
    elif len(rows) != width:
        raise ValueError(f"it must be square, but has {len(rows)} rows and {width} columns")
    elif _has_both_names(rows):
        rows = rows[1:]
        across, down = first[-len(rows) :], [cells[0] for _, cells in rows]
    if down:
        rows = [(line, cells[1:]) for line, cells in rows]
    costs, names = _numbers(rows), down or across
    if names and (len(set(names)) != len(costs) or "" in names):
        raise ValueError(f"each of its {len(costs)} nodes needs a name of its own")
    if across and down:
        if sorted(across) != sorted(down):
            raise ValueError("its rows and its columns have different names")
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


def _has_both_names(rows: list[Row]) -> bool:
    header, down = rows[0][1], [cells[0] for _, cells in rows[1:]]
    if not down or sorted(header[-len(down) :]) != sorted(down):
        return len(header) > 1 and all(_number(cell) is None for cell in header[1:])
    # A symmetric matrix also repeats its first row down its first column.
    counts = [[str(start + node) for node in range(len(down))] for start in (0, 1)]
    worded = any(_number(cell) is None for cell in header)
    return worded or (down in counts and header[0] in MISSING) or len(header) == len(down)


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
