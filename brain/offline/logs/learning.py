"""A policy from play logs: count the logged transitions, then solve them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...policy.base import Policy
from ...policy.record import unpack_features
from ...spaces.states import label, plain
from ...support.checks import fraction, options, show
from ...table.qtable import QTable
from ..tables.solving import Outcomes, solve_into
from ..text.cells import BadCellError, read_flags, read_names, read_numbers
from .log_file import HEADINGS, Columns, LogFile

_NOTHING = {"None", "NaN", "nan", "null", "NULL"}
Name = str | os.PathLike[str]


@dataclass(frozen=True)
class Coverage:
    rows: int
    skipped: int
    """Rows with no known next state: the last of an NPC whose episode had not ended."""
    states: int
    actions: int
    pairs: int
    """Of states times actions, how many were logged."""
    seen_once: int
    dead_ends: int
    """States that were reached but never acted in. They count as worth 0."""
    unused_columns: tuple[str, ...] = ()


def learn(
    logs: Name | Sequence[Name],
    *,
    gamma: float | None = None,
    like: Policy | None = None,
    columns: Columns | None = None,
) -> tuple[QTable, Coverage]:
    """The best policy for the world that CSV, TSV, JSON Lines or Parquet logs describe.

    gamma: by default that of `like` or of a `Recorder`'s log, or else 0.75.
    like: a policy whose actions, features and interval to use, so that logged numbers fall into its bins.
    columns: the column, or for states the columns, of each role that has no usual heading: state, action,
        reward, next_state, done, truncated, npc, episode.
    """
    for role in set(columns or ()) - set(HEADINGS):
        raise ValueError(f"columns names {show(role)}; the roles are {options(role, HEADINGS)}")
    files = [LogFile(Path(path), columns or {}) for path in ([logs] if isinstance(logs, (str, os.PathLike)) else logs)]
    if len({len(file.roles["state"]) for file in files}) != 1:
        raise ValueError("give at least one log, and the same number of state columns in each")
    if (
        len(
            {
                json.dumps([file.settings.get(key) for key in ("features", "interval")])
                for file in files
                if file.settings
            }
        )
        > 1
    ):
        raise ValueError("these logs were recorded with different features or intervals; learn from them apart")
    like = like or next((_recorded(file) for file in files if file.settings), None)
    gamma = fraction((like.gamma if like else 0.75) if gamma is None else gamma, "gamma")
    for file in files:
        file.read(gamma)
    parts = [_Transitions(file) for file in files]
    if not any(part.kept.any() for part in parts):
        raise ValueError(f"{files[0].path} has no complete transitions to learn from")

    names = _names(parts, "action", 0)
    actions = like.actions if like else sorted({name for each in names for name in each.values()}, key=_order)
    policy = QTable(actions, like and like.features, gamma=gamma, interval=like.interval if like else 0.2)
    states = [_names(parts, "state", column) for column in range(len(files[0].roles["state"]))]
    keys: dict[Any, int] = {}
    arrays = [part.arrays(policy, names[at], [each[at] for each in states], keys) for at, part in enumerate(parts)]
    state, action, next_state, weight, reward, discount = map(np.concatenate, zip(*arrays, strict=True))

    # DuckDB's groups come in any order; sorting makes the same log give the same file.
    ordered = sorted(keys, key=_order)
    rank = np.full(len(keys) + 1, -1)
    rank[[keys[key] for key in ordered]] = np.arange(len(keys))
    state, next_state = rank[state], rank[next_state]
    order = np.lexsort((reward, next_state, action, state))
    table = policy._values
    table.fill(ordered, np.zeros(1))
    counts = solve_into(
        policy, Outcomes(*(column[order] for column in (state, action, next_state, weight, reward, discount)))
    )
    table.matrix(table.visits)[:] = counts
    rows = int(sum(part.weight.sum() for part in parts))
    return policy, Coverage(
        rows=rows,
        skipped=rows - int(counts.sum()),
        states=len(policy),
        actions=len(policy.actions),
        pairs=int(np.count_nonzero(counts)),
        seen_once=int(np.sum(counts == 1)),
        dead_ends=int(np.sum(~counts.any(axis=1))),
        unused_columns=tuple(dict.fromkeys(name for file in files for name in file.unused)),
    )


class _Transitions:
    """One log's cells, read."""

    def __init__(self, file: LogFile) -> None:
        self.file = file
        with _locating([file], "extra"):
            for cell in {cell for column in file.cells["extra"] for cell in column if cell.strip()}:
                raise BadCellError(cell, "stands beyond the header's last column; is a comma unquoted?")
        with _locating([file], "reward"):
            [texts] = file.cells["reward"]
            texts = texts if file.separator else [text and json.loads(text).strip('"') for text in texts]
            numbers = read_numbers(filter(None, texts), file.separator) | {"": 0.0}
            self.reward = file.total + file.count * np.array([numbers[text] for text in texts])
        done, truncated, late = (self._flags(role) for role in ("done", "truncated", "late"))
        self.weight = file.count * ~late
        # A word for nothing stands for no next state, unless it is a state that was acted in.
        nothing = {""} | (_NOTHING - {cell.strip() for column in file.cells["state"] for cell in set(column)})
        known = np.any(
            [[cell.strip() not in nothing for cell in column] for column in file.cells["next_state"]], axis=0
        )
        if file.roles["next_state"]:
            for at in np.flatnonzero(~known & ~done & ~truncated & ~late & bool(file.roles["done"]))[:1]:
                cells = {role: file.cells[role][0][at] for role in ("state", "action", "next_state")}
                raise ValueError(f"{file.where_all(cells)}: it has no next state, but is neither done nor truncated")
            unmarked_end = ~known & ~truncated
        else:
            known &= ~truncated  # the next row belongs to another episode
            unmarked_end = ~known & ~truncated & bool(file.roles["episode"] and not file.roles["done"])
        self.continues = known & ~done
        self.kept = known | done | unmarked_end | late

    def _flags(self, role: str) -> np.ndarray:
        with _locating([self.file], role):
            for column in self.file.cells[role]:
                flags = read_flags(column)
                return np.array([flags[cell] for cell in column], bool)
        return np.zeros(len(self.file.count), bool)

    def cells(self, role: str, column: int) -> set[str]:
        cells = set(self.file.cells[role][column])
        if role == "state":
            cells.update(np.array(self.file.cells["next_state"][column], object)[self.continues])
        return cells

    def arrays(
        self, policy: QTable, actions: dict[str, Any], states: list[dict[str, Any]], keys: dict[Any, int]
    ) -> list[np.ndarray]:
        """The columns of `Outcomes`. A state's position is its place in `keys`, which grows."""
        file, table = self.file, policy._values

        def positions(role: str, which: np.ndarray) -> np.ndarray:
            rows = list(zip(*(np.array(column, object)[which] for column in file.cells[role]), strict=True))
            places = {}
            for row in set(rows):
                parts = tuple(names[cell] for names, cell in zip(states, row, strict=True))
                try:
                    key = table.key(table.find(parts if len(parts) > 1 else parts[0]))
                except (ValueError, TypeError) as error:
                    raise ValueError(f"{file.where('state', row[0])}: {error}") from None
                places[row] = keys.setdefault(key, len(keys))
            result = np.full(len(which), -1)
            result[which] = [places[row] for row in rows]
            return result

        indexes = {label(action): index for index, action in enumerate(policy.actions)}
        for cell in [cell for cell, action in actions.items() if action not in indexes]:
            raise ValueError(f"{file.where('action', cell)}: {show(cell)} is not among {options(cell, indexes)}")
        action = np.array([indexes[actions[cell]] for cell in file.cells["action"][0]], np.int64)
        columns = (
            positions("state", self.kept),
            action,
            positions("next_state", self.continues),
            self.weight,
            self.reward,
            file.discount,
        )
        return [column[self.kept] for column in columns]


