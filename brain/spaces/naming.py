"""Giving names, in order, to what a saved policy only numbers: parts, features, choices and categories."""

import re
from collections.abc import Sequence
from enum import Enum

from .actions import Actions
from .features import Features
from .matching import places
from .states import Plain

# As `for_env` and `features=8` name them.
_NUMBERED_PART = re.compile(r"action(\[\d+\])*")
_NUMBERED_FEATURE = re.compile(r"(state|observation)(\[\d+\])*")


def named_actions(old: Actions, new: Actions) -> Plain:
    """The kinds of the old actions, with the new names for their numbers."""
    names = old.names
    numbered = all(name is None or _NUMBERED_PART.fullmatch(name) for name in names)
    if numbered and set(names).isdisjoint(new.names) and len(names) == len(new.names):
        names = new.names
    today = {part.name: part for part in new.parts}
    kinds = {}
    for name, was in zip(names, old.parts, strict=True):
        now = today.get(name, was)
        if old.listed and new.listed and _is_numbered(was.members) and _are_new_names(was.members, now.members):
            _check_count("actions", was.count, now.count)
        kinds[name] = now.kind if _stand_for(was.members, now.members) else was.kind
    return kinds.get(None, kinds)


def named_features(old: Features | None, new: Features | None) -> dict[str, object] | None:
    """The kinds of the old features, with the new names for their numbers."""
    if old is None or new is None:
        return None if old is None else old.kinds()
    names = old.names
    if names and all(map(_NUMBERED_FEATURE.fullmatch, names)) and set(names).isdisjoint(new.names):
        _check_count("features", old.count, new.count)
        names = new.names
    today = {feature.name: feature for feature in new.each}
    kinds = {}
    for name, was in zip(names, old.each, strict=True):
        now = today.get(name, was)
        has_categories = not (now.shaped or now.flag)
        kinds[name] = now.kind if has_categories and _stand_for(was.members, now.members) else was.kind
    return kinds


def _stand_for(numbers: Sequence[Plain], names: Sequence[Plain]) -> bool:
    if not numbers or len(numbers) != len(names) or not _is_numbered(numbers):
        return False
    # An IntEnum is matched by its numbers, unless it only counts from elsewhere, as `auto()` does from 1.
    return _are_new_names(numbers, names) or (isinstance(names[0], Enum) and _is_numbered(names))


def _is_numbered(members: Sequence[Plain]) -> bool:
    first = members[0]
    return isinstance(first, int) and type(first) is not bool and [*members] == [*range(first, first + len(members))]


def _are_new_names(numbers: Sequence[Plain], names: Sequence[Plain]) -> bool:
    return not any(type(name) in (int, float) for name in names) and bool(places(numbers, names).max() < 0)


def _check_count(noun: str, numbered: int, names: int) -> None:
    if numbered != names:
        raise ValueError(
            f"the saved policy has {numbered:,} numbered {noun}, and {names:,} name{'s' * (names > 1)} came for them. "
            "Give one for each, in order; to add or remove some, save the result and load it again."
        )
