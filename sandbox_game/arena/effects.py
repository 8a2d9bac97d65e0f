"""Tracks, flashes, sparks and smoke. They follow the battle and change nothing in it."""

import cmath
import math
import random
from collections import deque
from dataclasses import dataclass

from ..ui import theme
from .rules import Battle, Tank, direction

TRACK_LIFE = 7.0  # seconds
_TRACK_STEP = 17  # pixels between prints
_HULL_TURN = 10.0  # a second
_DRAG = 5.0  # a second


@dataclass(slots=True)
class Puff:
    place: complex
    velocity: complex
    size: float
    colour: theme.Colour
    life: float
    age: float = 0.0


@dataclass(slots=True)
class Hull:
    heading: complex
    last_print: complex
    flash: float = 0.0  # from 1 as it is hit
    recoil: float = 0.0  # from 1 as it fires


class Effects:
    def __init__(self, battle: Battle) -> None:
        self.battle, self.clock, self.pain = battle, 0.0, 0.0
        self.hulls = {tank: Hull(tank.aim, tank.place) for tank in (battle.player, battle.enemy)}
        self.tracks: deque[tuple[complex, complex, float]] = deque(maxlen=90)  # where, which way and when
        self.puffs: list[Puff] = []
        self._seen = 0.0  # the battle's time

    def update(self, dt: float) -> list[str]:
        """Returns the sounds to play."""
        self.clock += dt
        self.pain = max(0.0, self.pain - 4 * dt)
        for tank, hull in self.hulls.items():
            self._roll(tank, hull, dt)
        for puff in self.puffs:
            puff.age += dt
            puff.place += puff.velocity * dt
            puff.velocity *= math.exp(-_DRAG * dt)
        self.puffs = [puff for puff in self.puffs if puff.age < puff.life]
        if self.battle.time == self._seen:
            return []
        self._seen = self.battle.time
        return self._shells()

    def _roll(self, tank: Tank, hull: Hull, dt: float) -> None:
        hull.flash, hull.recoil = max(0.0, hull.flash - 5 * dt), max(0.0, hull.recoil - 6 * dt)
        if abs(tank.velocity) > 20:
            turn = cmath.phase((tank.velocity / hull.heading) ** 2) / 2  # it reverses rather than turn right round
            hull.heading *= cmath.rect(1, turn * min(1.0, _HULL_TURN * dt))
        if abs(tank.place - hull.last_print) > _TRACK_STEP:
            hull.last_print = tank.place
            self.tracks.append((tank.place, hull.heading, self.clock))
        if not tank.health and random.random() < 14 * dt:
            self.puffs.append(Puff(tank.place, complex(random.uniform(-30, 90), -220), 30, theme.SMOKE, 1.2))

    def _shells(self) -> list[str]:
        sounds = []
        for shell in self.battle.fired:
            gunner = self.battle.rival(shell.target)
            self.hulls[gunner].recoil = 1.0
            self.puffs.append(Puff(gunner.place + 34 * direction(shell.velocity), 0j, 26, theme.GOLD, 0.1))
            sounds.append("hit1" if gunner is self.battle.player else "hit4")
        for shell in self.battle.landed:
            if not shell.hit:
                self._burst(shell.place, 5, 130, 9, theme.SMOKE)
                continue
            self.hulls[shell.target].flash = 1.0
            self.pain = max(self.pain, shell.target is self.battle.player)
            self._burst(shell.place, 9, 260, 13, theme.FIRE)
            if not shell.target.health:
                self._burst(shell.target.place, 22, 420, 32, theme.FIRE)
                self._burst(shell.target.place, 10, 220, 26, theme.GOLD)
            sounds.append("explosion2" if shell.target.health else "explosion1")
        return sounds

    def _burst(self, place: complex, count: int, speed: float, size: float, colour: theme.Colour) -> None:
        for _ in range(count):
            velocity = cmath.rect(speed * random.uniform(0.3, 1), random.uniform(0, math.tau))
            self.puffs.append(Puff(place, velocity, size * random.uniform(0.6, 1.3), colour, random.uniform(0.3, 0.6)))
