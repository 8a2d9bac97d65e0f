"""What every policy offers: to a game, and below that to the rest of the library."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, ClassVar, Final

import numpy as np

from ..files import atomic, envelope
from ..spaces.actions import ActionsGiven
from ..spaces.features import Kinds
from ..spaces.record import pack_actions, pack_features
from ..support.checks import Record, fraction, number, whole
from ..support.random_stream import RandomStream
from .agent import NO_LESSON, Agent
from .coach import Coach, Scout
from .core import Core
from .listing import Listing
from .options import READER, Options
from .signs import Signs
from .transition import Experience

Path = str | os.PathLike[str]
_UNUSED = RandomStream(0)  # a reader takes the first of equals


class _Ended(Enum):
    ENDED = "ENDED"

    def __repr__(self) -> str:
        return "brain.ENDED"


ENDED: Final = _Ended.ENDED
"""Stands for no next state."""


class Policy[A = Any]:
    """What was learned. Many controllers may share one."""

    __slots__ = "__weakref__", "core", "curve"  # so that setting what a policy does not have raises

    kind: ClassVar[str]
    """Its name in files."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.curve: tuple[tuple[int, float], ...] = ()
        """The learning curve that `train` keeps: decisions so far, and the mean return about then."""

    @property
    def actions(self) -> Any:
        """A tuple of the actions, the `Range`, or the parts by name."""
        return self.core.actions.kinds()

    @property
    def features(self) -> dict[str, object] | None:
        """The features by name, or None where states are plain values."""
        return None if self.core.features is None else self.core.features.kinds()

    @property
    def gamma(self) -> float:
        """What a reward one decision from now is worth, against the same reward now.

        After setting it, values are out of date until they have been learned again.
        """
        return self.core.gamma

    @gamma.setter
    def gamma(self, gamma: float) -> None:
        self._change_gamma(fraction(gamma, "gamma"))

    @property
    def interval(self) -> float:
        """The seconds between decisions, for controllers that are given `dt`."""
        return self.core.interval

    @property
    def decisions(self) -> int:
        """How many decisions learning controllers have made with this policy."""
        return self.core.decisions

    def values(self, state: object, legal: object = None) -> np.ndarray:
        """The value of each action in this state, in action order. It is a copy.

        With parts, a table has one per combination, and a network one per choice of each part in turn.
        legal: for `OneOf`, the choices on offer, which are valued in their order.
        """
        raise NotImplementedError

    def best(self, state: object, legal: object = None, *, suggest: object = None) -> A:
        """What a frozen NPC would do: the first of the best legal actions, among those that have been tried.

        suggest: what the script would do here.
        """
        terms, reader = self.core.actions.terms(legal, None, suggest), self.make_agent(READER, _UNUSED)
        action: A = reader.next_decision(state, 0.0, NO_LESSON, terms)
        return action

    def describe(self, state: object) -> str:
        """The state in the features' words."""
        raise NotImplementedError

    def save(self, path: Path, *, slim: bool = False) -> None:
        """Write the policy to a file. A crash or a full disk leaves the old file whole.

        slim: leave out what only further learning needs (model, replay memory, optimiser).
        """
        atomic.write(path, self.to_bytes(slim=slim))

    def to_bytes(self, *, slim: bool = False) -> bytes:
        """What `save` writes, for a game's own save file. `brain.from_bytes` reads it."""
        own, version = self._pack(slim)
        progress = {"decisions": self.decisions, "random": self.core.stream.pack(), "curve": () if slim else self.curve}
        progress["choosing"] = self.core.pack_choosing()
        return envelope.seal({"kind": self.kind} | self.pack_settings() | own | progress, version)

    def __reduce__(self) -> tuple[Callable[..., Policy[A]], tuple[object, ...]]:
        return self.reduced(slim=False)

    def reduced(self, slim: bool) -> tuple[Callable[..., Policy[A]], tuple[object, ...]]:
        # Given again, so that a copy has the same enum members where a file has only their names.
        return _copy, (type(self), self.to_bytes(slim=slim), self.actions, self.features)

    def slim_copy(self) -> Policy[A]:
        make, arguments = self.reduced(slim=True)
        return make(*arguments)

    @contextmanager
    def coached(self) -> Iterator[Coach]:
        """For the length of a training run."""
        coach, self.core.ledger.pretraining = self._coach(), True
        try:
            yield coach
        finally:
            self.core.ledger.pretraining = False
            coach.close()

    # The seam. A new kind of policy fills in the methods that raise, here and above.

    def make_agent(self, options: Options, stream: RandomStream) -> Agent:
        """One NPC's agent. Options that would have no effect on this kind raise."""
        raise NotImplementedError

    def pack_settings(self) -> Record:
        shape = {"actions": pack_actions(self.core.actions), "features": pack_features(self.core.features)}
        return shape | {"gamma": self.gamma, "interval": self.interval}

    @classmethod
    def unpack(cls, record: Record, actions: ActionsGiven, features: Kinds | None) -> Policy[A]:
        """The policy in a file's record, which may be a stranger's."""
        policy = cls._unpack(record, actions, features)
        policy.core.decisions = envelope.counter(record["decisions"], "decisions")
        policy.core.stream.restore(record["random"])
        policy.core.watched_from = policy.core.decisions
        if "choosing" in record:
            policy.core.restore_choosing(record["choosing"])
        curve = envelope.listed(record["curve"], "its curve")
        policy.curve = tuple((whole(at, "a step"), number(mean, "a return")) for at, mean in curve)
        return policy

    def blank(self, actions: ActionsGiven, features: Kinds | None, gamma: float, seed: int | None = None) -> Policy[A]:
        """A policy of this kind and these settings that knows nothing."""
        raise NotImplementedError

    def variant(self, seed: int | None, **settings: Any) -> Policy[A]:
        """A blank policy that is made as this one was, but for the settings given."""
        raise NotImplementedError

    def scout(self) -> Scout:
        """Make this copy a worker's."""
        raise NotImplementedError

    def inherit(self, old: Any) -> list[str]:
        """Give a blank policy what one of its kind learned with other actions or features. Says what was lost."""
        raise NotImplementedError

    def study(self, experience: Experience) -> None:
        """Give a blank policy the best values for logged play."""
        raise NotImplementedError

    def imitate(self, experience: Experience) -> None:
        """Teach a blank policy to take the logged actions."""
        raise NotImplementedError

    def identify(self, state: object) -> object:
        """A hashable value that is equal for the states that this policy cannot tell apart. A bad one raises."""
        raise NotImplementedError

    def signs(self) -> Signs:
        raise NotImplementedError

    def listing(self) -> Listing | None:
        """Its states one by one, if it keeps them so."""
        return None

    def _coach(self) -> Coach:
        raise NotImplementedError

    def _change_gamma(self, gamma: float) -> None:
        raise NotImplementedError

    def _pack(self, slim: bool) -> tuple[Record, int]:
        """Its own part of a file, and the oldest format that can play it."""
        raise NotImplementedError

    @classmethod
    def _unpack(cls, packed: Record, actions: ActionsGiven, features: Kinds | None) -> Policy[A]:
        raise NotImplementedError


def _copy[A](kind: type[Policy[A]], data: bytes, actions: ActionsGiven, features: Kinds | None) -> Policy[A]:
    return kind.unpack(envelope.unseal(data), actions, features)
