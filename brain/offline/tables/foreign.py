"""A table of values as another program had it, before it is a policy."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...support.checks import MAX_ACTIONS, show, whole


@dataclass(frozen=True)
class Foreign:
    states: list[Any]
    actions: list[Any]
    values: np.ndarray
    """NaN or minus infinity where a value is missing."""
    settings: dict[str, Any] | None = None


def numbers_of(nested: list[Any]) -> np.ndarray:
    cells = np.array(nested, object)
    for kind in set(map(type, cells.flat)) - {int, float, type(None)}:
        place = next(place for place, cell in np.ndenumerate(cells) if type(cell) is kind)
        raise ValueError(f"entry {list(place)} of its values, {show(cells[place])}, is not a number")
    return cells.astype(float)


def from_triples(states: list[Any], actions: list[Any], values: list[Any]) -> Foreign:
    rows, columns = ({name: place for place, name in enumerate(dict.fromkeys(names))} for names in (states, actions))
    if all(type(action) is int for action in columns):
        columns = {name: place for place, name in enumerate(sorted(columns))}
    whole(len(columns), "the number of actions", 1, MAX_ACTIONS)
    for (state, action), times in Counter(zip(states, actions, strict=True)).most_common(1):
        if times > 1:
            raise ValueError(f"state {show(state)} has two values for action {show(action)}")
    if len(rows) * len(columns) > 1_000_000 + 100 * len(values):
        raise ValueError(
            f"its {len(values):,} values would fill under 1% of {len(rows):,} states by {len(columns):,} actions"
        )
    table = np.full((len(rows), len(columns)), np.nan)
    table[[rows[state] for state in states], [columns[action] for action in actions]] = numbers_of(values)
    return Foreign(list(rows), list(columns), table)
