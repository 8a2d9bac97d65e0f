"""The `ActorCritic` policy."""

from collections.abc import Sequence

from ..spaces.actions import Action, ActionsGiven
from ..spaces.features import Kinds
from .policy import NeuralPolicy
from .settings import Algorithm, Settings, by_algorithm


class ActorCritic(NeuralPolicy[Action]):
    """A network that picks any number in a `Range`, beside any discrete parts.

    algorithm: "sac", "td3" or "ddpg". While epsilon is above 0, a learner also adds the algorithm's own noise.
    The other settings are those of `DQN`.
    """

    __slots__ = ()
    kind, continuous = "actor_critic", True

    def __init__(
        self, actions: ActionsGiven, features: Kinds | int, *, gamma: float | None = None, interval: float = 0.2,
        hidden: Sequence[int] = (64, 64), algorithm: Algorithm = "sac", seed: int | None = None,
        learning_rate: float = 3e-3, batch: int | None = None, memory: int | None = None, n_steps: int = 3,
        train_every: float | None = None, tau: float = 0.05, history: int = 0,
    ) -> None:  # fmt: skip
        settings = Settings(
            hidden, learning_rate, batch, memory, n_steps, train_every, tau, history, **by_algorithm(algorithm)
        )
        super().__init__(actions, features, gamma, interval, seed, settings)
