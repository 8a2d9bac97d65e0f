"""A network's settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ..support.checks import fraction, options, positive, show, whole

Algorithm = Literal["sac", "td3", "ddpg"]
WARM_UP = 64  # transitions before the first gradient step


@dataclass(frozen=True)
class Settings:
    hidden: Sequence[int]
    learning_rate: float
    batch: int
    memory: int
    n_steps: int
    train_every: float
    tau: float
    algorithm: Algorithm | None = None
    """None for a DQN."""
    normalised: bool = True
    """False for the plain layers of a format 1 file."""

    def __post_init__(self) -> None:
        if not isinstance(self.hidden, (tuple, list)) or len(self.hidden) > 16:
            raise TypeError(f"hidden must be up to 16 layer sizes, as in (64, 64); got {show(self.hidden)}")
        if self.algorithm not in (None, *get_args(Algorithm)):
            raise ValueError(
                f"algorithm got {show(self.algorithm)}; it takes {options(self.algorithm, get_args(Algorithm))}"
            )
        if not positive(self.train_every, "train_every") >= 1 / 64:
            raise ValueError(f"train_every must be at least 1/64, got {self.train_every}")
        checked = {
            "hidden": tuple(whole(size, "a hidden layer's size", 1, 4096) for size in self.hidden),
            "learning_rate": positive(fraction(self.learning_rate, "learning_rate"), "learning_rate"),
            "batch": whole(self.batch, "batch", 1, 4096),
            "memory": whole(self.memory, "memory", WARM_UP, 100_000_000),
            "n_steps": whole(self.n_steps, "n_steps", 1, 64),
            "train_every": float(self.train_every),
            "tau": positive(fraction(self.tau, "tau"), "tau"),
            "normalised": bool(self.normalised),
        }
        for name, value in checked.items():  # as plain numbers, which a file can hold
            object.__setattr__(self, name, value)
