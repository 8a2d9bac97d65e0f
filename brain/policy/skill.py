"""How much an NPC below full skill may lose by one decision."""

import math

import numpy as np

from ..files.envelope import listed, require, within
from ..support.checks import Record, number, whole
from .values import ANY_LOSS, admitted

_KEPT = 24  # losses that stand for them all
_STALE = 1.1  # times the experience at which they were measured
# A small mistake counts for more than a large one, so that dawdling takes up most of the way from skill 1 to
# 0, even in a game where most mistakes are fatal.
_FAVOUR_SMALL, _TRIFLE = 0.2, 0.01  # losses below this share of the largest count alike
_EAGER = 0.75  # the cheapest mistakes change next to nothing, so the first steps down from skill 1 admit more


class Allowance:
    """Knows what a policy's mistakes typically lose, and admits about `1 - skill` of them, the cheapest first."""

    def __init__(self) -> None:
        self.losses: list[float] = []
        self.measured_at = -1
        self._by_skill: dict[float, float] = {}

    def is_stale(self, experience: int) -> bool:
        return experience > self.measured_at * _STALE

    def measure(self, losses: list[float], experience: int) -> None:
        self.losses, self.measured_at, self._by_skill = losses, experience, {}

    def at(self, skill: float) -> float:
        if skill not in self._by_skill:
            if len(self._by_skill) > 1000:  # a Difficulty never asks for the same twice
                self._by_skill.clear()
            self._by_skill[skill] = self._solve(skill)
        return self._by_skill[skill]

    def _solve(self, skill: float) -> float:
        if not self.losses:
            return 0.0 if skill else ANY_LOSS
        weights = [max(loss / self.losses[-1], _TRIFLE) ** -_FAVOUR_SMALL for loss in self.losses]
        wanted = (1 - skill) ** _EAGER * sum(weights)
        low, high = self.losses[0] / 2, self.losses[-1]
        for _ in range(24):
            middle = math.sqrt(low) * math.sqrt(high)
            taken = sum(weight * admitted(loss, middle) for loss, weight in zip(self.losses, weights, strict=True))
            low, high = (middle, high) if taken < wanted else (low, middle)
        return low

    def pack(self) -> Record:
        return {"losses": self.losses, "measured_at": self.measured_at}

    def restore(self, record: Record) -> None:
        self.measure(checked_losses(record["losses"]), whole(record["measured_at"], "measured_at", -1))


def typical(losses: np.ndarray, weights: np.ndarray | None = None) -> list[float]:
    """A few evenly spaced quantiles of the losses above 0."""
    real = (losses > 1e-200) & (losses < 1e200)
    if not real.any():
        return []
    shares, counted = (np.arange(_KEPT) + 0.5) / _KEPT, None if weights is None else weights[real]
    return list(np.quantile(losses[real], shares, weights=counted, method="inverted_cdf").astype(float).tolist())


def checked_losses(packed: list[float]) -> list[float]:
    losses = sorted(number(loss, "a loss") for loss in listed(packed, "its losses"))
    require(len(losses) <= _KEPT and within(np.array(losses), 1e-200, 1e200), "a loss is out of range")
    return losses
