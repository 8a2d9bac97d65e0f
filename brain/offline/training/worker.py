"""What runs in a worker process. The game's loop has a thread of its own, which waits inside a tick between shifts."""

from __future__ import annotations

import os
import pickle
import signal
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue

from ...control.controller import listen
from ...policy.ledger import Stretch
from ...support.checks import Record
from ...support.threads import one_thread
from .cast import controllers_of, learners_of, seats_of
from .runner import seeds_from
from .shifts import Outcome, Shift, Shifts


@dataclass(frozen=True)
class Briefing:
    """For one learning policy."""

    own: object
    ledger: Record
    decisions: int


@dataclass(frozen=True)
class Report:
    own: object
    stretches: list[tuple[Stretch, bool, bool]]
    decisions: int


class _Player:
    def __init__(self, game: bytes, seed: int, past: float, worker: int, workers: int) -> None:
        self.orders: SimpleQueue[tuple[Shift, list[Briefing]] | None] = SimpleQueue()
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.began, self.decisions = 0.0, [0]
        self.thread = threading.Thread(target=self.run, args=(game, seed, past, worker, workers), daemon=True)

    def run(self, game: bytes, seed: int, past: float, worker: int, workers: int) -> None:
        try:
            play, cast = pickle.loads(game)
            self.learners = learners_of(cast)
            self.scouts = [policy.scout() for policy in self.learners]
            streams = {npc._agent.stream: None for seat in seats_of(cast) for npc in controllers_of(seat)}
            for at, stream in enumerate(streams):  # or every worker would explore alike
                stream.restore({"seed": (seed * 2**16 + worker) * 2**16 + at, "block_start": None})
            for scout, npcs in zip(self.scouts, self.learners.values(), strict=True):
                for at, npc in enumerate(npcs):
                    listen(npc, scout.listener(at))
            with one_thread():
                Shifts(play, cast, seeds_from(seed, worker=worker, workers=workers), past, self.exchange).play()
        except BaseException as error:
            self.replies.put(pickled_error(error))

    def exchange(self, outcome: Outcome) -> Shift | None:
        if self.began:
            seconds, reports = time.perf_counter() - self.began, []
            for policy, scout, before in zip(self.learners, self.scouts, self.decisions, strict=True):
                reports.append(Report(scout.report(), policy.core.ledger.journal or [], policy.decisions - before))
            self.replies.put(pickle.dumps((outcome, seconds, reports), pickle.HIGHEST_PROTOCOL))
        orders = self.orders.get()
        if orders is None:
            return None
        for policy, scout, briefing in zip(self.learners, self.scouts, orders[1], strict=True):
            scout.brief(briefing.own)
            ledger, credit = policy.core.ledger, policy.core.ledger.credit
            ledger.restore(briefing.ledger)
            ledger.credit, ledger.pretraining, ledger.journal, policy.core.decisions = (
                credit,
                True,
                [],
                briefing.decisions,
            )
        self.began, self.decisions = time.perf_counter(), [briefing.decisions for briefing in orders[1]]
        return orders[0]


_PLAYERS: dict[str, _Player] = {}


def start(name: str, game: bytes, seed: int, past: float, worker: int, workers: int) -> None:
    _PLAYERS[name] = _Player(game, seed, past, worker, workers)
    _PLAYERS[name].thread.start()


def play_shift(name: str, orders: bytes) -> bytes:
    """Bytes go both ways, because the executors' own pickling is slow on many small objects."""
    _PLAYERS[name].orders.put(pickle.loads(orders))
    return _PLAYERS[name].replies.get()


def stop(name: str) -> None:
    if (player := _PLAYERS.pop(name, None)) is not None:
        player.orders.put(None)


def serve() -> None:
    """Set up a process that only works for its parent, which sees to Ctrl-C. It leaves when the parent is gone."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(1)

    first = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def pickled_error(error: BaseException) -> bytes:
    """A traceback cannot be pickled, so it goes as a note; and so does an error that cannot."""
    import cloudpickle

    text = "".join(traceback.format_exception(error))
    error.__notes__ = [f"In a worker:\n{text}"] if getattr(error, "__notes__", None) else []
    with suppress(Exception):
        data: bytes = cloudpickle.dumps(error)
        pickle.loads(data)
        return data
    return pickle.dumps(RuntimeError(f"play failed in a worker:\n{text}"))
