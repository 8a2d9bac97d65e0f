"""What a tank senses and can do. Both are relative to the line to its rival, so they mean the same anywhere."""

import cmath
from typing import Any

import brain

from .rules import SHELL_SPEED, TANK_RADIUS, Battle, Orders, Tank, direction, is_loaded

INTERVAL = 0.2  # seconds between decisions
REACTION = 0.25  # seconds before anyone notices a shell
NO_THREAT = 1.0  # seconds
FAR = 120.0  # more room than this makes no difference

MOVES = {"stay": 0j, "in": 1 + 0j, "out": -1 + 0j, "left": -1j, "right": 1j}  # y grows downwards
# Two keys at once let a player drive on the slant too.
_WAYS = MOVES | {f"{a} {b}": direction(MOVES[a] + MOVES[b]) for a in ("in", "out") for b in ("left", "right")}
AIM = brain.Range(-0.24, 0.24, steps=7)  # radians to the right of the rival
ACTIONS = {"move": list(MOVES), "aim": AIM, "fire": bool}
FEATURES = {
    "distance": float,
    "their drift": float,  # to the right
    "their room left": float,  # as this tank sees it
    "their room right": float,
    "my drift": float,
    "their reload": float,  # from 1 as they fire to 0
    "threat side": float,  # how far to the right the next shell would pass, were this tank to stand still
    "threat time": float,
    "room left": float,
    "room right": float,
    "clear shot": bool,
    "loaded": bool,
}
# The veteran also has every shell and tree. "Ahead" is towards the rival, and "aside" to the right of that.
SURROUNDINGS = {
    "shells": brain.Many({"mine": bool, "ahead": float, "aside": float, "passes": float}),
    "trees": brain.Many({"ahead": float, "aside": float}),
}

Senses = dict[str, Any]
Action = tuple[str, float, bool]


def line_to_rival(battle: Battle, tank: Tank) -> complex:
    return direction(battle.rival(tank).place - tank.place)


def sense(battle: Battle, tank: Tank) -> Senses:
    rival, line = battle.rival(tank), line_to_rival(battle, tank)
    distance, motion = abs(rival.place - tank.place), rival.velocity / line
    side, time = 0.0, NO_THREAT
    for shell in battle.shells:
        if shell.target is tank and shell.age >= REACTION:
            ahead = (tank.place - shell.place) / shell.velocity
            if 0 < ahead.real < time:
                side, time = ahead.imag * SHELL_SPEED, ahead.real

    def room(of: Tank, side: str) -> float:
        return min(battle.room(of.place, line * MOVES[side], TANK_RADIUS), FAR)

    return {
        "distance": distance,
        "their drift": motion.imag,
        "their room left": room(rival, "left"),
        "their room right": room(rival, "right"),
        "my drift": (tank.velocity / line).imag,
        "their reload": max(rival.reloading / rival.reload, 0.0),
        "threat side": side,
        "threat time": time,
        "room left": room(tank, "left"),
        "room right": room(tank, "right"),
        "clear shot": battle.room(tank.place, line, 0.0) > distance,
        "loaded": is_loaded(tank),
    }


def surroundings(battle: Battle, tank: Tank) -> Senses:
    """`passes` is how far to the side a shell would pass its target, were that to stand still."""
    line, shells = line_to_rival(battle, tank), []
    for shell in battle.shells:
        mine, place = shell.target is not tank, (shell.place - tank.place) / line
        if mine or shell.age >= REACTION:
            passes = ((shell.target.place - shell.place) / shell.velocity).imag * SHELL_SPEED
            shells.append((mine, place.real, place.imag, passes))
    trees = [(tree - tank.place) / line for tree in battle.trees]
    return {"shells": shells, "trees": [(tree.real, tree.imag) for tree in trees]}


class Eyes:
    """They look every interval, and on being loaded. Scripts and learners have the same, so neither is quicker."""

    def __init__(self, wide: bool = False) -> None:
        self.senses: Senses = {}
        self._wide = wide  # whether they see the surroundings too
        self._battle: Battle | None = None
        self._looked = 0.0

    def look(self, battle: Battle, tank: Tank) -> bool:
        """Returns whether `senses` is new."""
        waiting = battle is self._battle and battle.time - self._looked < INTERVAL - 1e-9
        if waiting and is_loaded(tank) <= self.senses["loaded"]:
            return False
        self.senses, self._battle, self._looked = self.read(battle, tank), battle, battle.time
        return True

    def read(self, battle: Battle, tank: Tank) -> Senses:
        return sense(battle, tank) | (surroundings(battle, tank) if self._wide else {})


def orders(battle: Battle, tank: Tank, action: Action) -> Orders:
    move, aim, fire = action
    line = line_to_rival(battle, tank)
    return Orders(line * _WAYS[move], line * cmath.rect(1, aim), fire)


def action_of(battle: Battle, tank: Tank, given: Orders) -> Action:
    """The action that comes closest to a player's orders."""
    line = line_to_rival(battle, tank)
    move = min(MOVES, key=lambda name: abs(line * MOVES[name] - given.drive))
    return move, max(AIM.low, min(AIM.high, cmath.phase(given.aim / line))), given.fire
