"""The one runner: it plays a game's episodes one after another, in this process, and counts what happens."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...control.meter import Meter, Tally
from ...support.checks import number, show, whole
from .cast import Cast, controllers_of, seats_of

Play = Callable[[Any, int], object]
"""One episode of a game: `play(npc, seed)`. It returns its score, or None for the sum of the rewards."""

_SEEDS = 2**30  # training's are below this, and evaluation's above
_QUICK, _LONGEST_STRIDE = 0.005, 64  # seconds and decisions between looks at the clock
_MOST_IDLE_RINGS = 50  # of the meter: a million ticks
# Episodes before the first tick: so many, or if they take long only a few. After it, many more in a row.
_MOST_UNTICKED, _FEWEST_UNTICKED, _UNTICKED_SECONDS = 1000, 10, 5.0
_MOST_SAT_OUT = 100_000

NEVER_TICKED = (
    "play(npc, seed) never called npc.tick, so there is nothing to learn from or to score. "
    "Tick the NPC that it is given."
)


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
        self._limit, self._deadline, self._stride, self._looked = 0, math.inf, 1, 0.0
        self._unticked = 0  # episodes in a row
        self._idle_rings = self._idle_at = 0  # in a row, and the decisions made before them
        self._began = time.perf_counter()

    def allow(self, decisions: int, seconds: float = math.inf) -> None:
        self._looked = time.perf_counter()
        self._limit, self._deadline = self.meter.decisions + decisions, self._looked + seconds
        self.meter.due = min(self._limit, self.meter.decisions + self._stride)

    def is_spent(self) -> bool:
        return self.meter.decisions >= self._limit or time.perf_counter() >= self._deadline

    def is_stalled(self) -> bool:
        """Whether it has ticked for very long with no decision."""
        return self._idle_rings >= _MOST_IDLE_RINGS and self._idle_at == self.meter.decisions

    def _ring(self) -> None:
        """Reading the clock costs as much as a table's tick, so a quick game makes several decisions in between."""
        meter, now = self.meter, time.perf_counter()
        if meter.decisions < meter.due:  # it rang for a long run of ticks with no decision
            self._idle_rings = self._idle_rings + 1 if self._idle_at == meter.decisions else 1
            self._idle_at = meter.decisions
            self.spent()
            return
        self._stride = min(2 * self._stride, _LONGEST_STRIDE) if now - self._looked < _QUICK else 1
        if meter.decisions >= self._limit or now >= self._deadline:
            self.spent()
        else:
            self._looked, meter.due = now, min(self._limit, meter.decisions + self._stride)

    def episode(self, cast: Cast, seed: int, cut_off: list[Episode] | None = None) -> Episode | None:
        """An episode that is left without `end` is abandoned. One that is stopped is added to `cut_off`."""
        seats, before = seats_of(cast), self.meter.decisions
        tallies = [Tally(self.meter) for _ in seats]
        for seat, tally in zip(seats, tallies, strict=True):
            for npc in controllers_of(seat):
                npc._tally = tally
        try:
            score = self.play(cast, seed)
        except Stop:
            if cut_off is not None:
                cut_off.append(_scored(None, cast, tallies))
            raise
        except Exception as error:
            if not getattr(self.play, "is_ours", False):
                error.add_note(f"It came from play(npc, seed={seed}).")
            raise
        finally:
            for at, seat in enumerate(seats):
                if tallies[at].suggested:
                    self.suggested.add(at)
                for npc in controllers_of(seat):
                    npc._tally = None
                    npc.abandon()
        self._unticked = self._unticked + 1 if self.meter.decisions == before else 0
        if self._unticked:
            self._check_ticked()
        return None if score is Uncounted else _scored(score, cast, tallies)

    def _check_ticked(self) -> None:
        """An NPC may sit out many episodes, as an enemy does that is not on every level."""
        if self.meter.decisions:
            if self._unticked >= _MOST_SAT_OUT:
                raise ValueError(f"play(npc, seed) has not called npc.tick in its last {_MOST_SAT_OUT:,} episodes")
            return
        slow = self._unticked >= _FEWEST_UNTICKED and time.perf_counter() - self._began >= _UNTICKED_SECONDS
        if slow or self._unticked >= _MOST_UNTICKED:
            raise ValueError(NEVER_TICKED)


def _scored(score: object, cast: Cast, tallies: list[Tally]) -> Episode:
    """One number is the first seat's score. A seat with none has its rewards."""
    if isinstance(score, Mapping) and isinstance(cast, Mapping) and score.keys() <= cast.keys():
        given = [score.get(name) for name in cast]
    elif isinstance(score, (list, tuple)) and len(score) == len(tallies):
        given = list(score)
    else:
        given = [score] + [None] * (len(tallies) - 1)
    try:
        pairs = zip(given, tallies, strict=True)
        scores = [tally.reward if own is None else number(own, "its score") for own, tally in pairs]
    except TypeError, ValueError:
        raise TypeError(f"play must return its episode's score as a number, or None; got {show(score)}") from None
    return Episode(scores, [tally.decisions for tally in tallies])
