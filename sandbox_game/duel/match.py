"""A match in real time: exchanges, rounds and the score."""

import math
import random

from . import players
from .opponent import Opponent
from .rules import EXCHANGE, Fight
from .training import sparring

IMPACT = 0.25  # how far into an exchange the blow lands
_BETWEEN_ROUNDS = 4  # exchanges' worth of time


class Match:
    def __init__(self, opponent: Opponent, seed: int | None = None) -> None:
        self.opponent, self._rng = opponent, random.Random(seed)
        self.rounds = {"you": 0, "robot": 0}
        self.stand_in: str | None = None  # the scripted player who has taken over
        self.start_over()

    def start_over(self) -> None:
        self.fight = Fight()
        self.results: list[int] = []
        self.since = math.inf  # exchanges' worth of time since the last one
        self._queued: str | None = None

    def queue(self, move: str) -> None:
        self._queued = None if self.stand_in else move

    def update(self, dt: float) -> bool:
        """Returns whether a blow has just landed."""
        before, self.since = self.since, self.since + dt / EXCHANGE
        if before < IMPACT <= self.since:
            return True
        if self.fight.over:
            self._queued = None
            if self.since > _BETWEEN_ROUNDS:
                self.rounds["you" if self.fight.player_health else "robot"] += 1
                self.fight.next_round()
        elif self._queued and self.since >= 1:
            move, self._queued, self.since = self._queued, None, 0.0
            self.results.append(self.opponent.exchange(self.fight, lambda: move))
        return False

    def switch_stand_in(self) -> None:
        self.stand_in = None if self.stand_in else self._rng.choice(list(players.HABITS))
        self.since = math.inf
        self.fight.next_round()

    def spar(self) -> None:
        """One exchange with the stand-in."""
        assert self.stand_in is not None
        habit = players.HABITS[self.stand_in]
        self.results.append(next(sparring(self.opponent, self.fight, habit, self._rng)))
