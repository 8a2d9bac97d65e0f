"""Fitting a saved policy to a game that has changed, by the names of actions, features and categories."""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..neural.dqn import DQN
from ..spaces.features import Feature, Features
from ..spaces.states import label
from ..support.checks import MAX_STATES, show
from .qtable import QTable
from .store import Rows


def refit(old: QTable | DQN, actions: Any, features: Any) -> tuple[QTable | DQN, list[str]]:
    """The policy for these actions and features (None: as they were), and what changed, in words."""
    if features is not None and old.features is None:
        raise ValueError("this policy was saved without features, so there are no names to fit features by")
    today = old.actions if actions is None else actions, old.features if features is None else features
    new: QTable | DQN
    if isinstance(old, QTable):
        new = QTable(*today, gamma=old.gamma, interval=old.interval, initial=old.initial)
        changes = _fit_table(old, new)
    else:
        new = DQN(*today, gamma=old.gamma, interval=old.interval, **vars(old._values.settings))
        changes = _fit_network(old, new)
    new._values.decisions, new.curve = old.decisions, old.curve
    new._values.dice.restore(old._values.dice.pack())
    return new, changes


def _fit_network(old: DQN, new: DQN) -> list[str]:
    """A new input starts with no say, and a new action with a value of 0."""
    source, target = old._values, new._values
    inputs, actions = _places(source.inputs.names, target.inputs.names), _places(old.actions, new.actions)
    layers = list(source.target.layers)
    layers[0] = layers[0][0][inputs] * (inputs >= 0)[:, None], layers[0][1]
    layers[-1] = layers[-1][0][:, actions] * (actions >= 0), layers[-1][1][actions] * (actions >= 0)
    flat = np.concatenate([part.ravel() for layer in layers for part in layer])
    target.online.flat[:] = target.target.flat[:] = target.backup[:] = flat
    target.unit, target.rewards_seen = source.unit, source.rewards_seen
    target.largest_reward = source.largest_reward
    target.inputs.moments[:] = source.inputs.moments[:, inputs] * (inputs >= 0)
    target.inputs.seen = source.inputs.seen if np.all(inputs >= 0) else 0  # a new input's scale must be met afresh
    target.inputs.rescale()
    changes = _differences("action", old.actions, new.actions)
    changes += _feature_changes(source.inputs.features, target.inputs.features)
    return changes + ["its replay memory starts afresh"] * bool(changes and len(source.replay))


def _fit_table(old: QTable, new: QTable) -> list[str]:
    source, target = old._values, new._values
    changes = _differences("action", old.actions, new.actions)
    if source.index.features is not None and target.index.features is not None:
        changes += _feature_changes(source.index.features, target.index.features)
    if not changes:
        return changes
    keys, from_rows, to_rows = _match_states(source, target)
    values, visits = _merge(*old.arrays(), from_rows, to_rows, len(keys))
    places = _places(old.actions, new.actions)
    target.fill(
        keys, np.where(places >= 0, values[:, places], old.initial), np.where(places >= 0, visits[:, places], 0)
    )
    if source.model is not None:
        changes.append("its planning model starts afresh")
    return changes


def _places(old: Sequence[Any], new: Sequence[Any]) -> np.ndarray:
    """Where each of the new names stood among the old; -1 if nowhere."""
    places = {label(member): place for place, member in enumerate(old)}
    found = [places.get(label(member), -1) for member in new]
    taken = set(found)  # a StrEnum or IntEnum may stand for the plain values that it equals
    equal = {key: place for key, place in places.items() if place not in taken}
    return np.array([equal.get(member, -1) if at < 0 else at for member, at in zip(new, found, strict=True)])


