"""Tables of values in separated text: wide or long, with or without a header."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...support.checks import show
from ..text import sheets
from ..text.cells import BadCellError, heading, read_names, read_numbers
from .foreign import Foreign, from_triples

_STATE = {"state", "states"}
_INDEX = {"", "index", "unnamed:0"}
_COUNT = {"visits", "count", "n"}
_ACTION = {"action", "a"}
_VALUE = {"q", "qvalue", "value", "qval"}
_MISSING = {"", "nan", "-inf"}


def _width(row: list[str]) -> int:
    return next(place for place in range(len(row), 0, -1) if row[place - 1].strip())


def from_text(path: Path) -> Foreign:
    # The comma comes last among equals, as it may be a decimal one.
    separator = max(sheets.SEPARATORS, key=lambda separator: _rows_split(path, separator))
    lines = list(sheets.rows(path, separator))
    if not lines:
        raise ValueError("it is empty")
    width = Counter(_width(row) for _, row in lines[:200]).most_common(1)[0][0]
    while _is_title(lines[0][1], width):
        line, title = lines.pop(0)
        if (
            1 < _width(title) == width - 1
            and not any(map(_is_number, title[: width - 1]))
            and _is_number(lines[0][1][-1])
        ):
            raise ValueError(
                f"{path}, line {line}: {show(title)} is one heading short; call the state's column 'state'"
            )
    width = _width(lines[0][1])
    try:
        for _, row in lines:
            if len(row) != width:
                if _width(row) > width:
                    raise BadCellError(row[_width(row) - 1], "stands beyond the first row's last column")
                row[:] = (row + [""] * width)[:width]
        return _from_rows([row for _, row in lines], separator)
    except BadCellError as error:
        line, row = next((line, row) for line, row in lines[1:] + lines[:1] if error.cell in row)
        raise ValueError(f"{path}, line {line}, column {row.index(error.cell) + 1}: {error}") from None


def _is_title(row: list[str], width: int) -> bool:
    """A row of values that merely lacks its last ones is as long as the rest, and ends in a number."""
    return _width(row) < width and (
        not _is_number(row[_width(row) - 1]) or (len(row) < width and not _is_number(row[0]))
    )


def _rows_split(path: Path, separator: str) -> int:
    """How many of the top rows this separator splits as it does the last of them."""
    widths = [len(row) for _, row in islice(sheets.rows(path, separator), 30)]
    return sum(width == widths[-1] > 1 for width in widths)


def _is_number(cell: str) -> bool:
    try:
        return cell.strip().casefold() in _MISSING or bool(read_numbers([cell], ";"))
    except BadCellError:
        return False


def _is_fraction(cell: str) -> bool:
    """Such a column holds values, even under a heading like `s` or `a`."""
    return bool(set(cell) & {".", ","}) and _is_number(cell)


def _from_rows(rows: list[list[str]], separator: str) -> Foreign:
    top, headings = rows[0], [heading(cell) for cell in rows[0]]
    counting = top == [str(number) for number in range(len(top))] and any("." in cell for cell in rows[-1])
    worded = [cell for cell in top[1:] or top if cell.strip()]
    unnamed_index = not headings[0] and not all("." in cell and _is_number(cell) for cell in worded)
    has_header = counting or unnamed_index or headings[0] in _STATE or headings[0].startswith("state:")
    has_header = has_header or (bool(worded) and not any(map(_is_number, worded)))
    filled = [place for place in range(len(top)) if any(row[place].strip() for row in rows)]
    named = [place for place, name in enumerate(headings) if name.startswith("state:")]
    named = named or [place for place, name in enumerate(headings) if name in _STATE][:1]
    index = [place for place in filled[:1] if has_header and headings[place] in _INDEX]
    columns = list(zip(*rows[has_header:], strict=True)) or [()] * len(top)

    def values(places: list[int]) -> np.ndarray:
        cells = {cell for place in places for cell in columns[place]}
        missing = {cell: math.nan for cell in cells if cell.strip().casefold() in _MISSING}
        numbers = read_numbers(cells - missing.keys(), separator) | missing
        return np.array([[numbers[cell] for cell in columns[place]] for place in places]).T

    def names(cells: Sequence[str]) -> list[Any]:
        for cell in [cell for cell in cells if not cell.strip()]:
            raise BadCellError(cell, "is empty")
        known = read_names(cells, separator)
        return [known[cell] for cell in cells]

    def states(places: list[int]) -> list[Any]:
        parts = [names(columns[place]) for place in places]
        if len(parts) == 1 and not headings[places[0]].startswith("state:"):
            return parts[0]
        return list(zip(*parts, strict=True) if parts else range(len(columns[0])))

    action, value = ([place for place, name in enumerate(headings) if name in kind] for kind in (_ACTION, _VALUE))
    if action and value and (headings[action[0]] != "a" or not all(map(_is_fraction, columns[action[0]][:99]))):
        rest = [
            place for place in filled if place not in (action[0], value[0], *index) and headings[place] not in _COUNT
        ]
        return from_triples(states(named or rest or index), names(columns[action[0]]), values(value[:1])[:, 0].tolist())
    if not named and (index or headings[0] == "s" or sum(map(_is_number, columns[0][:99])) < len(columns[0][:99]) / 2):
        named = index or ([0] if not all(map(_is_fraction, columns[0][:99] or [""])) else [])
    places = [place for place in filled if place not in named + index]
    actions = names([top[place] for place in places]) if has_header else list(range(len(places)))
    return Foreign(states(named), actions, values(places))
