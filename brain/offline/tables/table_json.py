"""Tables of values in JSON, or in a Python dict as `print` shows it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ...spaces.actions import Actions
from ...spaces.record import unpack_actions, unpack_features
from ...spaces.states import Plain, plain
from ...support.checks import Record, show
from ...table.combinations import Combinations
from ..text.cells import read_names, read_python, write_names
from .foreign import Foreign, from_triples, numbers_of
from .table_arrays import from_array
from .table_text import StateColumns, from_rows

Outer = Literal["states", "actions"]


def is_nested(start: str) -> bool:
    return bool(re.match(r"\s*(\{|\[\s*[\[{]|defaultdict\()", start))


def from_nested(text: str, state: StateColumns, outer: Outer | None, actions: Sequence[Plain] | None) -> Foreign:
    try:
        data, printed = json.loads(text), False
    except json.JSONDecodeError as error:
        inside = text[text.find("{") : text.rfind("}") + 1] if text.lstrip().startswith("defaultdict") else text
        try:
            data, printed = read_python(inside.strip()), True
        except (ValueError, SyntaxError, MemoryError):
            raise ValueError(f"it is neither JSON ({error}) nor a printed Python dict") from None
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        headings = list(dict.fromkeys(name for row in data for name in row))
        return from_rows(
            [[*map(str, headings)], *([_cell(row.get(name)) for name in headings] for row in data)], ",", state
        )
    if isinstance(data, list) and data and isinstance(data[0], list):
        table = from_array(numbers_of(data))
        return replace(table, whole=_whole(data)) if isinstance(table.states[0], int) else table
    if not isinstance(data, dict) or not data:
        raise ValueError("it must be a list of rows of values, or a dict from states to values")
    if data.get("format") == "npc-brain table":
        return _from_export(data)
    if set(data) == {"columns", "index", "data"}:  # pandas' orient="split"
        return Foreign(data["index"], data["columns"], numbers_of(data["data"]).reshape(len(data["index"]), -1))

    keys, rows = _names(list(data), printed), list(data.values())
    if all(isinstance(row, (list, tuple)) for row in rows):
        for key, row in data.items():
            if len(row) != len(rows[0]):
                raise ValueError(f"state {show(key)} has {len(row)} values, and the first has {len(rows[0])}")
        return Foreign(keys, list(range(len(rows[0]))), numbers_of(rows).reshape(len(rows), -1), _whole(rows))
    if all(isinstance(row, dict) for row in rows):
        outers = [key for key, row in zip(keys, rows, strict=True) for _ in row]
        inners = _names([name for row in rows for name in row], printed)
        if outer is None and inners and not printed and all(row.keys() == rows[0].keys() for row in rows):
            outer = _outer(keys, inners[: len(rows[0])], actions, terse='": ' not in text)
        values = [value for row in rows for value in row.values()]
        return from_triples(inners, outers, values) if outer == "actions" else from_triples(outers, inners, values)
    if not all(isinstance(key, tuple) and len(key) > 1 for key in keys):
        raise ValueError(
            "each state must have a list or a dict of values, or each key be a tuple that ends in the action"
        )
    return from_triples([key[0] if len(key) == 2 else key[:-1] for key in keys], [key[-1] for key in keys], rows)


def _outer(outers: list[Plain], inners: list[Plain], actions: Sequence[Plain] | None, terse: bool) -> Outer:
    """pandas' `to_json` puts the actions outside, and writes no spaces. A dict of dicts has the states outside."""
    for side, names in ("actions", outers), ("states", inners):
        if actions is not None and set(actions) == set(names) and set(outers) != set(inners):
            return "actions" if side == "actions" else "states"
    outer_type, inner_type = type(outers[0]), type(inners[0])
    if inner_type is tuple and outer_type is not tuple:
        return "actions"
    if outer_type is tuple or (inner_type is str and outer_type is not str):
        return "states"
    mixed = outer_type is not inner_type
    doubts = (
        terse
        + mixed
        + (len(inners) > len(outers))
        + (len(inners) > 4 * len(outers))
        + (terse and len(inners) == len(outers))
    )
    if doubts < 2:
        return "states"
    raise ValueError(
        f"its outer keys {show(outers)} may be the states or, as pandas' to_json writes them, the actions. "
        'Say which with --outer states or --outer actions (in Python, outer="actions")'
    )


def _from_export(data: Record) -> Foreign:
    try:
        settings = {"gamma": data["gamma"], "interval": data["interval"], "features": unpack_features(data["features"])}
        settings["actions"] = unpack_actions(data["actions"])
        values = numbers_of(data["values"]).reshape(len(data["states"]), -1) if data["states"] else None
    except (LookupError, AttributeError) as error:
        raise ValueError(f"it lacks {error}") from None
    labels = column_labels(settings["actions"])
    return Foreign(
        data["states"], labels, numbers_of([]).reshape(0, len(labels)) if values is None else values, (), settings
    )


def column_labels(actions: object) -> list[Plain]:
    """What an export calls each of a table's columns."""
    space = Actions(actions)
    return [space.labels(action) for action in Combinations(space).members]


def _names(keys: list[Plain], printed: bool) -> list[Plain]:
    if printed:
        return [plain(key) for key in keys]
    names = read_names(keys)
    return [names[key] for key in keys]


def _whole(rows: Sequence[Sequence[object]]) -> list[int]:
    return [place for place, column in enumerate(zip(*rows, strict=True)) if set(map(type, column)) == {int}]


def _cell(value: object) -> str:
    return "" if value is None else repr(value) if isinstance(value, (int, float)) else write_names([plain(value)])[0]
