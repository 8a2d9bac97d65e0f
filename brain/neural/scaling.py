"""Scales for inputs and rewards that a wild reading, a sentinel or a jackpot cannot wreck."""

from __future__ import annotations

import numpy as np

_ODD_VALUES = 2  # distinct values at each end of an input that may be sentinels
_FAR = 10.0  # widths of an input's other values, beyond which one is
_DRIFT = 0.3  # standard deviations that a mean or a spread must move before the scale follows

_CONFIRMED = 3  # times that a size of reward must come before it counts in full
_HEADROOM = 10.0  # times the largest confirmed size, that any reward may count for


def moments(vectors: np.ndarray, old: np.ndarray) -> np.ndarray:
    """The mean and the variance of each column, leaving out values far from all the others.

    A sentinel may fill most rows, so what is far is judged among the distinct values. The old moments stay
    where the new ones are close to them, so that a trained network is left in peace.
    """
    ordered = np.sort(vectors.astype(np.float64), axis=0)
    gaps = np.diff(ordered, axis=0, prepend=ordered[:1])
    rank = np.cumsum(gaps > 0, axis=0)
    last = rank[-1]
    trim = np.minimum(_ODD_VALUES, np.maximum(last - 1, 0) // 2)
    low = np.where(rank >= trim, ordered, np.inf).min(axis=0)
    high = np.where(rank <= last - trim, ordered, -np.inf).max(axis=0)
    # Of three values, the closer two are the ordinary ones.
    middle = np.where(rank >= 1, ordered, np.inf).min(axis=0)
    top_is_odd = (last == 2) & (high - middle > middle - low)
    low, high = np.where((last == 2) & ~top_is_odd, middle, low), np.where(top_is_odd, middle, high)
    ordinary = (ordered >= low - _FAR * (high - low)) & (ordered <= high + _FAR * (high - low))
    new = np.array([ordered.mean(axis=0, where=ordinary), ordered.var(axis=0, where=ordinary)])
    new[1, last == 0] = 0

    old_spread, spread = np.sqrt(old[1]), np.sqrt(new[1])
    moved = np.maximum(abs(new[0] - old[0]), abs(spread - old_spread)) > _DRIFT * old_spread
    informed = (last >= 2) | (old[1] == 0)  # one value and a sentinel say nothing against an old scale
    return np.where(moved & informed, new, old)


class RewardScale:
    def __init__(self) -> None:
        self.mean, self.count = 0.0, 0  # of the sizes of rewards other than 0
        self.largest: list[float] = []  # the few largest sizes, smallest first
        self.cap = 0.0

    def note(self, reward: float, total: float) -> None:
        """`total` is all that the reward's decision has earned."""
        if not reward:
            return
        if total and (len(self.largest) < _CONFIRMED or abs(total) > self.largest[0]):
            self.set_largest([*self.largest, abs(total)])
        self.count += 1
        self.mean += (min(abs(reward), self.cap) - self.mean) / self.count
        self.mean = min(self.mean, self.cap)  # the very first reward may have been the freak

    def set_largest(self, sizes: list[float]) -> None:
        self.largest = sorted(sizes)[-_CONFIRMED:]
        self.cap = _HEADROOM * self.largest[0] if self.largest else 0.0
