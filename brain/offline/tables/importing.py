"""A policy from a table that another program made."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.states import Plain
from ...support.checks import MAX_ACTIONS, MAX_FILE_BYTES, all_finite, options, show, whole
from ...table.qtable import QTable
from ...table.solving import rank_unknown_last
from ..text.cells import heading
from ..text.decoding import as_utf8, unzipped
from ..text.sheets import Sheet
from .foreign import COUNTS, Foreign
from .table_arrays import PickledError, from_npy, from_npz
from .table_json import Outer, column_labels, from_nested, is_nested
from .table_text import StateColumns, from_sheet

_CONVERT = (
    "cannot import {path}: it holds pickled objects, and opening those runs code. If you trust it, convert it: "
    "import json, numpy, pickle; path = {path!r}; "
    "json.dump({{str(k): list(map(float, v)) for k, v in {opening}.items()}}, open('table.json', 'w'))"
)


def import_table(
    path: str | os.PathLike[str], *, actions: Sequence[Plain] | None = None, columns: Sequence[int] | None = None,
    gamma: float | None = None, like: Policy[Action] | None = None, state: StateColumns = None,
    outer: Outer | None = None,
) -> QTable[Action]:  # fmt: skip
    """Read a table of values. A missing value is never best; a pickle is refused unopened.

    columns: which of the table's action columns to keep, from 0. actions: names for those kept.
    like: a policy whose actions, features, gamma and interval to use.
    state: the columns that hold the state, by heading or position; [] for the row number.
    outer: what the outer keys of a dict of dicts are, "states" or "actions".
    """
    path = Path(path)
    if outer not in (None, "states", "actions"):
        raise ValueError(f"outer is 'states' or 'actions', got {show(outer)}")
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            table = _read(path, Path(scratch), state, outer, actions or (column_labels(like.actions) if like else None))
        return _build(table, actions, columns, gamma, like)
    except PickledError as error:
        raise ValueError(_CONVERT.format(path=str(path), opening=error)) from None
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(str(error) if str(path) in str(error) else f"cannot import {path}: {error}") from None


def _read(
    name: Path, scratch: Path, state: StateColumns, outer: Outer | None, actions: Sequence[Plain] | None
) -> Foreign:
    path = unzipped(name, scratch)
    whole(path.stat().st_size, "its size in bytes", 0, MAX_FILE_BYTES)
    with path.open("rb") as file:
        start = file.read(8)
    if (start[:1] == b"\x80" and start[1:2] < b"\t") or name.suffix.lower() in (".pkl", ".pickle", ".p"):
        raise PickledError("pickle.load(open(path, 'rb'))")
    if start.startswith(b"\x93NUMPY"):
        return from_npy(path)
    if start.startswith(b"PK\x03\x04"):
        return from_npz(path, scratch)
    path = as_utf8(path, scratch)
    with path.open(encoding="utf-8") as text:
        if is_nested(top := text.read(256)) or name.suffix.lower() == ".json":
            return from_nested(top + text.read(), state, outer, actions)
    return from_sheet(Sheet(path, name), name, state)


def _action_columns(table: Foreign) -> list[int]:
    """All but visit counts. Where those have no telling name, the user is asked."""
    kept = [at for at, name in enumerate(table.actions) if at not in table.whole or heading(str(name)) not in COUNTS]
    last, counts = len(table.actions) - 1, table.values[:, -1]
    unnamed = table.actions[last] in (last, "n", "N") and last in kept
    if (
        unnamed
        and last in table.whole
        and len(table.whole) <= last
        and len(counts)
        and counts.min() >= 0
        and counts.max() > 1
    ):
        raise ValueError(
            f"its column {last} holds whole numbers beside fractions, as visit counts do. Say which columns are "
            f"actions, as in --columns {','.join(map(str, range(last)))} (in Python, columns=[...])"
        )
    return kept or [last]


def _build(
    table: Foreign, names: Sequence[Plain] | None, columns: Sequence[int] | None, gamma: float | None,
    like: Policy[Action] | None,
) -> QTable[Action]:  # fmt: skip
    count = whole(len(table.actions), "the number of actions", 1, MAX_ACTIONS)
    settings = dict(table.settings or {})
    if not columns and (settings or len(names or (like and column_labels(like.actions)) or ()) == count):
        columns = range(count)
    kept = [whole(place, "a column", 0, count - 1) for place in columns or _action_columns(table)]
    found, values = [table.actions[place] for place in kept], table.values[:, kept]
    if len(kept) < count or "actions" not in settings:
        settings["actions"] = found
    if like is not None:
        settings = {"actions": like.actions, "gamma": like.gamma, "interval": like.interval, "features": like.features}
        labels = column_labels(like.actions)
        if names is None and found != list(range(len(labels))):
            if odd := set(labels).symmetric_difference(found):
                action = min(odd, key=repr)
                raise ValueError(f"action {show(action)} is not in both; the policy has {options(action, labels)}")
            values = values[:, [found.index(name) for name in labels]]
    if names is not None:
        if len(names) != len(found):
            raise ValueError(f"it has {len(found)} actions, but {len(names)} were named; pick some with --columns")
        settings["actions"] = names
    if gamma is not None:
        settings["gamma"] = gamma
    policy = QTable(**settings)
    known = values > -np.inf
    all_finite(np.where(known, values, 0), "values")
    rank_unknown_last(values, known)
    keys = [policy.identify(state) for state in table.states]
    if len(set(keys)) < len(keys):
        [(key, times)] = Counter(keys).most_common(1)
        raise ValueError(
            f"the state {policy.store.index.words(key)} stands {times} times; name its columns with --state"
        )
    policy.store.fill(keys, values, 0, known)
    return policy
