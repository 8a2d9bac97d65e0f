"""A controller's settings, as its agent gets them."""

from dataclasses import dataclass
from typing import Literal, get_args

from ..support.checks import fraction, options, show, whole
from .rates import rate
from .schedules import Decay, Setting

Rule = Literal["q", "sarsa", "expected_sarsa"]
Ties = Literal["random", "first"]


@dataclass(frozen=True)
class Options:
    learns: bool
    epsilon: float | Decay = 0.0
    alpha: Setting | None = None
    usual_alpha: Setting = 0.0
    """What a table takes where `alpha` is None."""
    rule: Rule = "q"
    traces: float = 0.0
    planning: int = 0
    careful: bool = False
    skill: float = 1.0
    ties: Ties = "random"

    def __post_init__(self) -> None:
        rate(self.epsilon, "epsilon")
        rate(self.usual_alpha if self.alpha is None else self.alpha, "alpha")
        if self.rule not in get_args(Rule):
            raise ValueError(f"unknown rule {show(self.rule)}; the rules are {options(self.rule, get_args(Rule))}")
        fraction(self.traces, "traces")
        whole(self.planning, "planning", 0, 1_000_000)
        if self.careful not in (True, False):
            raise TypeError(f"careful must be True or False, got {show(self.careful)}")
        fraction(self.skill, "skill")
        if self.ties not in get_args(Ties):
            raise ValueError(f"ties got {show(self.ties)}; it takes {options(self.ties, get_args(Ties))}")


READER = Options(learns=False, ties="first")
"""Of the agent behind `Policy.best`."""
