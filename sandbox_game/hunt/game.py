"""A game of Hunt in real time: lives, rounds and score around one chase after another."""

import random
from collections import deque
from collections.abc import Callable
from typing import Literal

from .maze import Maze, Spot
from .pack import TICK, Pack
from .rules import REST_EVERY, Chase

LIVES = 3
GEMS_PER_ROUND = 8
_PAUSE = 1.3  # seconds on "caught" or "round cleared"

Phase = Literal["ready", "running", "caught", "cleared", "over"]


class Game:
    phase: Phase

    def __init__(self, pack: Pack, seed: int | None, on_event: Callable[[str], None]) -> None:
        self.pack, self._rng, self._on_event = pack, random.Random(seed), on_event
        self.lives, self.round, self.score, self.gems = LIVES, 1, 0, 0
        self.held: list[Spot] = []  # directions whose keys are down, the latest last
        self._start(Maze(self._rng.getrandbits(64)))

    def steer(self, direction: Spot) -> None:
        """Turn as soon as the maze allows; until then keep going."""
        self._wish = direction
        if self.phase == "ready":
            self.phase = "running"

    def update(self, dt: float) -> None:
        if self.phase == "running":
            self._clock += dt / TICK * min(1 + 0.05 * (self.round - 1), 1.4)  # later rounds run faster
            if self._clock >= 1:
                self._clock %= 1
                self._tick()
        elif self.phase != "ready":
            self._clock += dt / TICK
            if self._clock * TICK > _PAUSE and self.phase != "over":
                self._carry_on()

    def change_pack(self, pack: Pack) -> None:
        if self.phase in ("ready", "running"):
            self.pack.finish(self.chase)
        self.pack = pack

    def player_place(self) -> tuple[float, float]:
        return self._along(self._trails[0], 1 + self._clock)

    def hunter_place(self, hunter: int) -> tuple[float, float]:
        # Hunters rest one tick in five. Drawn a little behind their cell, they glide at an even speed.
        since_rest = self.chase.ticks % REST_EVERY
        lead = (since_rest + self._clock) * (1 - 1 / REST_EVERY) - since_rest
        return self._along(self._trails[1 + hunter], 1.2 + lead)

    def _along(self, trail: deque[int], place: float) -> tuple[float, float]:
        """A point on the last three cells: 0 is the oldest, and 2 the present one."""
        place = max(0.0, min(2.0, place))
        first = min(int(place), 1)
        (x0, y0), (x1, y1) = self.chase.maze.spots[trail[first]], self.chase.maze.spots[trail[first + 1]]
        return x0 + (x1 - x0) * (place - first), y0 + (y1 - y0) * (place - first)

    def _start(self, maze: Maze) -> None:
        self.chase = Chase(maze, self._rng.getrandbits(32))
        self.phase = "ready"
        self._wish = self.heading = (0, 0)
        self._clock = 0.0
        self._trails = [deque([cell] * 3, 3) for cell in (self.chase.player, *self.chase.hunters)]

    def _tick(self) -> None:
        chase, collected = self.chase, self.chase.collected
        x, y = chase.maze.spots[chase.player]
        ways = self._wish, *reversed(self.held), self.heading, (0, 0)
        self.heading = next(way for way in ways if (x + way[0], y + way[1]) in chase.maze.cells)
        chase.advance(chase.maze.cells[x + self.heading[0], y + self.heading[1]], self.pack)
        self._trails[0].append(chase.player)
        if chase.ticks % REST_EVERY:
            for trail, cell in zip(self._trails[1:], chase.hunters, strict=True):
                trail.append(cell)
        if chase.collected > collected:
            self.gems += 1
            self.score += 10 * self.round
            self._on_event("gem")
        if chase.caught or self.gems == GEMS_PER_ROUND:
            self.pack.finish(chase)
            self.lives -= chase.caught
            self.phase = "over" if not self.lives else "caught" if chase.caught else "cleared"
            self._on_event(self.phase)

    def _carry_on(self) -> None:
        if self.gems == GEMS_PER_ROUND:
            self.score += 100 * self.round
            self.round, self.gems = self.round + 1, 0
            self._start(Maze(self._rng.getrandbits(64)))
        else:
            self._start(self.chase.maze)
