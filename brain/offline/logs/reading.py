"""From the cells of play logs to states, actions and rewards."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import compress

import numpy as np

from ...control.recorder import NONE
from ...policy.base import Policy
from ...policy.transition import Experience
from ...spaces.actions import Action, Actions
from ...spaces.states import Plain, plain
from ..text.cells import NOTHING, BadCellError, heading, read_flags, read_names, read_numbers
from .log_file import LogFile
from .roles import EITHER_END

Row = tuple[str, ...]
"""One transition's cells in the columns of one role."""


class Log:
    """One file's transitions. `kept` says which can be learned from, and `continues` which have a next state."""

    def __init__(self, file: LogFile, keep_all: bool) -> None:
        self.file = file
        with _locating([file], "extra"):
            if extra := [cell for column in file.cells["extra"] for cell in column if cell.strip()]:
                raise BadCellError(extra[0], "stands beyond the header's last column; is a comma unquoted?")
        with _locating([file], "reward"):
            [texts] = file.cells["reward"]
            texts = texts if file.separator else [text and json.loads(text).strip('"') for text in texts]
            numbers = read_numbers(filter(None, texts), file.separator) | {"": 0.0}
            self.reward = file.total + file.count * np.array([numbers[text] for text in texts])
        done, truncated, late = (self._flags(role) for role in ("done", "truncated", "late"))
        if any(heading(file.names[place]) in EITHER_END for place in file.roles["done"]):
            done &= ~truncated
        self.count = file.count * ~late

        # A word for nothing stands for no next state, unless it is a state that was acted in.
        known = np.zeros(len(late), bool)
        for acted, reached in zip(file.cells["state"], file.cells["next_state"], strict=True):
            absent = {cell for cell in set(reached) - set(acted) if cell.strip(' "').casefold() in NOTHING}
            absent.update(cell for cell in set(reached) if not cell.strip())
            known |= np.array([cell not in absent for cell in reached], bool)
        unmarked_end = ~known & ~truncated
        if not file.roles["next_state"]:
            known &= ~truncated  # the next row belongs to another episode
            unmarked_end &= bool(file.roles["episode"] and not file.roles["done"])
        elif file.roles["done"] and (lost := unmarked_end & ~done & ~late).any():
            cells = {role: file.cells[role][0][lost.argmax()] for role in ("state", "action", "next_state")}
            raise ValueError(f"{file.where_all(cells)}: it has no next state, but is neither done nor truncated")
        self.continues = known & ~done
        self.kept = known | done | unmarked_end | late | keep_all

    def _flags(self, role: str) -> np.ndarray:
        if not self.file.cells[role]:
            return np.zeros(len(self.file.count), bool)
        with _locating([self.file], role):
            flags = read_flags(self.file.cells[role][0])
        return np.array([flags[cell] for cell in self.file.cells[role][0]], bool)

    def rows(self, role: str) -> list[Row | None]:
        """For each kept transition; None where it has nothing in this role."""
        columns = self.file.cells[role]
        if not columns:
            return [None] * int(self.kept.sum())
        rows = compress(zip(*columns, strict=True), self.kept.tolist())
        if role.startswith("next_"):
            return [
                row if goes_on and any(row) else None
                for row, goes_on in zip(rows, self.continues[self.kept], strict=True)
            ]
        return (
            list(rows) if role in ("state", "action") else [row if any(map(str.strip, row)) else None for row in rows]
        )


