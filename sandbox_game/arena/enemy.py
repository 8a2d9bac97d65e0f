"""The learning enemy: one policy drives, aims and fires, and each shell is credited to the decision that fired it."""

from __future__ import annotations

import math

import brain

from ..saves import Kind
from .rules import HIT_RADIUS, Battle, Orders, Shell, Tank
from .scripts import Script, simple_script
from .senses import ACTIONS, FEATURES, INTERVAL, NO_THREAT, Action, Eyes, Senses, orders, sense

KIND = Kind("arena", ACTIONS, FEATURES)
_NEAR_MISS, _NEAR = 0.5, 40.0  # a shell that only just misses earns this much, and one so many pixels wider a third
# High, since only one decision in five fires a shell. Exploring round a script is careful, so most of it is skipped.
_ROOKIE_EPSILON = brain.Decay(0.8, 0.3, steps=3000)


class Enemy:
    """wound: what being hit costs it, where hitting earns 1."""

    def __init__(self, npc: brain.Controller, script: Script | None = None, wound: float = 1.0) -> None:
        self.npc, self.script, self.eyes, self._wound = npc, script, Eyes(), wound
        self._in_flight: dict[Shell, brain.Decision | None] = {}

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        news = self.eyes.look(battle, tank)
        suggestion, legal = self.advice(self.eyes.senses)
        action = self.npc.tick(self.eyes.senses, dt=dt, suggest=suggestion, legal=legal, decide=news)
        return orders(battle, tank, action)

    def advice(self, senses: Senses) -> tuple[Action | None, dict[str, list[object]] | None]:
        """The script's action, and what may differ from it: the aim of a shot, or the move when no shell is
        coming. A rookie that tried anything at any time would need far longer to learn what matters."""
        if self.script is None:
            return None, None
        move, aim, fire = self.script(senses)
        firing = fire and senses["loaded"]
        legal: dict[str, list[object]] = {"fire": [fire]} if firing else {"fire": [fire], "aim": [0.0]}
        if firing or senses["threat time"] < NO_THREAT:
            legal["move"] = [move]
        return (move, aim, fire), legal

    def observe(self, battle: Battle, dt: float) -> None:
        for shell in battle.fired:
            if shell.target is battle.player:
                self._in_flight[shell] = self.npc.decision()
        for shell in battle.landed:
            if shell.target is battle.enemy:
                self.npc.reward(-self._wound * shell.hit)
            elif decision := self._in_flight.pop(shell, None):
                self.npc.reward(worth(shell), to=decision)
        if battle.over:  # health is not among its senses, so to the enemy a round just stops
            self.npc.interrupt(sense(battle, battle.enemy))
            self._in_flight.clear()


def worth(shell: Shell) -> float:
    """Near misses count, so that every shell says something about where to aim."""
    return 1.0 if shell.hit else _NEAR_MISS * math.exp((HIT_RADIUS - shell.miss) / _NEAR)


def blank_rookie(seed: int | None = None) -> brain.DQN:
    return brain.DQN(ACTIONS, FEATURES, gamma=0.5, interval=INTERVAL, seed=seed)


def blank_veteran(seed: int | None = None) -> brain.DQN:
    """It looks further ahead. Its experience is plentiful, so it takes fewer gradient steps on each decision."""
    return brain.DQN(ACTIONS, FEATURES, gamma=0.9, interval=INTERVAL, train_every=2, batch=128, seed=seed)


def rookie(policy: brain.Policy, *, learning: bool = True) -> Enemy:
    npc = (
        brain.OnlineController(policy, epsilon=_ROOKIE_EPSILON) if learning else brain.FrozenController(policy, seed=0)
    )
    return Enemy(npc, simple_script, wound=0.3)  # its script does the dodging, so wounds are mostly noise to it


def veteran(policy: brain.Policy, *, learning: bool = True) -> Enemy:
    return Enemy(brain.OnlineController(policy, careful=True) if learning else brain.FrozenController(policy, seed=0))
