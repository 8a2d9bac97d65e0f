"""From the cells of play logs to states, actions and rewards."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import compress, product, zip_longest
from pathlib import Path

import numpy as np

from ...control.recorder import NONE
from ...policy.base import Policy
from ...policy.transition import Experience
from ...spaces.actions import Action, Actions
from ...spaces.states import Plain, plain
from ...support.checks import show
from ..text.cells import NOTHING, BadCellError, heading, read_flags, read_names, read_numbers
from ..text.sheets import Sheet
from .grouping import Groups
from .roles import EITHER_END

Row = tuple[str, ...]
"""One transition's cells in the columns of one role."""


class Log:
    """One file's transitions. `kept` says which can be learned from, and `continues` which have a next state."""

    def __init__(self, path: Path, sheet: Sheet, roles: dict[str, list[int]], groups: Groups, keep_all: bool) -> None:
        self.path, self.sheet, self.roles, self.groups = path, sheet, roles, groups
        cells = groups.cells
        self.reward = groups.total + groups.count * self._column(
            "reward", partial(read_numbers, separator=sheet.separator)
        )
        done, truncated, late = (self._column(role, read_flags).astype(bool) for role in ("done", "truncated", "late"))
        if any(heading(sheet.names[place]) in EITHER_END for place in roles["done"]):
            done &= ~truncated
        self.count = groups.count * ~late
        self.held = self._column("held", read_flags).astype(bool)

        # A word for nothing stands for no next state, unless it is a state that was acted in.
        known = np.zeros(len(late), bool)
        for acted, reached in zip(cells["state"], cells["next_state"], strict=True):
            absent = {"", *(cell for cell in set(reached) - set(acted) if cell.strip('"').casefold() in NOTHING)}
            known |= np.array([cell not in absent for cell in reached], bool)
        unmarked_end = ~known & ~truncated
        if not roles["next_state"]:
            known &= ~truncated  # the next row belongs to another episode
            unmarked_end &= bool(roles["episode"] and not roles["done"])
        elif roles["done"] and (lost := unmarked_end & ~done & ~late).any():
            row = {roles[role][0]: cells[role][0][lost.argmax()] for role in ("state", "action", "next_state", "done")}
            raise ValueError(f"{path}, {sheet.find(row)}: it has no next state, but is neither done nor truncated")
        self.continues = known & ~done
        self.kept = known | done | unmarked_end | late | keep_all

    def _column(self, role: str, read: Callable[[list[str]], Mapping[str, float]]) -> np.ndarray:
        """Zeros where the log has no such column."""
        [cells] = self.groups.cells.get(role) or [["0"] * len(self.groups.count)]
        with _locating([self], role):
            numbers = read(cells)
        return np.array([numbers[cell] for cell in cells], float)

    def rows(self, role: str) -> list[Row | None]:
        """For each kept transition; None where it has nothing in this role."""
        columns = self.groups.cells[role]
        rows = compress(zip(*columns, strict=True), self.kept.tolist())
        if role in ("state", "action"):
            return list(rows)
        wanted = self.continues[self.kept] | (not role.startswith("next_"))
        return [row if row and want and any(row) else None for row, want in zip_longest(rows, wanted.tolist())]


class Vocabulary:
    """The distinct values in a role and its companion, over all logs. `places[role]` has an entry per transition."""

    def __init__(self, logs: list[Log], role: str, companion: str) -> None:
        self._logs, self._roles = logs, (role, companion)
        self.columns = [logs[0].sheet.names[place] for place in logs[0].roles[role]]
        rows = {(name, log): log.rows(name) for name in self._roles for log in logs}
        meanings: dict[tuple[bool, Row], Plain] = {}
        for is_text in True, False:
            own = [log for log in logs if bool(log.sheet.separator) == is_text]
            distinct = list(filter(None, {row for name in self._roles for log in own for row in rows[name, log]}))
            with _locating(logs, *self._roles):
                values = _from_text(distinct, own, role) if is_text else [*map(_from_json, distinct)]
            meanings.update(zip([(is_text, row) for row in distinct], values, strict=True))
        # DuckDB's groups come in any order; sorting makes the same log give the same file.
        self._keys = sorted(meanings, key=lambda key: (order(meanings[key]), key))
        self.values = [meanings[key] for key in self._keys]
        place = {key: at for at, key in enumerate(self._keys)}
        self.places = {}
        for name in self._roles:
            pairs = [(bool(log.sheet.separator), rows[name, log]) for log in logs]
            found = [-1 if row is None else place[is_text, row] for is_text, own in pairs for row in own]
            self.places[name] = np.array(found, np.int64)

    def checked(self, check: Callable[[Plain], Plain]) -> list[Plain]:
        """`check` of each value; an error says where the value stands."""
        results = []
        for (_, row), value in zip(self._keys, self.values, strict=True):
            try:
                results.append(check(value))
            except (ValueError, TypeError) as error:
                raise ValueError(f"{_where(self._logs, self._roles, row)}: {error}") from None
        return results