def _names(parts: list[_Transitions], role: str, column: int) -> list[dict[str, Any]]:
    """For each log, what its cells in this column stand for. Text logs are read together, so that they agree."""
    cells = [part.cells(role, column) for part in parts]
    with _locating([part.file for part in parts], role, cells):
        text = {cell for part, own in zip(parts, cells, strict=True) if part.file.separator for cell in own}
        for cell in [cell for cell in text if not cell.strip()]:
            raise BadCellError(cell, "is empty")
        names = read_names(text, parts[0].file.separator)
        return [
            {cell: names[cell] if part.file.separator else _from_json(cell, role) for cell in own}
            for part, own in zip(parts, cells, strict=True)
        ]


def _from_json(cell: str, role: str) -> Any:
    try:
        return None if cell == '"(None)"' else plain(json.loads(cell))
    except (ValueError, TypeError):
        raise BadCellError(cell, f"cannot be the {role}: it must be a number, text, a boolean or a list") from None


@contextmanager
def _locating(files: list[LogFile], role: str, cells: list[set[str]] | None = None) -> Iterator[None]:
    try:
        yield
    except BadCellError as error:
        file = next(file for at, file in enumerate(files) if cells is None or error.cell in cells[at])
        raise ValueError(f"{file.where(role, error.cell)}: {error}") from None


def _recorded(file: LogFile) -> QTable:
    try:
        settings = dict(file.settings or {})
        return QTable(features=unpack_features(settings.pop("features")), **settings)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"{file.path}: the recorder's first line is damaged ({error})") from None


def _order(name: Any) -> tuple[int, Any]:
    return (0, name) if isinstance(name, (int, float)) else (1, repr(name))