class Vocabulary:
    """The distinct values in a role and its companion, over all logs. `places[role]` has an entry per transition."""

    def __init__(self, logs: list[Log], role: str, companion: str) -> None:
        self._role, self._files = role, [log.file for log in logs]
        self.columns = [logs[0].file.names[place] for place in logs[0].file.roles[role]]
        rows = {name: [log.rows(name) for log in logs] for name in (role, companion)}
        # The role's own cells go first, and alone settle whether a column is text.
        meanings: dict[tuple[bool, Row], Plain] = {}
        self._names: dict[int, dict[str, Plain]] = {}
        for name in role, companion:
            for is_text in True, False:
                own = [each for log, each in zip(logs, rows[name], strict=True) if bool(log.file.separator) == is_text]
                new = [row for row in set().union(*own) if row is not None and (is_text, row) not in meanings]
                with _locating(self._files, name):
                    meanings.update(zip([(is_text, row) for row in new], self._read(new, is_text), strict=True))
        # DuckDB's groups come in any order; sorting makes the same log give the same file.
        self._keys = sorted(meanings, key=lambda key: (order(meanings[key]), key))
        self.values = [meanings[key] for key in self._keys]
        place = {key: at for at, key in enumerate(self._keys)}
        self.places = {}
        for name, by_log in rows.items():
            pairs = [(bool(log.file.separator), own) for log, own in zip(logs, by_log, strict=True)]
            found = [-1 if row is None else place[is_text, row] for is_text, own in pairs for row in own]
            self.places[name] = np.array(found, np.int64)

    def _read(self, rows: list[Row], is_text: bool) -> Iterable[Plain]:
        columns = []
        for place, cells in enumerate(zip(*rows, strict=True)):
            if not is_text:
                names = {cell: _from_json(cell, self._role) for cell in set(cells)}
            elif empty := [cell for cell in cells if not cell.strip()]:
                raise BadCellError(empty[0], "is empty")
            else:
                names = self._names.setdefault(place, {})
                worded = [cell for cell, name in names.items() if name == cell.strip()]
                fresh = set(cells) - names.keys()
                apart = bool(names) and not any(word.casefold() not in NOTHING for word in worded)
                for group in [[cell] for cell in fresh] if apart else [[*fresh, *worded]]:
                    names.update(read_names(group, self._files[0].separator))
            columns.append([names[cell] for cell in cells])
        return columns[0] if len(columns) == 1 else zip(*columns, strict=True)

    def checked(self, check: Callable[[Plain], Plain]) -> list[Plain]:
        """`check` of each value; an error says where the value stands."""
        results = []
        for (_, row), value in zip(self._keys, self.values, strict=True):
            try:
                results.append(check(value))
            except (ValueError, TypeError) as error:
                raise ValueError(f"{_where(self._files, self._role, row[0])}: {error}") from None
        return results


def experience(logs: list[Log], states: Vocabulary, actions: Vocabulary, policy: Policy[Action]) -> Experience:
    space, masks = policy.core.actions, Vocabulary(logs, "legal", "next_legal")
    columns = states.places | actions.places | masks.places
    columns["count"] = np.concatenate([log.count[log.kept] for log in logs])
    columns["reward"] = np.concatenate([log.reward[log.kept] for log in logs])
    columns["discount"] = np.concatenate([log.file.discount[log.kept] for log in logs])
    ordered = np.lexsort(list(columns.values())[::-1])
    return Experience(
        states.values,
        actions.checked(lambda value: _action(space, value)),
        masks.checked(lambda value: _mask(space, value)),
        **{name: column[ordered] for name, column in columns.items()},
    )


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
    by_name = {part.name: {getattr(member, "name", None): member for member in part.members} for part in space.parts}
    value = {name: by_name.get(name, {}).get(own, own) if isinstance(own, str) else own for name, own in value.items()}
    return space.checked(value if space.named else value[None])


def _mask(space: Actions, value: Plain) -> bytes:
    """Booleans, or zeros and ones, for each choice; or what `legal` takes."""
    if isinstance(value, tuple) and len(value) == len(space.everything) and set(value) <= {0, 1}:
        return space.checked_mask(bytes(map(int, value)))
    return space.mask(value if space.named else [_action(space, each) for each in value])


def _from_json(cell: str, role: str) -> Plain:
    try:
        value = json.loads(cell)
        return None if value == NONE else value if isinstance(value, dict) else plain(value)
    except (ValueError, TypeError):
        raise BadCellError(cell, f"cannot be the {role}: it must be a number, text, a boolean or a list") from None


def _where(files: list[LogFile], role: str, cell: str) -> str:
    holding = (file for file in files if any(cell in column for columns in file.cells.values() for column in columns))
    return next(holding, files[0]).where(role, cell)


@contextmanager
def _locating(files: list[LogFile], role: str) -> Iterator[None]:
    try:
        yield
    except BadCellError as error:
        raise ValueError(f"{_where(files, role, error.cell)}: {error}") from None
