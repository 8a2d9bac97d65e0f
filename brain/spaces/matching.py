"""Matching saved actions and features to today's by name, and saying what changed."""

from collections.abc import Sequence

import numpy as np

from ..support.checks import show
from .actions import Actions
from .features import Feature, Features, kind_words
from .parts import Part
from .record import pack_kind
from .shapes import Many, OneOf
from .states import Plain, label


def places(old: Sequence[Plain], new: Sequence[Plain]) -> np.ndarray:
    """Where each of the new names stood among the old; -1 if nowhere."""
    by_label = {label(member): place for place, member in enumerate(old)}
    found = [by_label.get(label(member), -1) for member in new]
    taken = set(found)  # a StrEnum or IntEnum may stand for the plain values that it equals
    equal = {key: place for key, place in by_label.items() if place not in taken}
    return np.array([equal.get(member, -1) if at < 0 else at for member, at in zip(new, found, strict=True)], np.intp)


def choice_places(was: Part, now: Part) -> np.ndarray:
    """`places` for a part. A step of a Range takes after the nearest old one, if it is inside the old ends."""
    if was.span is None or now.span is None:
        return places(was.members, now.members)
    return np.array([was.index(step) if was.span.low <= step <= was.span.high else -1 for step in now.members])


def action_changes(old: Actions, new: Actions) -> list[str]:
    if not set(old.names) & set(new.names):
        raise ValueError(f"the saved actions, {show(old.kinds())}, share no part with {show(new.kinds())}")
    changes = _differences("part", old.names, new.names)
    before = dict(zip(old.names, old.parts, strict=True))
    for now in new.parts:
        was = before.get(now.name, now)
        if isinstance(was.kind, OneOf) and isinstance(now.kind, OneOf):
            changes += [f"{change} in {now.title}" for change in feature_changes(was.kind.each, now.kind.each)]
        elif was.span != now.span or was.offered != now.offered:
            changes.append(f"changed {now.title} from {kind_words(was.kind)} to {kind_words(now.kind)}")
        else:
            changes += _differences("action" if now.name is None else f"{now.name!r} choice", was.members, now.members)
    return changes


def feature_changes(old: Features | None, new: Features | None) -> list[str]:
    if old is None or new is None:
        if old is not new:
            raise ValueError("this policy was saved without features, so there are no names to fit features by")
        return []
    changes = _differences("feature", old.names, new.names)
    before = dict(zip(old.names, old.each, strict=True))
    for now in new.each:
        was = before.get(now.name, now)
        if isinstance(was.kind, Many) and isinstance(now.kind, Many):
            changes += [f"{change} in {now.name!r}" for change in feature_changes(was.kind.each, now.kind.each)]
        elif _shape(was) != _shape(now):
            changes.append(f"changed {now.name!r} from {kind_words(was.kind)} to {kind_words(now.kind)}")
        elif not was.binned:
            changes += _differences(f"{now.name!r} category", was.members, now.members)
    return changes


def _differences(noun: str, old: Sequence[Plain], new: Sequence[Plain]) -> list[str]:
    found = places(old, new)
    kept = set(found.tolist())
    added = [label(member) for member, place in zip(new, found, strict=True) if place < 0]
    removed = [label(member) for place, member in enumerate(old) if place not in kept]
    changes = []
    if added:
        changes.append(f"added {noun} {show(added)[1:-1]}")
    if removed:
        changes.append(f"removed {noun} {show(removed)[1:-1]}")
    if np.any(np.diff(found[found >= 0]) < 0):
        changes.append(f"changed the {noun} order")
    return changes


def _shape(feature: Feature) -> object:
    """All of its kind but the categories."""
    return pack_kind(feature) if feature.shaped else (feature.binned, feature.flag, feature.bins)
