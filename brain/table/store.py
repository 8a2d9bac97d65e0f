"""A table's rows, and the Q-learning update."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..policy.values import Values
from ..spaces.features import Features
from ..support.buffers import filled, grown
from ..support.checks import finite, fraction, show
from .index import StateIndex


class Rows(Values):
    def __init__(
        self, actions: Any, features: Any, gamma: float, interval: float, initial: float, seed: int | None
    ) -> None:
        Values.__init__(self, actions, gamma, interval, seed)
        self.index = StateIndex(None if features is None else Features(features))
        self.initial = finite(initial, "initial")
        self.q = filled(self.width, np.float64, self.initial)
        self.visits = filled(self.width, np.int64)
        self.model: Any = None  # made when a controller first plans

    def update(self, cell: int, reward: float, discount: float, future_value: float, alpha: float) -> float:
        """The one update behind every rule, controller and crowd. Returns the TD error."""
        td_error: float = reward + discount * future_value - self.q[cell]
        self.q[cell] += alpha * td_error
        self.visits[cell] += 1
        return td_error

    def teach(self, state: Any, action: Any, reward: Any, after: Any, ended: bool, alpha: Any, legal: Any) -> float:
        column, amount, step = self.actions.index(action), finite(reward, "reward"), fraction(alpha, "alpha")
        future_value = 0.0 if ended else self.best_value(self.find(after), self.actions.mask(legal))
        row = self.find(state) or self.add()
        return self.update(row * self.width + column, amount, self.gamma, future_value, step)

    def assign(self, state: Any, values: Any) -> None:
        given = values.tolist() if isinstance(values, np.ndarray) else values
        if not isinstance(given, (list, tuple, range)) or len(given) != self.width:
            raise ValueError(f"values needs {self.width} numbers, one per action; got {show(values)}")
        checked = [finite(value, "each of values") for value in given]
        row = self.find(state) or self.place(self.key(0))
        for action in range(self.width):
            self.q[row * self.width + action] = checked[action]

    def find(self, state: Any) -> int:
        return self.index.find(state)

    def find_many(self, states: Any, rows: Any, adding: bool) -> dict[int, Any]:
        unmet: dict[int, Any] = {}
        self.index.find_many(states, rows, unmet)
        if adding and unmet:
            self.index.check_room(len(set(unmet.values())))
        return unmet

    def key(self, row: int) -> Any:
        return self.index.keys[row]

    def find_key(self, key: Any) -> int:
        return self.index.find_key(key)

    def add(self) -> int:
        self.index.check_room(1)
        self.index.watch_novelty()
        return self.place(self.index.keys[0])

    def place(self, key: Any) -> int:
        """The key's row, added if it has none."""
        row = self.index.find_key(key)
        if row:
            return row
        self.index.check_room(1)
        # The arrays grow before the key is added, so a save from another thread never sees a key with no row.
        if len(self.index.keys) * self.width == len(self.q):
            size = 2 * len(self.q)
            self.visits = grown(self.visits, size)
            self.q = grown(self.q, size, self.initial)
        return self.index.add(key)

    def fill(self, keys: list[Any], values: np.ndarray, visits: np.ndarray | None = None) -> None:
        """Give an empty table all its rows at once."""
        self.index.fill(keys)
        self.q = filled((len(keys) + 1) * self.width, np.float64, self.initial)
        self.visits = filled(len(self.q), np.int64)
        self.matrix(self.q)[:] = values
        if visits is not None:
            self.matrix(self.visits)[:] = visits

    def matrix(self, cells: Any) -> np.ndarray:
        """`q` or `visits` with a row per state met. It is a view, good until the next state is added."""
        return np.asarray(cells).reshape(-1, self.width)[1 : len(self.index.keys)]

    def set_gamma(self, gamma: float) -> None:
        if gamma != self.gamma:
            self.gamma, self.model = gamma, None  # the model's outcomes hold the old discount

    def words(self, key: Any) -> str:
        return show(key) if self.index.features is None else self.index.features.words(key)

    def row_visits(self, row: int) -> np.ndarray:
        return np.array(self.visits[row * self.width : (row + 1) * self.width])
