"""Tables of values in named columns: wide, with a column for each action, or long, with a row for each."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from ...spaces.states import Plain
from ...support.checks import show
from ..text.cells import NOTHING, BadCellError, heading, is_fraction, is_number, read_names, read_numbers
from ..text.sheets import Sheet
from .foreign import Foreign, from_triples, is_whole

StateColumns = Sequence[str | int] | None
"""By heading or by position; empty for the row number, and None to go by the file."""

_STATE = {"state", "states"}
_INDEX = {"", "index", "unnamed:0"}
_ACTION = {"action", "actions", "a"}
_VALUE = {"q", "qvalue", "qvalues", "value", "values", "qval"}
_COUNTS = {"visits", "visit", "count", "counts", "visitcount", "nvisits", "numvisits"}
_PLACES = {"x", "y", "row", "col", "column", "dx", "dy"}  # headings that are more likely senses than actions
_MISSING = {"", "-inf", "-infinity", *NOTHING}
_SAMPLE = 99  # cells that a column is judged by
KNOWN = _STATE | _ACTION | {"s"}
"""The headings that mark a header."""
RESERVED = _ACTION | _COUNTS
"""An exported action with one of these names is quoted, or the import would take it for a heading."""


def from_sheet(sheet: Sheet, state: StateColumns) -> Foreign:
    grid = _Grid(sheet)
    action, value = grid.labelled(_ACTION), grid.headed(_VALUE)[:1]
    index = [at for at in grid.headed(_INDEX) if at == grid.filled[0] or grid.is_whole(at)][:1]
    marked = [at for at in grid.filled if grid.headings[at].startswith("state:")] or grid.labelled(_STATE)
    chosen = marked if state is None else [sheet.place_of(column) for column in state]
    rest = [at for at in grid.filled if at not in chosen + index + grid.headed(_COUNTS)]
    if action and value:
        chosen = chosen or [at for at in rest if at not in action + value + grid.headed({"n"})] or index
        grid.report_unused(chosen + index + action + value)
        return from_triples(grid.states(chosen), grid.names(action[0]), grid.values(value)[:, 0].tolist())

    if state is None and not chosen:
        chosen = index or [at for at in rest[:1] if grid.is_text(at) or at in grid.labelled({"s"})]
        rest = [at for at in rest if at not in chosen]
        grid.check_no_state_among(rest, chosen)
    places = [at for at in rest if not grid.is_text(at)] or rest
    if not places:
        raise ValueError("it has no column of values")
    names = [sheet.names[at] for at in places]
    if "" in names:
        raise ValueError(f"its column {places[names.index('')] + 1} has values, but no heading")
    actions = [*map(read_names(names).get, names)] if sheet.has_header else list(range(len(places)))
    ends_whole = grid.is_whole(places[-1]) and not all(map(grid.is_whole, places))
    table = Foreign(grid.states(chosen), actions, grid.values(places), None, ends_whole)
    grid.report_unused(chosen + index + places)
    return table


class _Grid:
    """A sheet's cells. Columns go by their places."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.headings = sheet, [heading(name) for name in sheet.names]
        every = range(len(sheet.names))
        texts = ", ".join(f"{sheet.text(f'c{at}')} as c{at}" for at in every)
        self.columns: list[list[str]] = [
            each.tolist() for each in sheet.query(f"select {texts} from {sheet.rows(every)}")
        ]
        self.filled = [at for at in every if any(self.columns[at]) or (sheet.has_header and sheet.names[at])]

    def headed(self, headings: set[str]) -> list[int]:
        return [at for at in self.filled if self.headings[at] in headings]

    def labelled(self, headings: set[str]) -> list[int]:
        """The first such column. Under a single letter, fractions are an action's values, as for S in N, E, S, W."""
        found = self.headed(headings)
        return [at for at in found if len(self.headings[at]) > 1 or not any(map(is_fraction, self._sample(at)))][:1]

    def is_text(self, at: int) -> bool:
        """A word among numbers is a mistake, and does not make a column text."""
        cells = self._sample(at)
        return sum(map(is_number, cells)) < len(cells) / 2

    def is_whole(self, at: int) -> bool:
        cells = self._sample(at)
        if cells and all(cell.removeprefix("-").isdecimal() for cell in cells):
            return all(cell.removeprefix("-").isdecimal() for cell in self.columns[at] if cell)
        return not self.sheet.has_header and not self.is_text(at) and is_whole(self.values([at]))

    def check_no_state_among(self, places: list[int], chosen: list[int]) -> None:
        """Text or whole numbers before the fractions may be part of the state, and so may x and y."""
        leading = next(
            (places[:n] for n, at in enumerate(places) if not self.is_text(at) and not self.is_whole(at)), []
        )
        leading = leading or [at for at in places[:-1] if self.is_text(at)]
        varied = len(self.columns[0]) == 1 or any(len(set(self.columns[at])) > 1 or self.is_text(at) for at in leading)
        named = [at for at in places[:-1] if self.headings[at] in _PLACES]
        if suspects := (leading if varied else []) or (named if len(named) > 1 else []):
            names = ",".join(self.sheet.names[at] for at in chosen + suspects if self.headings[at] not in _INDEX)
            raise ValueError(
                f"its columns {names} may be the state, and not actions. Say which columns are the state with "
                f"--state {names} (in Python, state=[...]), or with --state none that it is the row number"
            )

    def report_unused(self, used: list[int]) -> None:
        if unused := [self.sheet.names[at] for at in self.filled if at not in used]:
            warnings.warn(f"columns left out, as they hold no action's values: {show(unused)}", stacklevel=1)

    def values(self, places: list[int]) -> np.ndarray:
        cells = {cell for at in places for cell in self.columns[at]}
        missing = {cell: math.nan for cell in cells if cell.casefold() in _MISSING}
        with self._locating(places):
            numbers = read_numbers(cells - missing.keys(), self.sheet.separator) | missing
        return np.array([[numbers[cell] for cell in self.columns[at]] for at in places]).T

    def names(self, at: int) -> list[Plain]:
        with self._locating([at]):
            known = read_names(self.columns[at], self.sheet.separator or ",")
        return [known[cell] for cell in self.columns[at]]

    def states(self, places: list[int]) -> list[Plain]:
        parts = [self.names(at) for at in places]
        if len(parts) == 1 and not self.headings[places[0]].startswith("state:"):
            return parts[0]
        return list(zip(*parts, strict=True) if parts else range(len(self.columns[0])))

    def _sample(self, at: int) -> list[str]:
        return list(islice((cell for cell in self.columns[at] if cell.casefold() not in _MISSING), _SAMPLE))

    @contextmanager
    def _locating(self, places: list[int]) -> Iterator[None]:
        try:
            yield
        except BadCellError as error:
            at = next(at for at in places if error.cell in self.columns[at])
            raise ValueError(f"{self.sheet.find({at: error.cell})}, column {at + 1}: {error}") from None
