"""What `DQN` and `ActorCritic` share, which is all but their defaults and whether a `Range` is continuous."""

from collections.abc import Hashable
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from ..policy.agent import Agent
from ..policy.base import ENDED, Policy
from ..policy.books import WARY
from ..policy.coach import Coach, Scout
from ..policy.core import Core
from ..policy.options import READER, Options
from ..policy.signs import Signs
from ..policy.transition import Experience
from ..spaces.actions import Action, Actions, ActionsGiven, Terms
from ..spaces.environments import Env, required_spaces
from ..spaces.features import Features, Kinds
from ..spaces.parts import Offer
from ..spaces.record import unpack_features
from ..support.checks import MAX_INPUTS, Record, finite, fraction, show, whole
from ..support.random_stream import RandomStream
from . import lessons, old_formats, record, refit
from .agent import NetworkAgent
from .coach import NetworkCoach, NetworkScout
from .experience import Observation, Step
from .gamma import FIRST_GAMMA
from .layout import Layout
from .model import Model
from .schooling import Schooling
from .settings import Settings, by_algorithm
from .signs import signs_of
from .transcripts import read_transcript


class NeuralPolicy[A = Any](Policy[A]):
    __slots__ = "model", "schooling"
    continuous: ClassVar[bool]

    def __init__(
        self, actions: object, features: Kinds | int | None, gamma: float | None, interval: float, seed: int | None,
        settings: Settings,
    ) -> None:  # fmt: skip
        if self.continuous == (settings.algorithm is None):
            raise ValueError("an ActorCritic's algorithm is 'sac', 'td3' or 'ddpg', and a DQN has none")
        if isinstance(features, Integral):
            features = {f"state[{at}]": float for at in range(whole(features, "the vector length", 1, MAX_INPUTS))}
        space, senses = Actions(actions, self.continuous), Features(features)
        if not senses.count and not space.offered:
            raise ValueError("features is empty: name at least one, unless the choices describe themselves with OneOf")
        super().__init__(Core(space, senses, FIRST_GAMMA if gamma is None else gamma, interval, seed))
        self.model = Model(self.core, Layout(senses, space, settings.history), settings)
        self.schooling = Schooling(self.model, chooses_gamma=gamma is None)

    @classmethod
    def for_env(
        cls, env: Env, *, gamma: float | None = 0.99, seed: int | None = None, agent: Hashable = None, **options: Any
    ) -> Self:
        """A network for the spaces of a Gymnasium environment, or of a PettingZoo game's first agent or `agent`."""
        from ..spaces import gym, gym_features

        action_space, observation_space = required_spaces(env, agent)
        actions, features = gym.actions_of(action_space), gym_features.network_features(observation_space)
        return cls(actions, features, gamma=gamma, seed=seed, **options)

    @property
    def history(self) -> int:
        """How many of its past decisions an NPC knows of."""
        return self.model.settings.history

    def __repr__(self) -> str:
        inputs, hidden = self.model.critic.body.inputs - self.model.heads.continuous, self.model.settings.hidden
        return f"<{type(self).__name__}: {inputs} inputs, hidden {hidden}, actions {show(self.actions)}>"

    def values(self, state: object, legal: object = None) -> np.ndarray:
        actions, scale = self.core.actions, self.model.rewards
        terms = actions.terms(legal) if actions.offered else actions.free
        observation, keys = self._observe(state, terms), tuple([tuple(offer) for offer in terms.offers])
        best = self.best(state, legal if actions.offered else None) if actions.named else None
        choices = [self.model.heads.encode(each, keys) for each in actions.around(best, keys)]
        values: np.ndarray = scale.offset + scale.unit * self.model.values_of(observation, choices).astype(float)
        return values

    def describe(self, state: object) -> str:
        senses = self.model.layout.senses
        return senses.words(senses.read(state))

    def update(
        self, state: object, action: object, reward: float, next_state: object = ENDED, *, legal: object = None,
        offered: object = None,
    ) -> float:  # fmt: skip
        """Learn what an action earned, or would have earned, apart from any controller. Returns the TD error.

        legal: what is legal in `next_state`. offered: with `OneOf`, what `legal` was in `state`.
        It trains as a decision does, and takes each state as an episode's first.
        """
        actions, model, schooling, ended = self.core.actions, self.model, self.schooling, next_state is ENDED
        # Where nothing follows, `legal` can only be meant for `state`.
        terms = actions.terms(legal if ended and offered is None else offered, action)
        choice = model.heads.encode(terms.forced, tuple([tuple(offer) for offer in terms.offers]))
        seen, reached = self._observe(state, terms), None if ended else self._observe(next_state, actions.terms(legal))
        amount = finite(reward, "reward")
        self.core.enter()
        try:
            return schooling.teach(Step(seen, choice, amount, 1.0, reached, None, True, 0.0, 0))
        finally:
            self.core.busy = False

    def make_agent(self, options: Options, stream: RandomStream) -> Agent:
        return NetworkAgent(self.schooling, options, stream)

    def blank(self, actions: ActionsGiven, features: Kinds | None, gamma: float, seed: int | None = None) -> Self:
        return self._make(actions, features, gamma, self.interval, seed, self.model.settings)

    def variant(self, seed: int | None, **settings: Any) -> Self:
        gamma = settings.pop("gamma", None if self.schooling.chooses_gamma else self.gamma)
        interval, activations = settings.pop("interval", self.interval), self.model.settings.activations
        settings |= by_algorithm(settings["algorithm"]) if "algorithm" in settings else {}
        own = replace(self.model.settings, activations=() if "hidden" in settings else activations, **settings)
        return self._make(self.actions, self.features, gamma, interval, seed, own)

    def scout(self) -> Scout:
        return NetworkScout(self.schooling)

    def _coach(self) -> Coach:
        return NetworkCoach(self.schooling)

    def inherit(self, old: NeuralPolicy[A]) -> list[str]:
        refit.inherit(old.schooling, self.schooling)
        return ["its replay memory starts afresh"] if len(old.schooling.memory) else []

    def study(self, experience: Experience) -> None:
        lessons.study(self.schooling, experience, rewarded=True)

    def imitate(self, experience: Experience) -> None:
        lessons.study(self.schooling, experience, rewarded=False)

    def signs(self) -> Signs:
        return signs_of(self.schooling)

    def identify(self, state: object) -> object:
        observation = read_transcript(self.model.layout, state)
        return observation.pieces, observation.offers

    def best_logged(self, state: object, mask: bytes) -> Action:
        """`best` for a state as a log holds it, where the key of a choice on offer is its position."""
        read, reader = read_transcript(self.model.layout, state), NetworkAgent(self.schooling, READER, RandomStream(0))
        offers: tuple[Offer, ...] = tuple([dict.fromkeys(range(len(offer))) for offer in read.offers])
        return reader.decide_on(Observation(read.pieces, mask, read.offers), Terms(mask, offers, None, None))

    def _observe(self, state: object, terms: Terms) -> Observation:
        layout = self.model.layout
        pieces = layout.with_history(layout.senses.read(state), None, ())
        return Observation(pieces, terms.legal, layout.read_offers(terms.offers))

    def _change_gamma(self, gamma: float) -> None:
        self.schooling.chooses_gamma = False
        if gamma != self.core.gamma:
            self.schooling.set_gamma(gamma)

    def _pack(self, slim: bool) -> tuple[Record, int]:
        return record.pack_network(self.schooling, slim), 3

    @classmethod
    def _make(
        cls, actions: object, features: Kinds | None, gamma: float | None, interval: float, seed: int | None,
        settings: Settings,
    ) -> Self:  # fmt: skip
        policy = cls.__new__(cls)
        NeuralPolicy.__init__(policy, actions, features, gamma, interval, seed, settings)
        return policy

    @classmethod
    def _unpack(cls, packed: Record, actions: ActionsGiven, features: Kinds | None) -> Self:
        space, is_old = Actions(actions, cls.continuous), "scales" not in packed
        if "networks" not in packed:
            features = unpack_features(packed["features"], one_bin_is_float=True)
        if is_old:
            packed = old_formats.upgraded(packed, Layout(Features(features), space, 0))
        settings = record.unpack_settings(packed)
        record.check_shapes(packed, Layout(Features(features), space, settings.history), settings)
        policy = cls._make(actions, features, fraction(packed["gamma"], "gamma"), packed["interval"], None, settings)
        record.unpack_network(policy.schooling, packed)
        if is_old and policy.model.imitator is not None:
            policy.core.ledger.leader = WARY  # it left its script on its values
        return policy
