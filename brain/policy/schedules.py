"""Rates that change as a policy learns."""

from dataclasses import dataclass

from ..support.checks import fraction, whole


@dataclass(frozen=True)
class Decay:
    """A rate that moves linearly over the policy's first `steps` decisions, whichever controllers make them."""

    start: float
    end: float
    steps: int

    def __post_init__(self) -> None:
        fraction(self.start, "Decay's start")
        fraction(self.end, "Decay's end")
        whole(self.steps, "Decay's steps", 1)


@dataclass(frozen=True)
class VisitDecay:
    """A learning rate of `start * (100 / (100 + n)) ** 0.9` for a state and action after n updates.

    It meets the Robbins-Monro conditions, so values converge.
    """

    start: float

    def __post_init__(self) -> None:
        fraction(self.start, "VisitDecay's start")


Setting = float | Decay | VisitDecay
