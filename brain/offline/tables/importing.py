"""A policy from a table that another program made: .npy, JSON, or wide or long CSV."""

from __future__ import annotations

import json
import math
import os
import tokenize
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ...policy.base import Policy
from ...policy.record import unpack_features
from ...spaces.states import label
from ...support.checks import MAX_ACTIONS, MAX_FILE_BYTES, MAX_STATES, all_finite, options, show, whole
from ...table.qtable import QTable
from ..text.cells import read_names
from .foreign import Foreign, from_triples, numbers_of
from .solving import rank_unknown_last
from .table_text import from_text

_CONVERT = (
    "it holds pickled objects, and opening those runs code. If you trust it, convert it: import json, {}; "
    "json.dump({{str(k): list(map(float, v)) for k, v in {}.items()}}, open('table.json', 'w'))"
)


def import_table(
    path: str | os.PathLike[str],
    *,
    actions: Sequence[Any] | None = None,
    columns: Sequence[int] | None = None,
    gamma: float | None = None,
    like: Policy | None = None,
) -> QTable:
    """Read a table of values. A missing value is never best; a pickle is refused unopened.

    columns: which of the table's action columns to keep, from 0. actions: names for those kept.
    like: a policy whose actions, features, gamma and interval to use.
    """
    path = Path(path)
    try:
        return _build(_read(path), actions, columns, gamma, like)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(str(error) if str(path) in str(error) else f"cannot import {path}: {error}") from None


def _read(path: Path) -> Foreign:
    whole(path.stat().st_size, "its size in bytes", 0, MAX_FILE_BYTES)
    with path.open("rb") as file:
        start = file.read(256)
    if start.startswith(b"\x80") or path.suffix.lower() in (".pkl", ".pickle", ".p"):
        raise ValueError(_CONVERT.format("pickle", f"pickle.load(open({str(path)!r}, 'rb'))"))
    if start.startswith(b"\x93NUMPY"):
        if b"'|O'" in start:
            raise ValueError(_CONVERT.format("numpy", f"numpy.load({str(path)!r}, allow_pickle=True).item()"))
        try:
            return _from_array(np.load(path, mmap_mode="r"))  # mapped, so that a false shape allocates nothing
        except (SyntaxError, tokenize.TokenError):
            raise ValueError("its header is damaged") from None
    if path.suffix.lower() == ".json" or start.lstrip().startswith((b"{", b"[[")):
        return _from_json(json.loads(path.read_bytes()))
    return from_text(path)


def _from_array(array: np.ndarray) -> Foreign:
    if array.ndim < 2 or array.dtype.kind not in "iuf" or not array.size:
        raise ValueError(f"it needs numbers on an axis of states and one of actions; got {array.dtype} {array.shape}")
    *shape, width = array.shape
    whole(math.prod(shape), "the number of states", 1, MAX_STATES)
    states = list(product(*map(range, shape)) if len(shape) > 1 else range(shape[0]))
    return Foreign(
        states,
        list(range(whole(width, "the number of actions", 1, MAX_ACTIONS))),
        np.array(array, float).reshape(-1, width),
    )


def _from_json(data: Any) -> Foreign:
    if isinstance(data, list) and data and isinstance(data[0], list):
        return _from_array(numbers_of(data))
    if not isinstance(data, dict) or not data:
        raise ValueError("it must be a list of rows of values, or a dict from states to values")
    if data.get("format") == "npc-brain table":
        try:
            settings = {
                "gamma": data["gamma"],
                "interval": data["interval"],
                "features": unpack_features(data["features"]),
            }
            values = numbers_of(data["values"]).reshape(len(data["states"]), len(data["actions"]))
            return Foreign(data["states"], data["actions"], values, settings)
        except (LookupError, AttributeError) as error:
            raise ValueError(f"it lacks {error}") from None
    names, rows = read_names(data), list(data.values())
    states = [names[key] for key in data]
    if all(isinstance(row, list) for row in rows):
        for key, row in data.items():
            if len(row) != len(rows[0]):
                raise ValueError(f"state {show(key)} has {len(row)} values, and the first has {len(rows[0])}")
        return Foreign(states, list(range(len(rows[0]))), numbers_of(rows).reshape(len(rows), len(rows[0])))
    if all(isinstance(row, dict) for row in rows):
        actions = read_names(key for row in rows for key in row)
        triples = [(state, actions[key], row[key]) for state, row in zip(states, rows, strict=True) for key in row]
    elif all(isinstance(pair, tuple) and len(pair) == 2 for pair in states):
        triples = [(*pair, value) for pair, value in zip(states, rows, strict=True)]
    else:
        raise ValueError("each state must have a list or a dict of values, or each key be a (state, action) pair")
    return from_triples(*([triple[part] for triple in triples] for part in range(3)))


def _build(
    table: Foreign, names: Sequence[Any] | None, columns: Sequence[int] | None, gamma: float | None, like: Policy | None
) -> QTable:
    whole(len(table.actions), "the number of actions", 1, MAX_ACTIONS)
    kept = [whole(place, "a column", 0, len(table.actions) - 1) for place in columns or range(len(table.actions))]
    actions, values = [table.actions[place] for place in kept], table.values[:, kept]
    settings = dict(table.settings or {})
    if like is not None:
        settings = {"gamma": like.gamma, "interval": like.interval, "features": like.features}
        labels = [label(action) for action in like.actions]
        if names is None and actions != list(range(len(labels))):
            for action in set(labels).symmetric_difference(actions):
                raise ValueError(f"action {show(action)} is not in both; the policy has {options(action, labels)}")
            values = values[:, [actions.index(name) for name in labels]]
        names = names or like.actions
    if names is not None and len(names) != len(actions):
        raise ValueError(f"it has {len(actions)} actions, but {len(names)} were named; pick some with --columns")
    if gamma is not None:
        settings["gamma"] = gamma
    policy = QTable(names or actions, **settings)
    known = values > -np.inf
    all_finite(np.where(known, values, 0), "values")
    rank_unknown_last(values, known)
    target = policy._values
    keys = [target.key(target.find(state)) for state in table.states]
    for key, times in Counter(keys).most_common(1):
        if times > 1:
            raise ValueError(f"the state {target.words(key)} stands {times} times")
    target.fill(keys, values)
    return policy