def _differences(noun: str, old: Sequence[Any], new: Sequence[Any]) -> list[str]:
    places = _places(old, new)
    kept = set(places.tolist())
    added = [label(member) for member, place in zip(new, places, strict=True) if place < 0]
    removed = [label(member) for place, member in enumerate(old) if place not in kept]
    changes = [
        f"{verb} {noun} {show(names)[1:-1]}" for verb, names in (("added", added), ("removed", removed)) if names
    ]
    if np.any(np.diff(places[places >= 0]) < 0):
        changes.append(f"changed the {noun} order")
    return changes


def _feature_changes(old: Features, new: Features) -> list[str]:
    changes = _differences("feature", old.names, new.names)
    before = dict(zip(old.names, old.each, strict=True))
    for now in new.each:
        was = before.get(now.name, now)
        if was.binned != now.binned or (was.binned and was.kind != now.kind):
            changes.append(f"changed {now.name!r} from {_kind(was)} to {_kind(now)}")
        elif not was.binned:
            changes += _differences(f"{now.name!r} category", was.members, now.members)
    return changes


def _kind(feature: Feature) -> str:
    return "bool" if feature.flag else show(feature.kind)


def _level_pairs(was: Feature, now: Feature) -> list[tuple[int, int]]:
    """Each (old level, new level) that some value belongs to."""
    if was.binned and now.binned:
        points = [-np.inf, *was.kind.cuts, *now.kind.cuts]
        return sorted({(bisect.bisect(was.kind.cuts, x), bisect.bisect(now.kind.cuts, x)) for x in points})
    if now.binned:
        return [(level, now.level(x)) for level, x in enumerate(was.members) if isinstance(x, (int, float))]
    if was.binned:
        return sorted((was.level(x), level) for level, x in enumerate(now.members) if isinstance(x, (int, float)))
    return sorted((int(old), new) for new, old in enumerate(_places(was.members, now.members)) if old >= 0)


def _match_states(source: Rows, target: Rows) -> tuple[list[Any], np.ndarray, np.ndarray]:
    """The new table's keys, and the pairs (old row, new row) that share some state of the game."""
    keys, old, new = source.index.keys[1:], source.index.features, target.index.features
    from_rows = np.arange(len(keys))
    if old is None or new is None:
        return keys, from_rows, from_rows
    old_levels, levels = old.split(keys), np.empty((len(keys), 0), np.int64)
    for now in new.each:
        if now.name in old.names:
            place = old.names.index(now.name)
            had, pairs = old_levels[from_rows, place], _level_pairs(old.each[place], now)
        else:  # what was learned holds for every level of an added feature
            had, pairs = np.zeros(len(from_rows), np.int64), [(0, level) for level in range(now.size)]
        olds, news = np.array(pairs, np.int64).reshape(-1, 2).T
        first = np.searchsorted(olds, had)
        copies = np.searchsorted(olds, had, side="right") - first
        if copies.sum() > MAX_STATES:
            raise ValueError(f"fitting feature {now.name!r} would give over {MAX_STATES:,} states; use fewer levels")
        picks = np.repeat(first - np.cumsum(copies) + copies, copies) + np.arange(copies.sum())
        from_rows = np.repeat(from_rows, copies)
        levels = np.column_stack([np.repeat(levels, copies, axis=0), news[picks]])
    rows: dict[int, int] = {}
    to_rows = np.array([rows.setdefault(code, len(rows)) for code in new.join(levels)], np.int64)
    return list(rows), from_rows, to_rows


def _merge(
    values: np.ndarray, visits: np.ndarray, from_rows: np.ndarray, to_rows: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where old states fall together, their values are averaged by visits. A split state shares its visits out."""
    shares = visits[from_rows] / np.bincount(from_rows, minlength=1)[from_rows, None]
    total, weight, merged = (np.zeros((size, values.shape[1])) for _ in range(3))
    np.add.at(total, to_rows, shares)
    weights = np.where(total[to_rows] > 0, shares, 1.0)  # values that nobody visited count alike
    np.add.at(weight, to_rows, weights)
    np.add.at(merged, to_rows, values[from_rows] * (weights / weight[to_rows]))
    return merged, np.ceil(total - 1e-9).astype(np.int64)
