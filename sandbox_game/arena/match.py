"""Round after round in real time: the countdown, the tally and the difficulty."""

import random
from collections.abc import Callable
from typing import Literal

import brain

from .rules import Battle, Driver

COUNTDOWN, AFTERMATH = 1.5, 2.5  # seconds

Phase = Literal["waiting", "countdown", "fighting", "aftermath"]


class Match:
    """player: makes the player's driver for each round."""

    def __init__(self, player: Callable[[], Driver], enemy: Driver, seed: int | None = None) -> None:
        self._make_player, self.enemy, self._rng = player, enemy, random.Random(seed)
        self.difficulty: brain.Difficulty | None = None
        self.won = self.lost = self.streak = 0
        self.round = 0
        self._next_round()
        self.phase: Phase = "waiting"

    def start(self) -> None:
        if self.phase == "waiting":
            self.phase = "fighting"

    def update(self, dt: float) -> None:
        self.waited += dt
        if self.phase == "fighting":
            self.battle.play(dt, self._player, self.enemy)
            if self.battle.over:
                self._score()
        elif self.phase == "countdown" and self.waited >= COUNTDOWN:
            self.phase = "fighting"
        elif self.phase == "aftermath" and self.waited >= AFTERMATH:
            self._next_round()

    def _score(self) -> None:
        lead = self.battle.lead
        self.phase, self.waited = "aftermath", 0.0
        self.won, self.lost = self.won + (lead < 0), self.lost + (lead > 0)
        self.streak = self.streak + 1 if lead < 0 else 0
        if self.difficulty and lead:
            self.difficulty.record(lead < 0)

    def _next_round(self) -> None:
        self.battle, self._player = Battle(self._rng.getrandbits(64)), self._make_player()
        self.round += 1
        self.phase, self.waited = "countdown", 0.0
