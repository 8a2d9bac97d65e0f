"""A table of values as another program had it, before it is a policy."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...spaces.states import Plain
from ...support.checks import MAX_ACTIONS, MAX_STATES, Record, show, whole

_ENOUGH_ROWS = 8  # to tell a column of whole numbers from values that happen to be whole


@dataclass(frozen=True)
class Foreign:
    states: list[Plain]
    actions: list[Plain]
    values: np.ndarray
    """NaN or minus infinity where a value is missing."""
    settings: Record | None = None
    ends_whole: bool = False
    """Whether its last column holds whole numbers beside fractions, as visit counts do."""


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
    return Foreign(list(rows), list(columns), table)


def from_array(array: np.ndarray) -> Foreign:
    """The last axis is the action, and the others are the state."""
    if array.ndim < 2 or array.dtype.kind not in "iuf" or not array.size:
        raise ValueError(f"it needs numbers on an axis of states and one of actions; got {array.dtype} {array.shape}")
    *shape, width = array.shape
    whole(math.prod(shape), "the number of states", 1, MAX_STATES)
    whole(width, "the number of actions", 1, MAX_ACTIONS)
    states = list(product(*map(range, shape)) if len(shape) > 1 else range(shape[0]))
    values = np.array(array, float).reshape(-1, width)
    ends_whole = is_whole(values[:, -1]) and bool((values > np.floor(values)).any())
    return Foreign(states, list(range(width)), values, ends_whole=ends_whole)


def is_whole(column: np.ndarray) -> bool:
    """For numbers whose spelling does not tell."""
    return len(column) >= _ENOUGH_ROWS and len(np.unique(column)) > 2 and bool((column == np.floor(column)).all())
