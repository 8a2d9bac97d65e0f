"""Tables of values in separated text: wide or long, with or without a header."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from ...spaces.states import Plain
from ...support.checks import options, show
from ..text.cells import NOTHING, BadCellError, heading, read_names, read_numbers
from ..text.sheets import Sheet
from .foreign import COUNTS, Foreign, from_triples
from .table_arrays import whole_columns

StateColumns = Sequence[str | int] | None
"""By heading or by position; empty for the row number, and None to go by the file."""

_STATE = {"state", "states"}
_INDEX = {"", "index", "unnamed:0"}
_ACTION = {"action", "actions", "a"}
_VALUE = {"q", "qvalue", "qvalues", "value", "values", "qval"}
_PLACES = {"x", "y", "row", "col", "column", "dx", "dy"}  # headings that are more likely senses than actions
_MISSING = {"", "-inf", *NOTHING}
_SAMPLE = 99  # rows
RESERVED = _ACTION | COUNTS
"""An exported action with one of these names is quoted, or the import would take it for a heading."""


def from_sheet(sheet: Sheet, name: Path, state: StateColumns) -> Foreign:
    lines = list(sheet.rows())
    width = Counter(_width(row) for _, row in lines[:200]).most_common(1)[0][0]
    while _is_title(lines[0][1], width):
        line, title = lines.pop(0)
        words = not any(map(_is_number, title[: width - 1]))
        if 1 < _width(title) == width - 1 and words and _is_number(lines[0][1][-1]):
            raise ValueError(
                f"{name}, line {line}: {show(title)} is one heading short; call the state's column 'state'"
            )
    width = _width(lines[0][1])
    try:
        for _, row in lines:
            if len(row) != width:
                if _width(row) > width:
                    raise BadCellError(row[_width(row) - 1], "stands beyond the first row's last column")
                row[:] = (row + [""] * width)[:width]
        return from_rows([row for _, row in lines], sheet.separator, state)
    except BadCellError as error:
        line, row = next(((line, row) for line, row in lines[1:] + lines[:1] if error.cell in row), (0, []))
        place = f", line {line}, column {row.index(error.cell) + 1}" if row else ""
        raise ValueError(f"{name}{place}: {error}") from None


def from_rows(rows: list[list[str]], separator: str, state: StateColumns) -> Foreign:
    grid = _Grid(rows, separator)
    chosen = grid.marked_state() if state is None else [grid.place_of(column) for column in state]
    action, value = grid.first(_ACTION), grid.first(_VALUE)
    if action and value and not (grid.headings[action[0]] == "a" and grid.is_fractional(action[0])):
        others = [at for at in grid.filled if at not in action + value + grid.index and grid.headings[at] != "n"]
        states = grid.states(chosen or others or grid.index)
        return from_triples(states, grid.names(grid.columns[action[0]]), grid.values(value)[:, 0].tolist())

    guessing = state is None and not chosen
    if guessing:
        chosen = grid.index or ([0] if grid.is_worded(0) else [])
    places = [at for at in grid.filled if at not in chosen + grid.index]
    if guessing:
        grid.check_no_state_among(places)
    actions = grid.names([rows[0][at] for at in places]) if grid.has_header else list(range(len(places)))
    values = grid.values(places)
    whole = [column for column, at in enumerate(places) if grid.is_whole(at)]
    return Foreign(grid.states(chosen), actions, values, whole or (whole_columns(values) if guessing else []))


class _Grid:
    def __init__(self, rows: list[list[str]], separator: str) -> None:
        self.top, self.separator = rows[0], separator
        self.has_header = _has_header(rows)
        self.headings = [heading(cell) if self.has_header else "?" for cell in self.top]
        self.columns = list(zip(*rows[self.has_header :], strict=True)) or [()] * len(self.top)
        used = [at for at in range(len(self.top)) if any(row[at].strip() for row in rows)]
        self.filled = [at for at in used if self.headings[at] not in COUNTS]
        self.index = [at for at in self.filled[:1] if self.headings[at] in _INDEX]

    def first(self, headings: set[str]) -> list[int]:
        return [at for at, name in enumerate(self.headings) if name in headings][:1]

    def marked_state(self) -> list[int]:
        return [at for at, name in enumerate(self.headings) if name.startswith("state:")] or self.first(_STATE)

    def place_of(self, column: str | int) -> int:
        if heading(str(column)) in self.headings and not isinstance(column, int):
            return self.headings.index(heading(column))
        if not str(column).isdecimal() or int(column) >= len(self.top):
            raise ValueError(f"it has no column {show(column)}; give a position from 0, or {options(column, self.top)}")
        return int(column)

    def is_worded(self, at: int) -> bool:
        cells = self.columns[at][:_SAMPLE]
        return sum(map(_is_number, cells)) < len(cells) / 2 or (self.headings[at] == "s" and not self.is_fractional(at))

    def is_fractional(self, at: int) -> bool:
        """Such a column holds values, even under a heading like `s` or `a`."""
        return all(set(cell) & {".", ","} and _is_number(cell) for cell in self.columns[at][:_SAMPLE])

    def is_whole(self, at: int) -> bool:
        return all(cell.strip().removeprefix("-").isdecimal() for cell in self.columns[at])

    def check_no_state_among(self, places: list[int]) -> None:
        leading = list(takewhile(lambda at: self.is_whole(at) or self.is_worded(at), places))
        varied = len(self.columns[0]) == 1 or any(len(set(self.columns[at])) > 1 for at in leading)
        suspects = [at for at in places[:-1] if self.headings[at] in _PLACES]
        if len(leading) < len(places) and varied and leading:
            suspects = leading
        elif len(suspects) < 2:
            return
        before = [at for at in self.filled if at < suspects[0] and at not in self.index]
        names = ",".join(self.top[at].strip() if self.has_header else str(at) for at in before + suspects)
        raise ValueError(
            f"its columns {names} may be the state, and not actions. Say which columns are the state with "
            f"--state {names} (in Python, state=[...]), or with --state none that it is the row number"
        )

    def values(self, places: list[int]) -> np.ndarray:
        cells = {cell for at in places for cell in self.columns[at]}
        missing = {cell: math.nan for cell in cells if cell.strip().casefold() in _MISSING}
        numbers = read_numbers(cells - missing.keys(), self.separator) | missing
        return np.array([[numbers[cell] for cell in self.columns[at]] for at in places]).T

    def names(self, cells: Sequence[str]) -> list[Plain]:
        if empty := [cell for cell in cells if not cell.strip()]:
            raise BadCellError(empty[0], "is empty")
        known = read_names(cells, self.separator)
        return [known[cell] for cell in cells]

    def states(self, places: list[int]) -> list[Plain]:
        parts = [self.names(self.columns[at]) for at in places]
        if len(parts) == 1 and not self.headings[places[0]].startswith("state:"):
            return parts[0]
        return list(zip(*parts, strict=True) if parts else range(len(self.columns[0])))


def _has_header(rows: list[list[str]]) -> bool:
    top, first = rows[0], heading(rows[0][0])
    if first in _STATE or first.startswith("state:"):
        return True
    if top == [str(number) for number in range(len(top))] and any("." in cell for cell in rows[-1]):
        return True  # pandas' names for columns that have none
    rest = [cell for cell in top[1:] or top if cell.strip()]
    if not first:  # above an index, or else a missing value
        return not all("." in cell and _is_number(cell) for cell in rest)
    return bool(rest) and not _is_number(rest[-1]) and (not _is_number(top[0]) or not any(map(_is_number, rest)))


def _width(row: list[str]) -> int:
    return next(place for place in range(len(row), 0, -1) if row[place - 1].strip())


def _is_title(row: list[str], width: int) -> bool:
    """A row of values that merely lacks its last ones is as long as the rest, and ends in a number."""
    if _width(row) >= width:
        return False
    return not _is_number(row[_width(row) - 1]) or (len(row) < width and not _is_number(row[0]))


def _is_number(cell: str) -> bool:
    try:
        return cell.strip().casefold() in ("", "nan", "-inf", "na") or bool(read_numbers([cell], ";"))
    except BadCellError:
        return False
