"""The one runner: it plays a game's episodes one after another, in this process, and counts what happens."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...control.meter import Meter, Tally
from ...support.checks import number, show, whole
from .cast import Cast, controllers_of, seats_of

Play = Callable[[Any, int], object]
"""One episode of a game: `play(npc, seed)`. It returns its score, or None for the sum of the rewards."""

_SEEDS = 2**30  # training's are below this, and evaluation's above
_SLICE = 0.02  # seconds between looks at the clock
_MOST_UNTICKED = 100  # episodes in a row


class Stop(BaseException):
    """Raised from inside a tick, to leave the game's loop. The game's own `except Exception` lets it pass."""


class Uncounted:
    """What a `play` of ours returns for an episode whose result says nothing of the players."""


@dataclass(frozen=True, slots=True)
class Episode:
    """Each seat's score and number of decisions."""

    scores: list[float]
    lengths: list[int]


def seeds_from(seed: int | None, *, evaluating: bool = False, worker: int = 0, workers: int = 1) -> Iterator[int]:
    first = int(np.random.default_rng(None if seed is None else whole(seed, "seed", 0, 2**128)).integers(_SEEDS))
    for count in range(worker, 2**62, workers):
        yield (first + count) % _SEEDS + _SEEDS * evaluating


class Runner:
    """`spent` is called, before a tick, whenever what was allowed has been played. It allows more, or raises `Stop`."""

    def __init__(self, play: Play, spent: Callable[[], None]) -> None:
        self.play, self.spent = play, spent
        self.meter = Meter(self._ring)
        self.suggested: set[int] = set()  # the seats that have had a script
        self._limit, self._deadline, self._stride, self._looked = 0, np.inf, 1, 0.0
        self._unticked = 0

    def allow(self, decisions: int, seconds: float = np.inf) -> None:
        self._looked = time.perf_counter()
        self._limit, self._deadline = self.meter.decisions + decisions, self._looked + seconds
        self.meter.due = min(self._limit, self.meter.decisions + self._stride) if seconds < np.inf else self._limit

    def _ring(self) -> None:
        """Reading the clock costs as much as a table's tick, so it is done in strides of about a slice."""
        now, meter = time.perf_counter(), self.meter
        if meter.decisions >= self._limit or now >= self._deadline or meter.decisions < meter.due:
            self.spent()
        else:
            self._stride = max(1, min(2 * self._stride, int(self._stride * _SLICE / 4 / max(now - self._looked, 1e-9))))
            self._looked, meter.due = now, min(self._limit, meter.decisions + self._stride)

    def episode(self, cast: Cast, seed: int, scored_if_stopped: list[Episode] | None = None) -> Episode | None:
        """An episode that is left without `end` is abandoned."""
        seats, before = seats_of(cast), self.meter.decisions
        tallies = [Tally(self.meter) for _ in seats]
        for seat, tally in zip(seats, tallies, strict=True):
            for npc in controllers_of(seat):
                npc._tally = tally
        try:
            score = self.play(cast, seed)
        except Stop:
            if scored_if_stopped is not None:
                scored_if_stopped.append(_scored(None, tallies))
            raise
        except Exception as error:
            if not getattr(self.play, "is_ours", False):
                error.add_note(f"It came from play(npc, seed={seed}).")
            raise
        finally:
            for at, seat in enumerate(seats):
                self.suggested |= {at} if tallies[at].suggested else set()
                for npc in controllers_of(seat):
                    npc._tally = None
                    npc.abandon()
        self._unticked = self._unticked + 1 if self.meter.decisions == before else 0
        if self._unticked:
            self.check_ticked(self._unticked >= _MOST_UNTICKED)
        return None if score is Uncounted else _scored(score, tallies)

    def check_ticked(self, out_of_patience: bool) -> None:
        if out_of_patience:
            raise ValueError(NEVER_TICKED)
        if time.perf_counter() >= self._deadline:
            self.spent()


NEVER_TICKED = "play(npc, seed) never called npc.tick, so there is nothing to learn from or to score. Tick the NPC that it is given."


def _scored(score: object, tallies: list[Tally]) -> Episode:
    """One number is the first seat's score. A seat with none has its rewards."""
    given = list(score) if isinstance(score, (list, tuple)) and len(score) == len(tallies) > 1 else [score]
    try:
        scores = [None if each is None else number(each, "its score") for each in given]
    except (TypeError, ValueError):
        raise TypeError(f"play must return its episode's score as a number, or None; got {show(score)}") from None
    scores += [None] * (len(tallies) - len(scores))
    return Episode(
        [tally.reward if own is None else own for own, tally in zip(scores, tallies, strict=True)],
        [tally.decisions for tally in tallies],
    )
