"""Action values, and the arithmetic of choosing among them. A row is as long as its mask of what is legal."""

import numpy as np

from ..support.buffers import filled

_INFINITY = float("inf")
ANY_LOSS = _INFINITY
"""The allowance under which every legal action is as likely as the best."""


class Values:
    """Rows stand end to end in `q`. `everything` is a mask that is known to forbid nothing."""

    def __init__(self, everything: bytes, size: int) -> None:
        self.everything = everything
        self.q = filled(size, np.float64)

    def best_value(self, start: int, legal: bytes) -> float:
        best = -_INFINITY
        every = legal is self.everything
        for action in range(len(legal)):
            if every or legal[action]:
                best = max(best, self.q[start + action])
        return best

    def expected_value(self, start: int, legal: bytes, epsilon: float) -> float:
        """What the state is worth to an NPC that explores with chance `epsilon`."""
        best = self.best_value(start, legal)
        if epsilon == 0:
            return best
        total, count = 0.0, 0
        for action in range(len(legal)):
            if legal[action]:
                total += self.q[start + action]
                count += 1
        return (1 - epsilon) * best + epsilon * total / count

    def choose(self, start: int, legal: bytes, allowance: float, roll: float) -> int:
        """Draw among the legal actions that lose no more than the allowance. A roll of 0 takes the first."""
        if allowance == _INFINITY and legal is self.everything:
            chosen = int(roll * len(legal))
            return min(chosen, len(legal) - 1)
        best = self.best_value(start, legal)
        return (
            self.draw(start, legal, best, allowance, roll) if allowance else self.choose_best(start, legal, best, roll)
        )

    def choose_best(self, start: int, legal: bytes, best: float, roll: float) -> int:
        """`choose` with no allowance, for a caller that has the best value at hand."""
        every = legal is self.everything
        # Sums where branches would read better: those are mispredicted, which doubles the tick's time.
        chosen = ties = 0
        for action in range(len(legal)):
            tied = (self.q[start + action] == best) & (every or legal[action] != 0)
            chosen += tied * action
            ties += tied
        return chosen if ties == 1 else self.draw(start, legal, best, 0.0, roll)

    def draw(self, start: int, legal: bytes, best: float, allowance: float, roll: float) -> int:
        total = 0.0
        for action in range(len(legal)):
            if legal[action]:
                total += admitted(best - self.q[start + action], allowance)
        mark, total, chosen = roll * total, 0.0, 0
        for action in range(len(legal)):
            if legal[action]:
                weight = admitted(best - self.q[start + action], allowance)
                chosen = action if (total <= mark) & (weight > 0) else chosen
                total += weight
        return chosen


def admitted(loss: float, allowance: float) -> float:
    """1 well within the allowance and 0 well beyond. A soft edge lets equal losses come in gradually."""
    if loss <= 0:
        return 1.0
    if loss >= 2 * allowance:
        return 0.0
    return min(1.0, 2 - loss / allowance)
