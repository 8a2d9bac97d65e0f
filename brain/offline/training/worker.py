"""A worker's side of a run. The game's loop has a thread of its own, which waits inside a tick between shifts."""

import pickle
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

from ...control.controller import Controller, listen
from ...control.crowd import Crowd
from ...policy.base import Policy
from ...policy.books import STRETCH, Stretch, pack_numbers, restore_numbers
from ...spaces.actions import Action
from ...support.checks import Record
from ...support.threads import one_thread
from .cast import Cast, learners_of, npcs_of, seats_of
from .runner import Play, seeds_from
from .sending import Failure, Parcel
from .shifts import Outcome, Shift, Shifts

_LEAVING = 2.0  # seconds that a game has to reach its next tick, once it is told to stop


@dataclass(frozen=True)
class Post:
    """What a worker is told once."""

    game: Parcel[tuple[Play, Cast]]
    seed: int
    past: float
    number: int
    workers: int


@dataclass(frozen=True)
class Briefing:
    """For one learning policy."""

    own: object
    ledger: Record
    decisions: int


@dataclass(frozen=True)
class Report:
    """On one learning policy."""

    own: object
    stretches: list[tuple[Record, bool, bool]]
    decisions: int
    paid: int
    endings: int

    def book(self, policy: Policy[Action]) -> None:
        """In the parent."""
        policy.core.decisions += self.decisions
        policy.core.paid += self.paid
        policy.core.endings += self.endings
        for numbers, last, ended in self.stretches:
            stretch = Stretch()
            restore_numbers(stretch, STRETCH, numbers)
            policy.core.ledger.book(stretch, last, ended)


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    seconds: float
    reports: list[Report]
    failure: Failure | None = None
    """If the game raised. What was played before that is still reported."""


class _Copy:
    """A worker's copy of one learning policy."""

    def __init__(self, policy: Policy[Action], npcs: list[Controller[Action]]) -> None:
        self.core, self.scout = policy.core, policy.scout()
        self.core.ledger.pretraining = True
        self.decisions = self.npcs = 0
        for npc in npcs:
            self.follow(npc)

    def follow(self, npc: Controller[Action]) -> Controller[Action]:
        listen(npc, self.scout.listener(self.npcs))
        self.npcs += 1
        return npc

    def following(self, make: Callable[..., Controller[Action]]) -> Callable[..., Controller[Action]]:
        return lambda policy, **options: self.follow(make(policy, **options))

    def brief(self, briefing: Briefing) -> None:
        self.scout.brief(briefing.own)
        self.core.ledger.follow(briefing.ledger)
        self.core.decisions = self.decisions = briefing.decisions
        self.core.paid = self.core.endings = 0

    def report(self) -> Report:
        journal = self.core.ledger.journal or []
        stretches = [(pack_numbers(stretch, STRETCH), last, ended) for stretch, last, ended in journal]
        return Report(
            self.scout.report(), stretches, self.core.decisions - self.decisions, self.core.paid, self.core.endings
        )


class _Worker:
    def __init__(self, post: Post) -> None:
        play, cast = post.game.open()
        copies = {policy: _Copy(policy, npcs) for policy, npcs in learners_of(cast).items()}
        for seat in seats_of(cast):
            if isinstance(seat, Crowd) and learners_of(seat):  # the game may add to it
                seat._kind = copies[seat.policy].following(seat._kind)
        streams = dict.fromkeys(npc._agent.stream for npc in npcs_of(cast))
        for at, stream in enumerate(streams):  # or every worker would explore alike
            stream.restore({"seed": (post.seed * 2**16 + post.number) * 2**16 + at, "block_start": None})
        seeds = seeds_from(post.seed, worker=post.number, workers=post.workers)
        self.copies, self.shifts = list(copies.values()), Shifts(play, cast, seeds, post.past, self.exchange)
        self.orders: SimpleQueue[tuple[Shift, list[Briefing]] | None] = SimpleQueue()
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.began: float | None = None  # of the shift that it owes a reply for
        self.thread = threading.Thread(target=self.play, daemon=True)

    def play(self) -> None:
        try:
            with one_thread():
                self.shifts.play()
        except BaseException as error:
            failure = Failure(error)
            try:
                self.reply(Outcome(), failure)
            except Exception:  # the parent waits for an answer, whatever has gone wrong
                self.replies.put(pickle.dumps(Reply(Outcome(), 0.0, [], failure)))

    def exchange(self, outcome: Outcome) -> Shift | None:
        if self.began is not None:
            self.reply(outcome, None)
        orders = self.orders.get()
        if orders is None:
            return None
        shift, briefings = orders
        for copy, briefing in zip(self.copies, briefings, strict=True):
            copy.brief(briefing)
        self.began = time.perf_counter()
        return shift

    def reply(self, outcome: Outcome, failure: Failure | None) -> None:
        began, self.began = self.began, None
        seconds = 0.0 if began is None else time.perf_counter() - began
        reports = [] if began is None else [copy.report() for copy in self.copies]
        self.replies.put(pickle.dumps(Reply(outcome, seconds, reports, failure), pickle.HIGHEST_PROTOCOL))


_WORKERS: dict[str, _Worker] = {}


def start(name: str, post: Post) -> Failure | None:
    try:
        _WORKERS[name] = _Worker(post)
    except Exception as error:
        return Failure(error)
    _WORKERS[name].thread.start()
    return None


def play_shift(name: str, orders: bytes) -> bytes:
    """Bytes go both ways, because the executors' own pickling is slow on many small objects."""
    worker = _WORKERS[name]
    worker.orders.put(pickle.loads(orders))
    return worker.replies.get()


def stop(name: str) -> None:
    worker = _WORKERS.pop(name, None)
    if worker is not None:
        worker.shifts.stop()
        worker.orders.put(None)
        worker.replies.put(b"")  # for a `play_shift` that is still waiting
        worker.thread.join(_LEAVING)
