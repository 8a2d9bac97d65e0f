"""The head of the continuous parts: a row of bumps along each, whose heights depend on the state.

Layers that take an action as an input learn only its broad trend from noisy rewards. A narrow ridge, such as the
one angle that hits, needs outputs of its own, as the steps of a `DQN` have.
"""

import numpy as np

from .layers import Linear

_HEIGHT = 0.2  # low, or their noise would drown the slope of a game in which one action changes little


def bumps_at(action: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each bump's share at each action, with a column per part and bump; and the slopes of those."""
    width = 2 / (count - 1)
    gaps = ((action[:, :, None] + 1) / width - np.arange(count, dtype=np.float32)).reshape(len(action), -1)
    shares = _HEIGHT * np.exp(-gaps * gaps)
    return shares, shares * gaps * (-2 / width)


class Bumps:
    def __init__(self, state: int, parts: int, count: int) -> None:
        self.heights, self.count = Linear(state, parts * count, blank=True), count

    def forward(self, state: np.ndarray, action: np.ndarray) -> np.ndarray:
        """What they add to the value."""
        self._shares, self._slopes = bumps_at(action, self.count)
        self._heights = self.heights.forward(state)
        added: np.ndarray = np.vecdot(self._heights, self._shares)
        return added

    def backward(self, gradient: np.ndarray, learning: bool) -> tuple[np.ndarray, np.ndarray]:
        """From that at the value, in one column. Returns the gradients at the state and at the action."""
        by_part = len(gradient), -1, self.count
        at_action = np.vecdot(self._heights.reshape(by_part), self._slopes.reshape(by_part)) * gradient
        return self.heights.backward(self._shares * gradient, learning), at_action
