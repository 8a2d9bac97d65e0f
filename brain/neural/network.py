"""What `DQN` and `ActorCritic` share, which is all but their defaults and whether a `Range` is continuous."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from ..policy.agent import Agent
from ..policy.base import A, Policy
from ..policy.core import Core
from ..policy.options import Options
from ..policy.transition import Experience
from ..spaces.actions import Actions, ActionsGiven
from ..spaces.environments import Env, required_spaces
from ..spaces.features import Features, Kinds
from ..spaces.record import unpack_features
from ..support.checks import Record, show, whole
from ..support.random_stream import RandomStream
from . import format_1, lessons, record, refit
from .agent import NeuralAgent
from .heads import Heads
from .inputs import MAX_INPUTS, Inputs
from .player import Player
from .settings import Settings
from .trainer import Trainer


class NeuralPolicy(Policy[A]):
    __slots__ = "player", "trainer"
    continuous: ClassVar[bool]

    def __init__(
        self, actions: object, features: Kinds | int | None, gamma: float, interval: float, seed: int | None,
        settings: Settings,
    ) -> None:  # fmt: skip
        if self.continuous == (settings.algorithm is None):
            raise ValueError("an ActorCritic's algorithm is 'sac', 'td3' or 'ddpg', and a DQN has none")
        if isinstance(features, Integral):
            features = {f"state[{at}]": float for at in range(whole(features, "the vector length", 1, MAX_INPUTS))}
        senses = Features(features)
        super().__init__(Core(Actions(actions, self.continuous), senses, gamma, interval, seed))
        self.trainer = Trainer(self.core, Inputs(senses), settings)
        self.player = Player(self.trainer)

    @classmethod
    def for_env(
        cls, env: Env, *, gamma: float = 0.99, seed: int | None = None, agent: Hashable = None, **options: Any
    ) -> Self:
        """A network for the spaces of a Gymnasium environment, or of a PettingZoo game's first agent or `agent`."""
        from ..spaces import gym, gym_features

        action_space, observation_space = required_spaces(env, agent)
        actions, features = gym.actions_of(action_space), gym_features.network_features(observation_space)
        return cls(actions, features, gamma=gamma, seed=seed, **options)

    def __repr__(self) -> str:
        inputs, hidden = self.trainer.inputs.size, self.trainer.settings.hidden
        return f"<{type(self).__name__}: {inputs} inputs, hidden {hidden}, actions {show(self.actions)}>"

    def values(self, state: object) -> np.ndarray:
        player = self.player
        outlook = player.outlook(player.inputs.encode(state))
        best = player.heads.decode(*player.best(outlook, self.core.actions.everything))
        return np.array(player.values_around(outlook, best))

    def best(self, state: object, legal: object = None) -> A:
        player, mask = self.player, self.core.actions.mask(legal)
        action: A = player.heads.decode(*player.best(player.outlook(player.inputs.encode(state)), mask))
        return action

    def describe(self, state: object) -> str:
        return self.player.inputs.words(self.player.inputs.encode(state))

    def make_agent(self, options: Options, stream: RandomStream) -> Agent:
        return NeuralAgent(self.player, options, stream)

    def blank(self, actions: ActionsGiven, features: Kinds | None, gamma: float, seed: int | None = None) -> Self:
        return self._make(actions, features, gamma, self.interval, seed, self.trainer.settings)

    def inherit(self, old: NeuralPolicy[A]) -> list[str]:
        refit.inherit(old.trainer, self.trainer)
        return ["its replay memory starts afresh"] if len(old.trainer.replay) else []

    def study(self, experience: Experience) -> None:
        lessons.study(self.player, experience, rewarded=True)

    def imitate(self, experience: Experience) -> None:
        lessons.study(self.player, experience, rewarded=False)

    def identify(self, state: object) -> object:
        return tuple(self.player.inputs.encode(state))

    def _change_gamma(self, gamma: float) -> None:
        raise ValueError("a network's gamma is fixed, because its replay memory holds discounts; make a new one")

    def _pack(self, slim: bool) -> tuple[Record, int]:
        return record.pack_network(self.trainer, slim), 2

    @classmethod
    def _make(
        cls,
        actions: object,
        features: Kinds | None,
        gamma: float,
        interval: float,
        seed: int | None,
        settings: Settings,
    ) -> Self:
        policy = cls.__new__(cls)
        NeuralPolicy.__init__(policy, actions, features, gamma, interval, seed, settings)
        return policy

    @classmethod
    def _unpack(cls, packed: Record, actions: ActionsGiven, features: Kinds | None) -> Self:
        inputs, heads = Inputs(Features(features)).size, Heads(Actions(actions, cls.continuous))
        if "networks" not in packed:
            features = unpack_features(packed["features"], one_bin_is_float=True)
            packed = format_1.upgraded(packed, inputs, heads)
        settings = Settings(**packed["settings"])
        record.check_shapes(packed, inputs, heads, settings)
        policy = cls._make(actions, features, packed["gamma"], packed["interval"], None, settings)
        record.unpack_network(policy.trainer, packed)
        return policy
