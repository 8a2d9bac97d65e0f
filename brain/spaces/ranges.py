"""An action, or a part of one, that is a number between two ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ..support.checks import MAX_ACTIONS, finite, whole


@dataclass(frozen=True)
class Range:
    """A number from `low` to `high`.

    A `QTable` or a `DQN` picks among `steps` evenly spaced values, ends included. An `ActorCritic` picks any.
    """

    low: float
    high: float
    steps: int = 7

    def __post_init__(self) -> None:
        for end in "low", "high":
            object.__setattr__(self, end, finite(getattr(self, end), f"a Range's {end}"))
        object.__setattr__(self, "steps", whole(self.steps, "a Range's steps", 2, MAX_ACTIONS))
        if self.low >= self.high:
            raise ValueError(f"a Range needs low < high, got low={self.low:g} and high={self.high:g}")

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[float]:
        # Decimal arithmetic, so that the steps from -0.3 to 0.3 are the tenths that people expect.
        low, high, gaps = Decimal(repr(self.low)), Decimal(repr(self.high)), self.steps - 1
        return (float((low * (gaps - step) + high * step) / gaps) for step in range(self.steps))
