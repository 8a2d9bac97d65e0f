"""Tables of values in JSON, or in a Python dict as `print` shows it."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from ...spaces.actions import Actions
from ...spaces.record import unpack_actions, unpack_features
from ...spaces.states import Plain, plain
from ...support.checks import Record, show
from ...table.combinations import Combinations
from ..text.cells import read_names, read_python
from ..text.sheets import JsonSheet
from .foreign import Foreign, from_array, from_triples, numbers_of
from .table_text import StateColumns, from_sheet

Outer = Literal["states", "actions"]

_FEW = 4  # times as many actions as states; a table with more may be the other way round


def is_nested(path: Path) -> bool:
    with path.open(encoding="utf-8") as text:
        return bool(re.match(r"\s*(\{|\[\s*[\[{]|defaultdict\()", text.read(256)))


def from_nested(
    text: str, scratch: Path, state: StateColumns, outer: Outer | None, actions: Sequence[Plain]
) -> Foreign:
    try:
        data, printed = json.loads(text), False
    except json.JSONDecodeError as error:
        inside = text[text.find("{") : text.rfind("}") + 1] if text.lstrip().startswith("defaultdict") else text
        try:
            data, printed = read_python(inside.strip()), True
        except ValueError, SyntaxError, MemoryError:
            raise ValueError(f"it is neither JSON ({error}) nor a printed Python dict") from None
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        return from_sheet(JsonSheet.of(data, scratch, [str(name) for row in data for name in row]), state)
    if isinstance(data, list) and data and isinstance(data[0], list):
        return replace(from_array(numbers_of(data)), ends_whole=_ends_whole(data))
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
        return Foreign(
            keys, list(range(len(rows[0]))), numbers_of(rows).reshape(len(rows), -1), None, _ends_whole(rows)
        )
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


def _outer(outers: list[Plain], inners: list[Plain], actions: Sequence[Plain], terse: bool) -> Outer:
    """A dict of dicts has the states outside, but pandas puts the actions there, and its `to_json` writes no spaces."""
    outer, inner = type(outers[0]), type(inners[0])
    if set(outers) != set(inners) and set(actions) in (set(outers), set(inners)):
        return "actions" if set(actions) == set(outers) else "states"
    if tuple in (outer, inner):
        return "states" if outer is tuple else "actions"
    if (outer is int and inner is str) or (outer is inner and not terse and len(inners) <= _FEW * len(outers)):
        return "states"
    raise ValueError(
        f"its outer keys {show(outers)} may be the states or, as pandas' to_json writes them, the actions. "
        'Say which with --outer states or --outer actions (in Python, outer="actions")'
    )


def _from_export(data: Record) -> Foreign:
    try:
        settings = {"gamma": data["gamma"], "interval": data["interval"], "features": unpack_features(data["features"])}
        settings["actions"] = unpack_actions(data["actions"])
        labels = column_labels(settings["actions"])
        values = numbers_of(data["values"]).reshape(len(data["states"]), len(labels))
    except (LookupError, AttributeError) as error:
        raise ValueError(f"it lacks {error}") from None
    return Foreign(data["states"], labels, values, settings)


def column_labels(actions: object) -> list[Plain]:
    """What an export calls each of a table's columns."""
    space = Actions(actions)
    return [space.labels(action) for action in Combinations(space).members]


def _names(keys: list[Plain], printed: bool) -> list[Plain]:
    if printed:
        return [plain(key) for key in keys]
    names = read_names(keys)
    return [names[key] for key in keys]


def _ends_whole(rows: Sequence[Sequence[object]]) -> bool:
    types = [set(map(type, column)) for column in zip(*rows, strict=True)]
    return types[-1:] == [{int}] and any(float in column for column in types)
