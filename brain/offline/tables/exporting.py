"""A table's values in a form that a spreadsheet or another engine reads."""

from __future__ import annotations

import csv
import json
import os
from pathlib import Path
from typing import Any

from ...files.envelope import replacing
from ...policy.record import pack_settings
from ...spaces.states import label
from ...table.qtable import QTable
from ..text.cells import heading, write_names


def export_table(policy: QTable, path: str | os.PathLike[str]) -> None:
    """Write a row per state to .csv, or to .json, which also keeps features, gamma and interval."""
    write = {".csv": _write_csv, ".json": _write_json}.get(Path(path).suffix.lower())
    if write is None:
        raise ValueError(f"cannot export to {path}: the name must end in .csv or .json")
    if not isinstance(policy, QTable):
        raise TypeError("only a table can be exported: a network has no list of states")
    states = policy.states()
    if policy.features:
        states = [tuple(map(label, state)) for state in states]
    with replacing(path) as draft, open(draft, "w", encoding="utf-8", newline="") as file:
        write(policy, states, policy.arrays()[0].tolist(), file)


def _write_csv(policy: QTable, states: list[Any], values: list[list[float]], file: Any) -> None:
    names = [f"state: {name}" for name in policy.features or ()] or ["state"]
    columns = [[state[place] for state in states] for place in range(len(names))] if policy.features else [states]
    # An action that is called like a heading is quoted, or the import would take it for one.
    actions = [
        repr(cell) if heading(cell) in ("a", "action") or heading(cell).startswith("state:") else cell
        for cell in write_names([label(action) for action in policy.actions])
    ]
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # or a semicolon in a name could pass for a separator
    writer.writerow(names + actions)
    writer.writerows([*cells, *row] for *cells, row in zip(*map(write_names, columns), values, strict=True))


def _write_json(policy: QTable, states: list[Any], values: list[list[float]], file: Any) -> None:
    settings = pack_settings("table", policy._values, policy._values.index.features)
    record = {"format": "npc-brain table"} | {
        name: settings[name] for name in ("actions", "features", "gamma", "interval")
    }
    try:
        file.write(json.dumps(record | {"states": states, "values": values}, allow_nan=False))
    except (TypeError, ValueError):
        raise ValueError("JSON cannot hold this table's states (bytes or infinities); export to .csv") from None
