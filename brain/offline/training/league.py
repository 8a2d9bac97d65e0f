"""Frozen past selves. A policy that meets only its present self forgets how to beat what it has left behind."""

from ...control.controller import Controller
from ...control.crowd import Crowd
from ...control.presets import FrozenController, LearningController
from ...policy.base import Policy
from ...spaces.actions import Action
from ...support.random_stream import RandomStream
from .cast import Cast, Seat, cast_like, controllers_of, seats_of

SELVES = 20  # over a run
_MOST_BYTES = 100_000_000  # of them all, beyond which each new one takes the place of an old one


class League:
    def __init__(self, cast: Cast, share: float, seed: int) -> None:
        self.cast, self.seats, self.stream = cast, seats_of(cast), RandomStream(seed)
        self.learners = [
            at for at, seat in enumerate(self.seats) if isinstance(controllers_of(seat)[0], LearningController)
        ]
        self.share = share if len(self.learners) > 1 else 0.0  # someone must be left to learn
        self.selves: list[dict[Policy[Action], Policy[Action]]] = []  # each by the policy that it was
        self.taken = 0

    def advance(self, progress: float) -> None:
        if not self.share or progress * SELVES < self.taken + 1:
            return
        self.taken = int(progress * SELVES)
        policies = {self.seats[at].policy for at in self.learners}
        size = sum(len(policy.to_bytes(slim=True)) for policy in policies)
        if self.selves and size * len(self.selves) > _MOST_BYTES:
            del self.selves[self._pick(len(self.selves))]
        self.selves.append({policy: policy.slim_copy() for policy in policies})

    def next_cast(self) -> Cast:
        if not self.selves or self.stream.roll() >= self.share:
            return self.cast
        at = self.learners[self._pick(len(self.learners))]
        seat, seats = self.seats[at], list(self.seats)
        past_self = self.selves[self._pick(len(self.selves))][seat.policy]
        seats[at] = _frozen(seat, past_self, self._pick(2**53))
        return cast_like(self.cast, seats)

    def _pick(self, count: int) -> int:
        return int(self.stream.roll() * count)


def _frozen(seat: Seat, policy: Policy[Action], seed: int) -> Seat:
    if isinstance(seat, Controller):
        return FrozenController(policy, seed=seed)
    return Crowd(policy, len(seat), controller=FrozenController, seed=seed)
