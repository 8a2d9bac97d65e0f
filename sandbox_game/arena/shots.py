"""The enemy's hit rate, beside what a script would have hit with the same shots."""

from dataclasses import dataclass, field

from .rules import Battle, Driver, Orders, Shell, Tank, is_loaded
from .scripts import Script
from .senses import orders, sense


@dataclass
class Hits:
    """Whether each shell hit, oldest first."""

    own: list[bool] = field(default_factory=list)
    script: list[bool] = field(default_factory=list)


class Shadowed:
    """An enemy's driver. With each of its shells flies an unseen, harmless one, aimed by the script."""

    def __init__(self, enemy: Driver, script: Script, hits: Hits) -> None:
        self._enemy, self._script, self._hits = enemy, script, hits
        self._shadows: list[Shell] = []

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        given = self._enemy.orders(battle, tank, dt)
        if given.fire and is_loaded(tank):
            self._shadows.append(battle.shell(tank, orders(battle, tank, self._script(sense(battle, tank))).aim))
        return given

    def observe(self, battle: Battle, dt: float) -> None:
        self._enemy.observe(battle, dt)
        self._hits.own += [shell.hit for shell in battle.landed if shell.target is battle.player]
        flying = [shadow for shadow in self._shadows if battle.fly(shadow, dt)]
        self._hits.script += [shadow.hit for shadow in self._shadows if shadow not in flying]
        self._shadows = [] if battle.over else flying


def rate(hits: list[bool], last: int = 30) -> float:
    return sum(hits[-last:]) / max(len(hits[-last:]), 1)
