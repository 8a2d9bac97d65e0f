"""The rookie: an enemy that starts from a simple script, and learns this player in a minute or two."""

import numpy as np

import brain

from .enemy import Enemy, worth
from .rules import Battle, Orders, Shell, Tank, is_loaded
from .scripts import simple_script
from .senses import ACTIONS, AIM, FEATURES, INTERVAL, Action, Senses, orders

_AIMS = np.linspace(AIM.low, AIM.high, AIM.steps).tolist()
_WOUND = 0.3  # its script dodges well already, so wounds are mostly noise to it


def blank(seed: int | None = None) -> brain.DQN:
    return brain.DQN(ACTIONS, FEATURES, gamma=0.5, interval=INTERVAL, train_every=1, seed=seed)


class Rookie(Enemy):
    """One shot a second is little to learn from, so it also works out where every other aim would have landed."""

    def __init__(self, policy: brain.Policy, *, learning: bool = True, imagining: bool = True) -> None:
        npc = brain.OnlineController(policy) if learning else brain.FrozenController(policy, seed=0)
        super().__init__(npc, simple_script, _WOUND)
        self._network = policy if learning and imagining and isinstance(policy, brain.DQN) else None
        self._imagined: dict[Shell, tuple[Senses, Action]] = {}

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        given = super().orders(battle, tank, dt)
        if self._network is not None and given.fire and is_loaded(tank):
            senses = self.eyes.senses
            for aim in _AIMS:
                action = simple_script(senses)[0], aim, True
                self._imagined[battle.shell(tank, orders(battle, tank, action).aim)] = senses, action
        return given

    def observe(self, battle: Battle, dt: float) -> None:
        super().observe(battle, dt)
        if self._network is None:
            return
        for shell in [shell for shell in self._imagined if not battle.fly(shell, dt)]:
            senses, action = self._imagined.pop(shell)
            self._network.update(senses, action, worth(shell), self.eyes.senses | {"loaded": False})
        if battle.over:
            self._imagined.clear()
