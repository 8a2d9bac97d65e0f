"""From a game's rewards to a network's units: `value = offset + unit * output`."""

from collections.abc import Sequence

import numpy as np

from ..support.checks import Record, finite, whole
from .experience import Step
from .memory import discount_after

_CONFIRMED = 3  # times that a size of reward must come before it counts in full
_FEWEST_REWARDS = 4.0  # that a value is taken to add up, so that the unit is at least one reward
HEADROOM = 10.0  # times the largest confirmed size, that any reward may count for
DWARFS = 10.0  # times the rest of the rewards that a constant in them must be, to be taken out


class RewardScale:
    def __init__(self, gamma: float) -> None:
        self.offset = 0.0
        self.mean, self.count = 0.0, 0  # of the sizes of rewards other than 0
        self.largest: list[float] = []  # the few largest sizes, smallest first
        self.cap = 0.0  # so that one freak does no harm
        self.unit = 0.0
        self.reach(gamma)

    def reach(self, gamma: float, paid: float = 1.0) -> None:
        """Values add up over about 1 / (1 - gamma) decisions, whose rewards mostly cancel.

        paid: the share of decisions that earn anything before their episode's end. Where few do, values are small,
        and in a larger unit they would drown in the noise of Adam's steps.
        """
        decisions = 1 / max(1 - gamma, 1e-3)
        self.horizon = 0.5 * max(paid * decisions, min(decisions, _FEWEST_REWARDS)) ** 0.5
        self.unit = self.mean * self.horizon

    def note(self, reward: float, total: float) -> None:
        """Both less the offset's share. `total` is all that the reward's decision has earned."""
        if abs(reward) <= 1e-6 * abs(self.offset):
            return
        if total and (len(self.largest) < _CONFIRMED or abs(total) > self.largest[0]):
            self._set_largest([*self.largest, abs(total)])
        self.count += 1
        self.mean += (min(abs(reward), self.cap) - self.mean) / self.count
        self.mean = min(self.mean, self.cap)  # the very first reward may have been the freak
        self.unit = self.mean * self.horizon

    def centre(self, steps: Sequence[Step], gamma: float) -> bool:
        """Take out a constant that dwarfs the differences between rewards. Returns whether the units changed."""
        rewards = np.array([step.reward for step in steps])
        faded = 1 - np.array([discount_after(step, gamma) for step in steps])
        offset = float(rewards.sum() / faded.sum()) if faded.any() else 0.0
        rest, now = abs(rewards - offset * faded), abs(rewards - self.offset * faded).mean()
        # Where all rewards are alike, a cost for each step is what drives an NPC to try something new.
        if not 1e-6 * abs(rewards).mean() < rest.mean() < now / DWARFS:
            return False
        self.offset, self.mean, self.count = offset, 0.0, 0
        self._set_largest([])
        for size in rest.tolist():
            self.note(size, size)
        return True

    def _set_largest(self, sizes: list[float]) -> None:
        self.largest = sorted(sizes)[-_CONFIRMED:]
        self.cap = HEADROOM * self.largest[0] if self.largest else 0.0

    def pack(self) -> Record:
        return {name: getattr(self, name) for name in ("offset", "horizon", "mean", "count", "largest")}

    def restore(self, record: Record) -> None:
        self.offset, self.count = finite(record["offset"], "an offset"), whole(record["count"], "a count")
        self.horizon, self.mean = min(_size(record["horizon"]), 100), _size(record["mean"])
        self._set_largest([_size(size) for size in record["largest"]])
        self.unit = self.mean * self.horizon


def _size(number: object) -> float:
    return abs(finite(number, "a size"))
