"""A policy from a table that another program made."""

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
from ..text.decoding import SavedFile, explaining
from ..text.delimited import DelimitedSheet
from .foreign import Foreign, from_array
from .table_json import Outer, column_labels, from_nested, is_nested
from .table_text import KNOWN, StateColumns, from_sheet


def import_table(
    path: str | os.PathLike[str], *, actions: Sequence[Plain] | None = None, columns: Sequence[int] | None = None,
    gamma: float | None = None, like: Policy[Action] | None = None, state: StateColumns = None,
    outer: Outer | None = None, encoding: str = "utf-8", header: int | None = None,
) -> QTable[Action]:  # fmt: skip
    """Read a table of values. A missing value is never best; a pickle is refused unopened.

    columns: which of the table's action columns to keep, from 0. actions: names for those kept.
    like: a policy whose actions, features, gamma and interval to use.
    state: the columns that hold the state, by heading or position; [] for the row number.
    outer: what the outer keys of a dict of dicts are, "states" or "actions".
    encoding: that of a text file with no byte-order mark. header: its line, from 1; 0 if there is none.
    """
    if outer not in (None, "states", "actions"):
        raise ValueError(f"outer is 'states' or 'actions', got {show(outer)}")
    names = actions or (column_labels(like.actions) if like else [])
    with explaining(f"cannot import {path}"), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        file = SavedFile(Path(path), scratch)
        whole(file.path.stat().st_size, "its size in bytes", 0, MAX_FILE_BYTES)
        if (arrays := file.arrays("table.json")) is not None:
            if len(arrays) != 1:
                raise ValueError(f"it must hold one array, but has {show(list(arrays))}; save the table alone")
            table = from_array(arrays.popitem()[1])
        elif is_nested(text := file.as_utf8(encoding)) or file.name.suffix.lower() == ".json":
            table = from_nested(text.read_text("utf-8"), file.scratch, state, outer, names)
        else:
            table = from_sheet(DelimitedSheet(text, file.scratch, KNOWN, header), state)
        return _build(table, actions, _action_columns(table, columns, len(names)), gamma, like)


def _action_columns(table: Foreign, columns: Sequence[int] | None, named: int) -> list[int]:
    last = whole(len(table.actions), "the number of actions", 1, MAX_ACTIONS) - 1
    if columns:
        return [whole(place, "a column", 0, last) for place in columns]
    counts = table.values[:, last]
    unnamed = table.actions[last] in (last, "n", "N") and named != last + 1
    if unnamed and table.ends_whole and counts.min() >= 0 and counts.max() > 1:
        raise ValueError(
            f"its column {last} holds whole numbers beside fractions, as visit counts do. Say which columns are "
            f"actions, as in --columns {','.join(map(str, range(last)))} (in Python, columns=[...])"
        )
    return list(range(last + 1))


def _build(
    table: Foreign, names: Sequence[Plain] | None, kept: list[int], gamma: float | None, like: Policy[Action] | None
) -> QTable[Action]:
    settings = dict(table.settings or {})
    found, values = [table.actions[place] for place in kept], table.values[:, kept]
    if kept != list(range(len(table.actions))) or "actions" not in settings:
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
