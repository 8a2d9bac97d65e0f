"""The `DQN` policy."""

from collections.abc import Sequence
from typing import Any, overload

from ..spaces.actions import Action, ActionsGiven
from ..spaces.features import Kinds
from .policy import NeuralPolicy
from .settings import Settings


class DQN[A = Any](NeuralPolicy[A]):
    """A small neural network, for senses that are too many or too fine for a table.

    actions: as for `QTable`, or `OneOf`. Each part has a head of its own, so the cost is the parts' sum.
    features: as for `QTable`, where `Bins` or `float` is a number that stays continuous; or a vector length.
        `Vector`, `Grid` and `Many` hold several values under one name. Inputs and rewards need no scaling.
    gamma: None takes one that suits the game.
    history: how many of its last decisions an NPC also knows of.
    hidden: the sizes of the hidden layers.
    learning_rate: Adam's at the start; it falls to a tenth.
    batch, memory: the transitions in a gradient step, and in the replay memory. None suits them to its size.
    n_steps: how many rewards a target adds up before it trusts the network.
    train_every: decisions per gradient step; 0.5 is two steps a decision.
    tau: how far the network that plays moves towards the one in training at each step.
    """

    __slots__ = ()
    kind, continuous = "dqn", False

    @overload
    def __init__(
        self, actions: type[A] | Sequence[A], features: Kinds | int, *, gamma: float | None = ...,
        interval: float = ..., hidden: Sequence[int] = ..., seed: int | None = ..., learning_rate: float = ...,
        batch: int | None = ..., memory: int | None = ..., n_steps: int = ..., train_every: float | None = ...,
        tau: float = ..., history: int = ...,
    ) -> None: ...  # fmt: skip
    @overload
    def __init__(
        self: DQN[Action], actions: ActionsGiven, features: Kinds | int, *, gamma: float | None = ...,
        interval: float = ..., hidden: Sequence[int] = ..., seed: int | None = ..., learning_rate: float = ...,
        batch: int | None = ..., memory: int | None = ..., n_steps: int = ..., train_every: float | None = ...,
        tau: float = ..., history: int = ...,
    ) -> None: ...  # fmt: skip
    def __init__(
        self, actions: object, features: Kinds | int, *, gamma: float | None = None, interval: float = 0.2,
        hidden: Sequence[int] = (64, 64), seed: int | None = None, learning_rate: float = 4e-3,
        batch: int | None = None, memory: int | None = None, n_steps: int = 3, train_every: float | None = None,
        tau: float = 0.03, history: int = 0,
    ) -> None:  # fmt: skip
        settings = Settings(hidden, learning_rate, batch, memory, n_steps, train_every, tau, history)
        super().__init__(actions, features, gamma, interval, seed, settings)
