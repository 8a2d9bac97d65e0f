"""A table's values in a form that a spreadsheet or another engine reads."""

import csv
import json
import os
from pathlib import Path
from typing import TextIO

import numpy as np

from ...files.atomic import replacing
from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.states import Plain, label
from ...table.solving import rank_unknown_last
from ..text.cells import heading, write_names
from .table_text import RESERVED


def export_table(policy: Policy[Action], path: str | os.PathLike[str]) -> None:
    """Write a row per state to .csv, or to .json, which also keeps features, gamma and interval."""
    write = {".csv": _write_csv, ".json": _write_json}.get(Path(path).suffix.lower())
    if write is None:
        raise ValueError(f"cannot export to {path}: the name must end in .csv or .json")
    listing = policy.listing()
    if listing is None:
        raise TypeError("only a table can be exported: a network has no list of states")
    states = listing.states()
    if policy.features:
        states = [tuple(map(label, state)) for state in states]
    # An untried action's value is only a guess, and must not be what a reader's argmax picks.
    values, floors = listing.values, listing.values.copy()
    rank_unknown_last(floors, listing.known)
    best_known = np.where(listing.known, values, -np.inf).max(axis=1, keepdims=True)
    values = np.where(~listing.known & (values >= best_known) & (best_known > -np.inf), floors, values)
    with replacing(path) as draft, open(draft, "w", encoding="utf-8", newline="") as file:
        write(policy, [*map(policy.core.actions.labels, listing.actions)], states, values.tolist(), file)


def _write_csv(
    policy: Policy[Action], actions: list[Plain], states: list[Plain], values: list[list[float]], file: TextIO
) -> None:
    names = [f"state: {name}" for name in policy.features or ()] or ["state"]
    columns = [[state[place] for state in states] for place in range(len(names))] if policy.features else [states]
    # An action that is called like a heading is quoted, or the import would take it for one.
    actions = [
        repr(cell) if heading(cell) in RESERVED or heading(cell).startswith("state:") else cell
        for cell in write_names(actions)
    ]
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # or a semicolon in a name could pass for a separator
    writer.writerow(names + actions)
    writer.writerows([*cells, *row] for *cells, row in zip(*map(write_names, columns), values, strict=True))


def _write_json(
    policy: Policy[Action], _: list[Plain], states: list[Plain], values: list[list[float]], file: TextIO
) -> None:
    record = {"format": "npc-brain table"} | policy.pack_settings()
    try:
        file.write(json.dumps(record | {"states": states, "values": values}, allow_nan=False))
    except TypeError, ValueError:
        raise ValueError("JSON cannot hold this table's states (bytes or infinities); export to .csv") from None
