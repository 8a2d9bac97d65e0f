"""Rows of action values, and the one piece of code that chooses an action from a row."""

from __future__ import annotations

import numpy as np

from ..support.buffers import filled

_INFINITY = float("inf")
# Below full skill, an action's weight is (1 - skill) to a power from the first, for a slip, to the second.
_SLIP, _BLUNDER = 0.5, 3.0


class Values:
    """Action `a` of `row` is the cell `row * width + a` of `q`. `everything` is the mask with all legal."""

    def __init__(self, everything: bytes) -> None:
        self.everything, self.width = everything, len(everything)
        self.q = filled(self.width, np.float64)

    def show(self, values: list[float], start: int) -> None:
        """Fill row 0, for an agent that works its values out afresh for each state."""
        for action in range(self.width):
            self.q[action] = values[start + action]

    def row_values(self, row: int) -> np.ndarray:
        return np.array([self.q[row * self.width + action] for action in range(self.width)])

    def best_value(self, row: int, legal: bytes) -> float:
        best = -_INFINITY
        every = legal is self.everything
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
        if skill == 0 and legal is self.everything:
            chosen = int(roll * self.width)
            return min(chosen, self.width - 1)
        return self.choose_by(self.best_value(row, legal), row, legal, skill, roll)

    def choose_by(self, best: float, row: int, legal: bytes, skill: float, roll: float) -> int:
        """`choose`, for a caller that has the best value at hand."""
        if skill == 1:
            every = legal is self.everything
            # Sums where branches would read better: those are mispredicted, which doubles the tick's time.
            chosen = ties = 0
            for action in range(self.width):
                tied = (self.q[row * self.width + action] == best) & (every or legal[action] != 0)
                chosen += tied * action
                ties += tied
            if ties == 1:
                return chosen
        return self.draw(row, legal, best, skill, roll)

    def draw(self, row: int, legal: bytes, best: float, skill: float, roll: float) -> int:
        start = row * self.width
        # Mistakes are measured against the worst one, so the scale of the rewards does not matter.
        worst = 0.0
        if 0 < skill < 1:
            for action in range(self.width):
                if legal[action]:
                    worst = max(worst, best - self.q[start + action])
        total = 0.0
        for action in range(self.width):
            if legal[action]:
                total += _weight(best - self.q[start + action], worst, skill)
        mark, total, chosen = roll * total, 0.0, 0
        for action in range(self.width):
            if legal[action]:
                weight = _weight(best - self.q[start + action], worst, skill)
                chosen = action if (total <= mark) & (weight > 0) else chosen
                total += weight
        return chosen


def _weight(regret: float, worst: float, skill: float) -> float:
    if worst == 0 or regret == 0:
        return float((regret == 0) | (skill == 0))
    return float((1 - skill) ** (_SLIP + (_BLUNDER - _SLIP) * regret / worst))
