"""Rows of action values, and the one piece of code that chooses an action from a row."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..spaces.actions import Actions
from ..support.buffers import filled
from ..support.checks import fraction, positive
from ..support.random_stream import Dice

_INFINITY = float("inf")


class Values:
    """What a controller needs of a policy. Action `a` of `row` is the cell `row * width + a` of `q`."""

    def __init__(self, actions: Any, gamma: float, interval: float, seed: int | None) -> None:
        self.actions = Actions(actions)
        self.width = self.actions.count
        self.gamma = fraction(gamma, "gamma")
        self.interval = positive(interval, "interval")
        self.dice = Dice(seed)
        self.decisions = 0
        self.q = filled(self.width, np.float64)

    def find(self, state: Any) -> int:
        """The row with the state's values; 0 if the state is new. Nothing is added."""
        raise NotImplementedError

    def find_many(self, states: Any, rows: Any, adding: bool) -> dict[int, Any]:
        """`find` for a crowd, into `rows`. Returns the keys of the new states, by position."""
        raise NotImplementedError

    def key(self, row: int) -> Any:
        """What identifies the state just found in `row`, for as long as the policy lives."""
        raise NotImplementedError

    def find_key(self, key: Any) -> int:
        raise NotImplementedError

    def add(self) -> int:
        """Give a row to the new state that was just looked for."""
        raise NotImplementedError

    def words(self, key: Any) -> str:
        raise NotImplementedError

    def row_visits(self, row: int) -> np.ndarray | None:
        raise NotImplementedError

    def set_gamma(self, gamma: float) -> None:
        self.gamma = gamma

    def row_values(self, row: int) -> np.ndarray:
        return np.array([self.q[row * self.width + action] for action in range(self.width)])

    def best_value(self, row: int, legal: bytes) -> float:
        best = -_INFINITY
        every = legal is self.actions.everything
        for action in range(self.width):
            if every or legal[action]:
                best = max(best, self.q[row * self.width + action])
        return best

    def expected_value(self, row: int, legal: bytes, epsilon: float) -> float:
        """What the state is worth to an NPC that explores with chance `epsilon`."""
        best = self.best_value(row, legal)
        if epsilon == 0:
            return best
        total, count = 0.0, 0
        for action in range(self.width):
            if legal[action]:
                total += self.q[row * self.width + action]
                count += 1
        return (1 - epsilon) * best + epsilon * total / count

    def choose(self, row: int, legal: bytes, skill: float, roll: float) -> int:
        """Draw a legal action: one of the best at skill 1, any at skill 0. A roll of 0 takes the first."""
        if skill == 0 and legal is self.actions.everything:
            chosen = int(roll * self.width)
            return min(chosen, self.width - 1)
        start = row * self.width
        best, chosen, ties = -_INFINITY, 0, 0
        # Arithmetic where branches would read better: they are mispredicted, which doubles the tick's time.
        every = legal is self.actions.everything
        for action in range(self.width):
            if every or legal[action]:
                value = self.q[start + action]
                chosen += (value > best) * (action - chosen)
                ties = (value <= best) * ties + (value >= best)
                best = max(best, value)
        if skill == 1 and ties == 1:
            return chosen
        # Mistakes are measured against the worst one, so the scale of the rewards does not matter.
        blunder = 0.0
        if 0 < skill < 1:
            for action in range(self.width):
                if legal[action]:
                    blunder = max(blunder, best - self.q[start + action])
        total = 0.0
        for action in range(self.width):
            if legal[action]:
                total += _weight(best - self.q[start + action], blunder, skill)
        mark, total = roll * total, 0.0
        for action in range(self.width):
            if legal[action]:
                weight = _weight(best - self.q[start + action], blunder, skill)
                chosen = action if (total <= mark) & (weight > 0) else chosen
                total += weight
        return chosen


def _weight(regret: float, blunder: float, skill: float) -> float:
    if blunder == 0 or regret == 0:
        return float((regret == 0) | (skill == 0))
    return float((1 - skill) ** (0.5 + 2.5 * regret / blunder))
