"""Plain values: what can be a state, an action or a category, and still be the same after a save."""

from collections.abc import Container, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, TypeGuard

import numpy as np

from ..support.checks import MAX_DEPTH, show, whole

Plain = Any
"""None, a bool, a number, a string, bytes or a tuple of these; as an action or a category, also an enum member."""

_EXACT = frozenset([int, str, bool, bytes, type(None)])


def is_sequence(value: object) -> TypeGuard[Sequence[object]]:
    """Game libraries' vectors and rectangles act as sequences without saying so."""
    listed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return listed and not isinstance(value, (str, bytes, bytearray, Mapping, type, np.ndarray))


def leaves(state: object, name: str = "", depth: int = 0, whole: Container[str] = ()) -> Iterator[tuple[str, object]]:
    """The single values in a nested state, named as in `position[0]` and `enemy.health`, and those named in `whole`."""
    if name in whole:
        yield name, state
        return
    if isinstance(state, np.ndarray):
        state = state.ravel().tolist() if state.ndim else state.item()
    if isinstance(state, Mapping) and depth < MAX_DEPTH:
        for key, part in state.items():
            yield from leaves(part, f"{name}.{key}" if name else str(key), depth + 1, whole)
    elif is_sequence(state) and depth < MAX_DEPTH:
        for place, part in enumerate(state):
            yield from leaves(part, f"{name or 'state'}[{place}]", depth + 1, whole)
    else:
        yield name, state


def _nested(board: np.ndarray) -> Plain:
    """As tuples, an axis at a time. Going cell by cell would take longer than the rest of a tick."""
    parts = board.ravel().tolist()
    for size in reversed(board.shape[1:]):
        parts = list(zip(*[iter(parts)] * size, strict=True))
    return tuple(parts)


def plain(value: object, name: str = "a state", depth: int = 0) -> Plain:
    """`value` made of None, bools, numbers, strings, bytes and tuples alone."""
    if type(value) in _EXACT:
        return value
    if isinstance(value, (tuple, list)):
        if depth >= MAX_DEPTH:
            raise ValueError(f"{name} may be nested at most {MAX_DEPTH} deep; flatten it")
        if type(value) is tuple and _EXACT.issuperset(map(type, value)):
            return value  # the game's own object, which a dict then finds by identity
        return tuple([part if type(part) in _EXACT else plain(part, name, depth + 1) for part in value])
    if isinstance(value, (float, np.floating)):
        if value != value:
            raise ValueError(f"{name} must not hold NaN, which equals nothing. Use None for 'no value'.")
        return float(value)
    if (
        isinstance(value, np.ndarray)
        and value.dtype.kind in "biu"
        and value.size
        and 0 < value.ndim <= MAX_DEPTH - depth
    ):
        return _nested(value)
    if isinstance(value, (np.ndarray, np.generic)):
        return plain(value.tolist(), name, depth)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes):
        return bytes(value)
    if is_sequence(value):
        return plain(tuple(value), name, depth)
    raise TypeError(
        f"{name} must be None, a bool, a number, a string, bytes or a tuple of these, so that it can be "
        f"saved; got {show(value)} ({type(value).__name__}). For dicts and enums, give the policy features."
    )


def label(value: object) -> Plain:
    """What stands for an action or a category in files: an enum member is its name, and a named tuple is bare."""
    if isinstance(value, Enum):
        return value.name
    return plain(value) if hasattr(value, "_fields") else value


def _member(value: object, name: str) -> Plain:
    """The game gets its own enum members and named tuples back."""
    if isinstance(value, Enum):
        return value
    bare = plain(value, name)
    return value if hasattr(value, "_fields") and value == bare else bare


def distinct(values: Any, name: str, limit: int) -> tuple[Plain, ...]:
    """The members of an Enum class or a sequence, checked to be a list of choices."""
    if isinstance(values, (Mapping, str, bytes)) or not (
        isinstance(values, (Sequence, np.ndarray, type({}.keys())))
        or (isinstance(values, type) and issubclass(values, Enum))
    ):
        raise TypeError(f"{name} must be a list, a tuple or an Enum class, got {show(values)}")
    if isinstance(values, range):  # the length of a huge one overflows
        values = values[: limit + 1]
    whole(len(values), f"the number of {name}", 1, limit)
    members = tuple(_member(value, f"each of {name}") for value in values)
    for keys in members, map(label, members):
        seen = set()
        for key in keys:
            if key in seen:
                raise ValueError(f"{name} must be distinct, but {show(key)} stands twice")
            seen.add(key)
    return members
