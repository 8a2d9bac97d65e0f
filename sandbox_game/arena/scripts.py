"""The enemy's scripts, and a driver that follows one."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .rules import GRIP, SHELL_SPEED, SPEED, Battle, Orders, Tank
from .senses import NO_THREAT, Action, Eyes, Senses, orders

Script = Callable[[Senses], Action]


def simple_script(senses: Senses) -> Action:
    """Circle, swerve when fired on, and fire straight at the player."""
    move = circling(senses)
    if senses["their reload"] > 0.7 and abs(senses["my drift"]) > 80:
        move = "left" if senses["my drift"] > 0 else "right"
    elif senses["their reload"] > 0.9 or not senses["clear shot"]:
        move = "in" if senses["distance"] > 400 else "out" if senses["distance"] < 300 else move
    return evasion(senses, 35) or move, 0.0, senses["clear shot"]


def circling(senses: Senses, room: float = 60) -> str:
    """Keep going round, and turn back before an obstacle."""
    onward, back = ("right", "left") if senses["my drift"] > 0 else ("left", "right")
    return back if senses[f"room {onward}"] < min(room, senses[f"room {back}"]) else onward


def lead(senses: Senses) -> float:
    """The aim that hits a rival who keeps going."""
    return math.asin(senses["their drift"] / SHELL_SPEED)


def evasion(senses: Senses, enough: float) -> str | None:
    """The move that ends farthest from the shell's path, allowing for momentum and obstacles."""
    time = senses["threat time"]
    if time >= NO_THREAT:
        return None
    coast = (1 - math.exp(-GRIP * time)) / GRIP

    def clearance(move: str) -> float:
        speed = {"left": -SPEED, "right": SPEED, "stay": 0}[move]
        shift = speed * time + (senses["my drift"] - speed) * coast
        shift = max(-senses["room left"], min(senses["room right"], shift))
        return float(min(abs(shift - senses["threat side"]), enough))

    return max([circling(senses), "left", "right", "stay"], key=clearance)


@dataclass(frozen=True)
class Marksman:
    """The best script that we could write. `python -m tools.tune_arena_script` found its numbers."""

    near: float = 474.377  # it backs off from a nearer player,
    far: float = 502.838  # and closes in on a farther one,
    settle: float = 0.959  # until their reload is down to this, when it circles
    room: float = 105.571
    clearance: float = 36.89
    feint: float = 0.714  # while their reload is above this it turns back,
    feint_from: float = 38.875  # if they are this far
    lead: float = 0.94
    lead_fade: float = 0.109  # for each 100 pixels, since a distant player has time to turn
    bias: float = 0.003  # radians for each 100 pixels

    def __call__(self, senses: Senses) -> Action:
        distance, move = senses["distance"], circling(senses, self.room)
        if senses["their reload"] > self.feint and distance > self.feint_from and abs(senses["my drift"]) > 80:
            move = "left" if senses["my drift"] > 0 else "right"
        elif senses["their reload"] > self.settle or not senses["clear shot"]:
            move = "in" if distance > self.far else "out" if distance < self.near else move
        aim = (self.lead - self.lead_fade * distance / 100) * lead(senses) + self.bias * distance / 100
        return evasion(senses, self.clearance) or move, aim, senses["clear shot"]


best_script = Marksman()


class Scripted:
    def __init__(self, script: Script) -> None:
        self._script, self._eyes = script, Eyes()
        self._action: Action = "stay", 0.0, False

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        if self._eyes.look(battle, tank):
            self._action = self._script(self._eyes.senses)
        return orders(battle, tank, self._action)

    def observe(self, battle: Battle, dt: float) -> None:
        """A script learns nothing."""
