"""What every policy offers."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from ..files import envelope as container
from ..spaces.features import Features
from ..support.checks import fraction
from ..table.q_learning import Learner
from .values import Values


class Policy:
    """What was learned. Many controllers may share one."""

    _values: Values
    curve: tuple[tuple[int, float], ...] = ()
    """The learning curve that `train` keeps: decisions so far, and the mean return about then."""

    @property
    def actions(self) -> tuple[Any, ...]:
        return self._values.actions.members

    @property
    def features(self) -> dict[str, Any] | None:
        """The features by name, or None where states are plain values."""
        features = self._features()
        return None if features is None else features.kinds()

    @property
    def gamma(self) -> float:
        """What a reward one decision from now is worth, against the same reward now.

        After setting it, values are out of date until they have been learned again.
        """
        return self._values.gamma

    @gamma.setter
    def gamma(self, gamma: float) -> None:
        self._values.set_gamma(fraction(gamma, "gamma"))

    @property
    def interval(self) -> float:
        """The seconds between decisions, for controllers that are given `dt`."""
        return self._values.interval

    @property
    def decisions(self) -> int:
        """How many decisions learning controllers have made with this policy."""
        return self._values.decisions

    def values(self, state: Any) -> np.ndarray:
        """The value of each action in this state, in action order. It is a copy."""
        return self._values.row_values(self._values.find(state))

    def best(self, state: Any, legal: Any = None) -> Any:
        """The first of the best legal actions."""
        values = self._values
        mask = values.actions.mask(legal)
        return values.actions.members[values.choose(values.find(state), mask, 1.0, 0.0)]

    def describe(self, state: Any) -> str:
        """The state in the features' words."""
        return self._values.words(self._values.key(self._values.find(state)))

    def save(self, path: str | os.PathLike[str], *, slim: bool = False) -> None:
        """Write the policy to a file. A crash or a full disk leaves the old file whole.

        slim: leave out what only further learning needs (model, replay memory, optimiser).
        """
        container.write(path, self.to_bytes(slim=slim))

    def to_bytes(self, *, slim: bool = False) -> bytes:
        """What `save` writes, for a game's own save file. `brain.from_bytes` reads it."""
        return container.seal(self._pack(slim) | {"curve": () if slim else self.curve})

    def __reduce__(self) -> tuple[Any, ...]:
        from ..files.loading import restore

        # Given again, so that a copy has the same enum members where a file has only their names.
        return restore, (self.to_bytes(), self.actions, self.features)

    def _features(self) -> Features | None:
        raise NotImplementedError

    def _learner(self, alpha: Any, rule: str, traces: float, planning: int) -> Learner:
        raise NotImplementedError

    def _pack(self, slim: bool) -> dict[str, Any]:
        raise NotImplementedError
