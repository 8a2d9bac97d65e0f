"""The ghost: a policy that watches the player, and learns to do as they do. It needs no rewards."""

from collections import deque

import brain

from .enemy import Enemy
from .rules import Battle, Driver, Orders, Tank, is_loaded
from .senses import ACTIONS, FEATURES, INTERVAL, Action, Eyes, Senses, action_of

# A click lasts a frame, so nearly every moment would say "hold fire". One counts as firing if a shot follows so soon.
_HINDSIGHT = 0.8  # seconds


def blank(seed: int | None = None) -> brain.DQN:
    return brain.DQN(ACTIONS, FEATURES, interval=INTERVAL, seed=seed)


def ghost(policy: brain.Policy, *, learning: bool = True) -> Enemy:
    """It learns by watching, never by fighting."""
    return Enemy(brain.FrozenController(policy))


class Watched:
    """A player's driver, with the ghost looking over their shoulder."""

    def __init__(self, player: Driver, policy: brain.Policy) -> None:
        self._player, self._pupil, self._eyes = player, brain.OnlineController(policy), Eyes()
        self._moments: deque[tuple[float, Senses, Action]] = deque()
        self._clock, self._last_shot = 0.0, -1.0

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        given = self._player.orders(battle, tank, dt)
        if self._eyes.look(battle, tank):
            self._moments.append((self._clock, self._eyes.senses, action_of(battle, tank, given)))
        if given.fire and is_loaded(tank):
            self._last_shot = self._clock
        return given

    def observe(self, battle: Battle, dt: float) -> None:
        self._player.observe(battle, dt)
        self._clock += dt
        while self._moments and self._moments[0][0] < self._clock - _HINDSIGHT:
            time, senses, (move, aim, _) = self._moments.popleft()
            action = move, aim, self._last_shot >= time
            self._pupil.tick(senses, force=action, suggest=action)
