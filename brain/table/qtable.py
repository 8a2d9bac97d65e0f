"""A policy that keeps a row of values for each state it has met."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, overload

import numpy as np

from ..policy.agent import Agent
from ..policy.base import ENDED, Policy
from ..policy.coach import Coach, Scout
from ..policy.core import Core
from ..policy.listing import Listing
from ..policy.options import READER, Options
from ..policy.signs import Signs
from ..policy.transition import Experience
from ..spaces.actions import Action, Actions, ActionsGiven
from ..spaces.bins import Bins
from ..spaces.environments import Env, required_spaces
from ..spaces.features import Features, Kinds
from ..spaces.states import Plain
from ..support.checks import Record, show
from ..support.random_stream import RandomStream
from . import record, refit, solving
from .agent import TableAgent
from .coach import TableCoach, TableScout
from .q_learning import teach
from .signs import signs_of
from .store import Store


class QTable[A = Any](Policy[A]):
    """A table of what each action is worth in each state.

    actions: a count, a sequence of distinct names or numbers, an Enum class or a `Range`; or a mapping from
        names to parts, each of which is one of those or `bool`.
    features: a mapping from name to `Bins`, `bool`, a sequence of categories or an Enum class. A state is
        then a sequence in that order, or a mapping by name. Without features, a state is None, a bool,
        a number, a string, bytes, or nested tuples of these.
    gamma: what a reward one decision from now is worth, against the same reward now.
    interval: the seconds between decisions, for controllers that are given `dt`.
    initial: the value of an action not tried yet.
    """

    __slots__ = ("store",)
    kind = "table"

    @overload
    def __init__(
        self, actions: type[A] | Sequence[A], features: Kinds | None = None, *, gamma: float = ...,
        interval: float = ..., initial: float = ..., seed: int | None = None,
    ) -> None: ...  # fmt: skip
    @overload
    def __init__(
        self: QTable[Action], actions: ActionsGiven, features: Kinds | None = None, *, gamma: float = ...,
        interval: float = ..., initial: float = ..., seed: int | None = None,
    ) -> None: ...  # fmt: skip
    def __init__(
        self, actions: object, features: Kinds | None = None, *, gamma: float = 0.75, interval: float = 0.2,
        initial: float = 0.0, seed: int | None = None,
    ) -> None:  # fmt: skip
        senses = None if features is None else Features(features)
        space = Actions(actions)
        if space.offered or (senses is not None and senses.shaped):
            raise TypeError("a table cannot list every Vector, Grid, Many or OneOf: use a DQN")
        if senses is not None and not senses.count:
            raise ValueError("features is empty: name at least one, or leave it out for plain states")
        if raw := [name for name, kind in (features or {}).items() if kind is float]:
            raise TypeError(f"a table cannot list every float: give {raw[0]!r} Bins(low, high, count), or use a DQN")
        super().__init__(Core(space, senses, gamma, interval, seed))
        self.store = Store(self.core, initial)

    @classmethod
    def for_env(
        cls, env: Env, *, gamma: float = 0.99, interval: float = 0.2, initial: float = 0.0, seed: int | None = None,
        bins: int | Bins | Sequence[int | Bins] | Mapping[str, int | Bins] | None = None, agent: Hashable = None,
    ) -> QTable[Action]:  # fmt: skip
        """A table for the spaces of a Gymnasium environment or a PettingZoo game.

        bins: for the numbers in a Box: one count, a count or `Bins` for each, or a mapping from names to those.
            Where it gives none, whole numbers stay distinct and others get 8 bins.
        agent: in a PettingZoo game, whose spaces; the first agent's if not given.
        gamma is high because an environment is scored on whole episodes.
        """
        from ..spaces import gym, gym_features

        action_space, observation_space = required_spaces(env, agent)
        actions, features = gym.actions_of(action_space), gym_features.table_features(observation_space, bins)
        return QTable(actions, features, gamma=gamma, interval=interval, initial=initial, seed=seed)

    @property
    def initial(self) -> float:
        return self.store.initial

    def __len__(self) -> int:
        return len(self.store.index.rows)

    def __bool__(self) -> bool:
        return True  # or `policy or default` would drop a table that is still empty

    def __contains__(self, state: object) -> bool:
        return self.store.find(state) != 0

    def __repr__(self) -> str:
        return f"<QTable: {len(self):,} states, actions {show(self.actions)}, gamma {self.gamma:g}>"

    def values(self, state: object, legal: object = None) -> np.ndarray:
        store = self.store
        return store.row_values(store.find(state))

    def best(self, state: object, legal: object = None, *, suggest: object = None) -> A:
        if suggest is not None or self.store.evidence:
            return super().best(state, legal, suggest=suggest)
        action: A = self.store.best_action(state, legal)
        return action

    def describe(self, state: object) -> str:
        return self.store.index.words(self.identify(state))

    def states(self) -> list[Plain]:
        """The states met, oldest first. A binned feature is given as the middle of its bin."""
        index = self.store.index
        return index.keys[1:] if index.features is None else index.features.states(index.keys[1:])

    def visits(self, state: object) -> np.ndarray:
        """How often each action has been updated in this state, in action order. It is a copy."""
        return np.array(self.store.row_visits(self.store.find(state)), np.int64)

    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """Copies of all values and all visits, with a row for each of `states()`."""
        values, visits, _ = self.store.matrices()
        return values.copy(), visits.copy()

    def assign(self, state: object, values: Sequence[float] | np.ndarray) -> None:
        """Set the state's values, in action order."""
        self.store.assign(state, values)

    def update(
        self, state: object, action: object, reward: float, next_state: object = ENDED, *, alpha: float = 0.3,
        legal: object = None,
    ) -> float:  # fmt: skip
        """One bare Q-learning step; returns the TD error. `legal` is what is legal in `next_state`."""
        return teach(self.store, state, action, reward, next_state, next_state is ENDED, alpha, legal)

    def make_agent(self, options: Options, stream: RandomStream) -> Agent:
        return TableAgent(self.store, options, stream)

    def blank(self, actions: ActionsGiven, features: Kinds | None, gamma: float, seed: int | None = None) -> QTable[A]:
        return QTable(actions, features, gamma=gamma, interval=self.interval, initial=self.initial, seed=seed)

    def variant(self, seed: int | None, **settings: Any) -> QTable[A]:
        if wrong := settings.keys() - {"gamma", "interval"}:
            raise ValueError(f"{min(wrong)} is a setting of networks, and this policy is a table")
        settings = {"gamma": self.gamma, "interval": self.interval} | settings
        return QTable(self.actions, self.features, initial=self.initial, seed=seed, **settings)

    def scout(self) -> Scout:
        return TableScout(self.store)

    def _coach(self) -> Coach:
        return TableCoach(self.store)

    def inherit(self, old: QTable[A]) -> list[str]:
        return refit.inherit(old.store, self.store)

    def study(self, experience: Experience) -> None:
        solving.study(self.store, experience)

    def imitate(self, experience: Experience) -> None:
        solving.imitate(self.store, experience)

    def identify(self, state: object) -> object:
        index = self.store.index
        return index.key(index.sight(state))

    def signs(self) -> Signs:
        return signs_of(self.store)

    def listing(self) -> Listing:
        store, index = self.store, self.store.index
        values, visits, known = (matrix.copy() for matrix in store.matrices())
        best = np.where(known | ~known.any(axis=1, keepdims=True), values, -np.inf).argmax(axis=1)
        reader = TableAgent(store, READER, RandomStream(0))
        for row in store.evidence:
            best[row - 1] = reader.best_in(row)
        levels = None if index.features is None else index.features.split(index.keys[1:])
        return Listing(
            self.states, lambda at: index.words(index.keys[at + 1]), levels, store.members, values, visits, known, best
        )

    def _change_gamma(self, gamma: float) -> None:
        if gamma != self.core.gamma:
            self.core.gamma, self.store.model = gamma, None  # the model's outcomes hold the old discount

    def _pack(self, slim: bool) -> tuple[Record, int]:
        packed = record.pack_table(self.store, slim)
        return packed, 1 if self.core.actions.listed and not packed["evidence"] else 2

    @classmethod
    def _unpack(cls, packed: Record, actions: ActionsGiven, features: Kinds | None) -> QTable[A]:
        policy = QTable(
            actions, features, gamma=packed["gamma"], interval=packed["interval"], initial=packed["initial"]
        )
        record.unpack_table(policy.store, packed)
        return policy
