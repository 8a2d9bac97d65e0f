"""Which row of a table a state has. A state's key is its code, or without features the plain state itself."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from ..spaces.features import Features
from ..spaces.states import plain
from ..support import checks
from ..support.buffers import filled, grown

_ARRAY = np.ndarray


class StateIndex:
    def __init__(self, features: Features | None) -> None:
        self.features = features
        self.keys: list[Any] = [None]  # by row; the unmet row has the key that was last looked for in vain
        self.rows: dict[Any, int] = {}
        self.direct = filled(64, np.int32)  # `rows` again for small whole keys, where an array beats a dict
        self.novel = 0  # new states in a row
        self.warned = False

    def find(self, state: Any) -> int:
        """The state's row, or 0: that row stands for every state not met yet, and is never written to.

        A state that could not be stored is refused."""
        if self.features is not None:
            if self.features.wide:
                return self.find_key(self.features.code(state))
            return self.find_code(self.features.read(state))
        if type(state) is int:
            return self.find_code(state) if 0 <= state < 1_000_000_000 else self.find_key(state)
        if type(state) is not tuple:
            if type(state) is _ARRAY:
                state = state.tolist()
            if type(state) is list:
                state = tuple(state)
        try:
            row = self.rows.get(state)
        except TypeError:
            row = None
        if row is None:
            return self.find_key(plain(state))
        self.novel = 0
        return row

    def find_code(self, code: int) -> int:
        if code < len(self.direct) and self.direct[code]:
            self.novel = 0
            return int(self.direct[code])
        row = self.find_key(code)
        if row and code < 65_536 + 16 * len(self.keys):  # so that memory follows the states met
            if code >= len(self.direct):
                self.direct = grown(self.direct, code + 1)
            self.direct[code] = row
        return row

    def find_key(self, key: Any) -> int:
        row = self.rows.get(key)
        if row is None:
            self.keys[0] = key
            return 0
        self.novel = 0
        return row

    def find_many(self, states: Any, rows: Any, unmet: dict[int, Any]) -> None:
        """Put each state's row in `rows`, and for those not met yet their key in `unmet`."""
        codes = self.codes(states)
        if codes is None and isinstance(states, _ARRAY):
            states = states.tolist()
        known: Any = None if codes is None else codes.data
        npc = 0
        try:
            for npc in range(len(rows)):
                rows[npc] = self.find(states[npc]) if codes is None or known[npc] < 0 else self.find_code(known[npc])
                if not rows[npc]:
                    unmet[npc] = self.keys[0]
        except (TypeError, ValueError) as error:
            raise type(error)(f"states[{npc}]: {error}") from None

    def codes(self, states: Any) -> np.ndarray | None:
        """Whole-number keys for an array of states, if they can be had without a Python object per NPC."""
        if not isinstance(states, _ARRAY):
            return None
        if self.features is None:
            return np.require(states, np.int64, ["C", "W"]) if states.ndim == 1 and states.dtype.kind in "iu" else None
        if states.dtype.kind in "biuf" and states.shape[1:] == (self.features.count,) and not self.features.wide:
            return self.features.codes(states)
        return None

    def check_room(self, new: int) -> None:
        if len(self.rows) + new > checks.MAX_STATES:
            raise ValueError(f"a table holds at most {checks.MAX_STATES:,} states. Use fewer features or coarser Bins.")

    def watch_novelty(self) -> None:
        if self.novel >= 9_999 and not self.warned:
            self.warned = True
            warnings.warn(
                "this table has met 10,000 new states in a row, so its states look continuous and it "
                "cannot learn from them. Cut numbers into a few levels with features={name: brain.Bins(...)}.",
                stacklevel=2,
            )
        self.novel += 1

    def add(self, key: Any) -> int:
        row = len(self.keys)
        self.keys.append(key)
        self.rows[key] = row
        return row

    def fill(self, keys: list[Any]) -> None:
        """Give an empty index all its keys at once."""
        self.check_room(len(keys))
        self.rows = dict(zip(keys, range(1, len(keys) + 1), strict=True))
        if len(self.rows) < len(keys):
            raise ValueError("a state stands twice")
        self.keys = [None, *keys]
