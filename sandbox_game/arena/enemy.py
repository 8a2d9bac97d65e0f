"""The learning enemy: one policy drives, aims and fires, and each shell is credited to the decision that fired it."""

import math

import brain

from ..saves import Kind, Shape
from .rules import HIT_RADIUS, Battle, Orders, Shell, Tank
from .scripts import Script
from .senses import ACTIONS, FEATURES, INTERVAL, SURROUNDINGS, Eyes, orders

KIND = Kind("arena", Shape(ACTIONS, FEATURES), Shape(ACTIONS, FEATURES | SURROUNDINGS))
_NEAR_MISS, _NEAR = 0.5, 40.0  # a shell that only just misses earns this much, and one so many pixels wider a third


class Enemy:
    """wound: what being hit costs it, where hitting earns 1."""

    def __init__(self, npc: brain.Controller, script: Script | None = None, wound: float = 1.0) -> None:
        self.npc, self.script, self._wound = npc, script, wound
        self.eyes = Eyes(wide="shells" in (npc.policy.features or {}))
        self._tank: Tank | None = None
        self._in_flight: dict[Shell, brain.Decision | None] = {}

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        self._tank = tank
        news, senses = self.eyes.look(battle, tank), self.eyes.senses
        suggestion = self.script(senses) if self.script else None
        action = self.npc.tick(senses, dt=dt, suggest=suggestion, decide=news)
        return orders(battle, tank, action)

    def observe(self, battle: Battle, dt: float) -> None:
        assert self._tank is not None
        for shell in battle.fired:
            if shell.target is not self._tank:
                self._in_flight[shell] = self.npc.decision()
        for shell in battle.landed:
            if shell.target is self._tank:
                self.npc.reward(-self._wound * shell.hit)
            elif decision := self._in_flight.pop(shell, None):
                self.npc.reward(worth(shell), to=decision)
        if battle.over:  # health is not among its senses, so to the enemy a round just stops
            self.npc.interrupt(self.eyes.read(battle, self._tank))
            self._in_flight.clear()


def worth(shell: Shell) -> float:
    """Near misses count, so that every shell says something about where to aim."""
    return 1.0 if shell.hit else _NEAR_MISS * math.exp((HIT_RADIUS - shell.miss) / _NEAR)


def blank_veteran(seed: int | None = None) -> brain.DQN:
    return brain.DQN(ACTIONS, FEATURES | SURROUNDINGS, gamma=0.9, interval=INTERVAL, seed=seed)


def veteran(policy: brain.Policy, *, learning: bool = True) -> Enemy:
    return Enemy(brain.OnlineController(policy, careful=True) if learning else brain.FrozenController(policy, seed=0))