def experience(
    logs: list[Log], states: Vocabulary, actions: Vocabulary, policy: Policy[Action]
) -> tuple[Experience, np.ndarray]:
    """Also returns which of its entries are held back."""
    space, masks = policy.core.actions, Vocabulary(logs, "legal", "next_legal")
    columns = states.places | actions.places | masks.places
    columns["count"] = np.concatenate([log.count[log.kept] for log in logs])
    columns["reward"] = np.concatenate([log.reward[log.kept] for log in logs])
    columns["discount"] = np.concatenate([log.groups.discount[log.kept] for log in logs])
    held = np.concatenate([log.held[log.kept] for log in logs])
    ordered = np.lexsort([held, *reversed(columns.values())])
    logged = Experience(
        states.values,
        actions.checked(lambda value: _action(space, value)),
        masks.checked(lambda value: _mask(space, value)),
        **{name: column[ordered] for name, column in columns.items()},
    )
    return logged, held[ordered]


def order(value: Plain) -> tuple[int, Plain]:
    return (0, value) if isinstance(value, (int, float)) else (1, repr(value))


def _action(space: Actions, value: Plain) -> Action:
    """Logs hold enum members by name."""
    if not space.named:
        value = {None: value}
    elif not isinstance(value, dict):
        parts = value if isinstance(value, tuple) else (value,)
        if len(parts) != len(space.parts):
            return space.checked(value)
        value = dict(zip(space.names, parts, strict=True))
    value = value | {part.name: part.from_label(value[part.name]) for part in space.parts if part.name in value}
    return space.checked(value if space.named else value[None])


def _mask(space: Actions, value: Plain) -> bytes:
    """Booleans, or zeros and ones, for each choice; or what `legal` takes."""
    if isinstance(value, tuple) and len(value) == len(space.everything) and set(value) <= {0, 1}:
        return space.checked_mask(bytes(map(int, value)))
    return space.mask(value if space.named else [_action(space, each) for each in value])


def _from_text(rows: list[Row], logs: list[Log], role: str) -> Iterable[Plain]:
    """The role's own cells alone settle whether a column is text, so a next state called "end" changes nothing."""
    columns = []
    for place, cells in enumerate(zip(*rows, strict=True)):
        own = {cell for log in logs for column in log.groups.cells[role][place : place + 1] for cell in column}
        names = read_names(cells, logs[0].sheet.separator, own)
        columns.append([names[cell] for cell in cells])
    return columns[0] if len(columns) == 1 else zip(*columns, strict=True)


def _from_json(row: Row) -> Plain:
    values = []
    for cell in row:
        try:
            value = json.loads(cell)
            values.append(None if value == NONE else value if isinstance(value, dict) else plain(value))
        except ValueError, TypeError:
            raise BadCellError(cell, "is not a number, text, a boolean or a list" if cell else "is empty") from None
    return values[0] if len(values) == 1 else tuple(values)


def _where(logs: list[Log], roles: Sequence[str], cells: Row) -> str:
    """The first row with these cells side by side in one of these roles."""
    for role, log in product(roles, logs):
        places = log.roles.get(role, [])
        for start in range(len(places) - len(cells) + 1):
            own = places[start : start + len(cells)]
            if cells[0] in log.groups.cells[role][start] and (
                row := log.sheet.find(dict(zip(own, cells, strict=True)))
            ):
                return f"{log.path}, {row}, column {', '.join(show(log.sheet.names[place]) for place in own)}"
    return str(logs[0].path)


@contextmanager
def _locating(logs: list[Log], *roles: str) -> Iterator[None]:
    try:
        yield
    except BadCellError as error:
        raise ValueError(f"{_where(logs, roles, (error.cell,))}: {error}") from None
