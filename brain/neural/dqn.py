"""The `DQN` policy."""

from __future__ import annotations

from typing import Any, Self

from ..policy.base import Policy
from ..spaces.features import Features
from ..support.checks import show
from ..table.q_learning import Learner
from .agent import NetworkLearner
from .inputs import Inputs
from .record import pack_network
from .trainer import NetworkValues, Settings


class DQN(Policy):
    """A small neural network, for senses that are too many or too fine for a table.

    features: as for `QTable`, where `Bins` or `float` is a number that stays continuous; or a vector length.
        Inputs and rewards need no scaling.
    hidden: the sizes of the hidden layers.
    learning_rate: Adam's at the start; it falls to a tenth.
    batch, memory: the transitions in a gradient step, and in the replay memory.
    n_steps: how many rewards a target adds up before it trusts the network.
    train_every: decisions per gradient step. Raise it when many NPCs share the policy.
    tau: how far the target network moves towards the online one at each step.
    """

    _values: NetworkValues

    def __init__(
        self,
        actions: Any,
        features: Any,
        *,
        gamma: float = 0.75,
        interval: float = 0.2,
        hidden: tuple[int, ...] = (64, 64),
        seed: int | None = None,
        learning_rate: float = 4e-3,
        batch: int = 64,
        memory: int = 100_000,
        n_steps: int = 5,
        train_every: int = 1,
        tau: float = 0.02,
    ) -> None:
        layers = tuple(hidden) if isinstance(hidden, list) else hidden
        settings = Settings(layers, learning_rate, batch, memory, n_steps, train_every, tau)
        self._values = NetworkValues(actions, Inputs(features), gamma, interval, seed, settings)

    @classmethod
    def for_env(cls, env: Any, *, gamma: float = 0.99, seed: int | None = None, **options: Any) -> Self:
        """A network for a Gymnasium environment's spaces."""
        from ..spaces.gym import actions_of, senses

        features = {name: float if isinstance(kind, tuple) else kind for name, kind in senses(env.observation_space)}
        return cls(actions_of(env.action_space), features, gamma=gamma, seed=seed, **options)

    @property
    def features(self) -> dict[str, Any]:
        return self._values.inputs.kinds()

    def __repr__(self) -> str:
        values = self._values
        return f"<DQN: {values.inputs.size} inputs, hidden {values.settings.hidden}, actions {show(self.actions)}>"

    def _features(self) -> Features:
        return self._values.inputs.features

    def _learner(self, alpha: Any, rule: str, traces: float, planning: int) -> Learner:
        return NetworkLearner(self._values, alpha, rule, traces, planning)

    def _pack(self, slim: bool) -> dict[str, Any]:
        return pack_network(self._values, slim)
