"""A policy that keeps a row of values for each state it has met."""

from __future__ import annotations

from enum import Enum
from typing import Any, Final, Self

import numpy as np

from ..policy.base import Policy
from ..spaces.features import Features
from ..support.checks import show
from .q_learning import Learner, TableLearner
from .record import pack_table
from .store import Rows


class _Ended(Enum):
    ENDED = "ENDED"

    def __repr__(self) -> str:
        return "brain.ENDED"


ENDED: Final = _Ended.ENDED
"""Stands for no next state."""


class QTable(Policy):
    """A table of what each action is worth in each state.

    actions: a count, a sequence of distinct names or numbers, or an Enum class.
    features: a mapping from name to `Bins`, `bool`, a sequence of categories or an Enum class. A state is
        then a sequence in that order, or a mapping by name. Without features, a state is None, a bool,
        a number, a string, bytes, or nested tuples of these.
    gamma: what a reward one decision from now is worth, against the same reward now.
    interval: the seconds between decisions, for controllers that are given `dt`.
    initial: the value of an action not tried yet.
    """

    _values: Rows

    def __init__(
        self,
        actions: Any,
        features: Any = None,
        *,
        gamma: float = 0.75,
        interval: float = 0.2,
        initial: float = 0.0,
        seed: int | None = None,
    ) -> None:
        self._values = Rows(actions, features, gamma, interval, initial, seed)

    @classmethod
    def for_env(cls, env: Any, *, gamma: float = 0.99, bins: Any = 8, seed: int | None = None, **options: Any) -> Self:
        """A table for a Gymnasium environment's spaces.

        bins: for the numbers in a Box: one count, a count or `Bins` for each, or a mapping from names to those.
        gamma is high because an environment is scored on whole episodes.
        """
        from ..spaces.gym import actions_of, table_features

        actions = actions_of(env.action_space)
        return cls(actions, table_features(env.observation_space, bins), gamma=gamma, seed=seed, **options)

    @property
    def initial(self) -> float:
        return self._values.initial

    def __len__(self) -> int:
        return len(self._values.index.rows)

    def __bool__(self) -> bool:
        return True  # or `policy or default` would drop a table that is still empty

    def __contains__(self, state: Any) -> bool:
        return self._values.find(state) != 0

    def __repr__(self) -> str:
        return f"<QTable: {len(self):,} states, actions {show(self.actions)}, gamma {self.gamma:g}>"

    def states(self) -> list[Any]:
        """The states met, oldest first. A binned feature is given as the middle of its bin."""
        index = self._values.index
        return index.keys[1:] if index.features is None else index.features.states(index.keys[1:])

    def visits(self, state: Any) -> np.ndarray:
        """How often each action has been updated in this state, in action order. It is a copy."""
        return self._values.row_visits(self._values.find(state))

    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """Copies of all values and all visits, with a row for each of `states()`."""
        table = self._values
        return table.matrix(table.q).copy(), table.matrix(table.visits).copy()

    def assign(self, state: Any, values: Any) -> None:
        """Set the state's values, in action order."""
        self._values.assign(state, values)

    def update(
        self, state: Any, action: Any, reward: float, next_state: Any = ENDED, *, alpha: float = 0.3, legal: Any = None
    ) -> float:
        """One bare Q-learning step; returns the TD error. `legal` is what is legal in `next_state`."""
        return self._values.teach(state, action, reward, next_state, next_state is ENDED, alpha, legal)

    def _features(self) -> Features | None:
        return self._values.index.features

    def _learner(self, alpha: Any, rule: str, traces: float, planning: int) -> Learner:
        return TableLearner(self._values, alpha, rule, traces, planning)

    def _pack(self, slim: bool) -> dict[str, Any]:
        return pack_table(self._values, slim)
