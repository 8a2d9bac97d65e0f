"""A network's settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ..support.checks import fraction, options, positive, show, whole
from .layers import ACTIVATIONS

Algorithm = Literal["sac", "td3", "ddpg"]
WARM_UP = 64  # steps in the memory before the first gradient step
MAX_HISTORY = 64


def usual_activations(layers: int) -> list[list[str]]:
    return [["norm", "relu"]] * layers


def by_algorithm(algorithm: Algorithm) -> dict[str, Any]:
    """SAC's noise keeps it from resting on a bump that is there by chance, and it does better with one critic."""
    return {"algorithm": algorithm, "twins": algorithm == "td3", "bumps": 9 if algorithm == "sac" else 0}


@dataclass(frozen=True)
class Settings:
    hidden: Sequence[int]
    learning_rate: float
    batch: int | None
    memory: int | None
    n_steps: int
    train_every: float | None
    """These three are None where they are left to suit the network's size."""
    tau: float
    history: int = 0
    algorithm: Algorithm | None = None
    """None for a DQN."""
    activations: Sequence[Sequence[str]] = ()
    """The modules that follow each hidden layer."""
    twins: bool = False
    """Whether there are two critics, of which the lower counts."""
    bumps: int = 0
    """For each continuous part; see `bumps`."""

    def __post_init__(self) -> None:
        if not isinstance(self.hidden, (tuple, list)) or len(self.hidden) > 16:
            raise TypeError(f"hidden must be up to 16 layer sizes, as in (64, 64); got {show(self.hidden)}")
        if self.algorithm not in (None, *get_args(Algorithm)):
            raise ValueError(
                f"algorithm got {show(self.algorithm)}; it takes {options(self.algorithm, get_args(Algorithm))}"
            )
        if self.train_every is not None and not positive(self.train_every, "train_every") >= 1 / 64:
            raise ValueError(f"train_every must be at least 1/64, got {self.train_every}")
        activations = tuple(map(tuple, self.activations or usual_activations(len(self.hidden))))
        if len(activations) != len(self.hidden) or any(
            len(own) > 2 or set(own) - set(ACTIVATIONS) for own in activations
        ):
            raise ValueError(f"its layers are not known: {show(activations)}")
        checked = {
            "hidden": tuple(whole(size, "a hidden layer's size", 1, 4096) for size in self.hidden),
            "learning_rate": positive(fraction(self.learning_rate, "learning_rate"), "learning_rate"),
            "batch": None if self.batch is None else whole(self.batch, "batch", 1, 4096),
            "memory": None if self.memory is None else whole(self.memory, "memory", WARM_UP, 100_000_000),
            "n_steps": whole(self.n_steps, "n_steps", 1, 64),
            "train_every": None if self.train_every is None else float(self.train_every),
            "tau": positive(fraction(self.tau, "tau"), "tau"),
            "history": whole(self.history, "history", 0, MAX_HISTORY),
            "activations": activations,
            "twins": bool(self.twins),
            "bumps": self.bumps and whole(self.bumps, "bumps", 2, 64),
        }
        for name, value in checked.items():  # as plain numbers, which a file can hold
            object.__setattr__(self, name, value)
