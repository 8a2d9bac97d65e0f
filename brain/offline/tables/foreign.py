"""A table of values as another program had it, before it is a policy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...spaces.states import Plain
from ...support.checks import MAX_ACTIONS, Record, show, whole

COUNTS = {"visits", "visit", "count", "counts", "visitcount", "nvisits", "numvisits"}
"""Headings of a column of visit counts."""


@dataclass(frozen=True)
class Foreign:
    states: list[Plain]
    actions: list[Plain]
    values: np.ndarray
    """NaN or minus infinity where a value is missing."""
    whole: Sequence[int] = ()
    """The columns that were written as whole numbers throughout."""
    settings: Record | None = None


def numbers_of(nested: Sequence[object]) -> np.ndarray:
    cells = np.array(nested, object)
    if odd := set(map(type, cells.flat)) - {int, float, type(None)}:
        place = next(place for place, cell in np.ndenumerate(cells) if type(cell) in odd)
        raise ValueError(f"entry {list(place)} of its values, {show(cells[place])}, is not a number")
    return cells.astype(float)


def from_triples(states: list[Plain], actions: list[Plain], values: Sequence[object]) -> Foreign:
    rows, columns = ({name: place for place, name in enumerate(dict.fromkeys(names))} for names in (states, actions))
    if all(type(action) is int for action in columns):
        columns = {name: place for place, name in enumerate(sorted(columns))}
    whole(len(columns), "the number of actions", 1, MAX_ACTIONS)
    [((state, action), times)] = Counter(zip(states, actions, strict=True)).most_common(1)
    if times > 1:
        raise ValueError(f"state {show(state)} has two values for action {show(action)}")
    if len(rows) * len(columns) > 1_000_000 + 100 * len(values):
        raise ValueError(
            f"its {len(values):,} values would fill under 1% of {len(rows):,} states by {len(columns):,} actions"
        )
    table = np.full((len(rows), len(columns)), np.nan)
    table[[rows[state] for state in states], [columns[action] for action in actions]] = numbers_of(values)
    fractional = {action for action, value in zip(actions, values, strict=True) if type(value) is not int}
    return Foreign(list(rows), list(columns), table, [at for name, at in columns.items() if name not in fractional])
