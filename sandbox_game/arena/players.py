"""Scripted players. Each has a habit of moving, and all of them read the enemy's and aim accordingly."""

import math
import random
from collections import deque
from collections.abc import Callable

from .rules import SHELL_SPEED, Battle
from .scripts import Scripted, circling, evasion, lead
from .senses import Action, Senses, line_to_rival

_SHAKE = 0.01  # radians
_HESITATION = 0.05  # the chance of holding a clear shot until the next decision
_SHOTS_REMEMBERED = 8
_LEADS = [1.0, 0.75, 0.5, 0.25, 0.0, -0.25, -0.5]  # as shares of the full lead

Style = Callable[[Senses], str]


def _keeping(senses: Senses, near: float, far: float, otherwise: str) -> str:
    """It closes in warily, and backs off on the slant, as two keys allow."""
    if senses["distance"] > far + 40:
        return evasion(senses, 40) or ("in" if senses["clear shot"] else f"in {circling(senses)}")
    if senses["distance"] > far or not senses["clear shot"]:
        return f"in {circling(senses)}"
    return f"out {circling(senses)}" if senses["distance"] < near else otherwise


def lefty(senses: Senses) -> str:
    """Stands to shoot, and always dodges left."""
    if senses["their reload"] > 0.45:
        return "left" if senses["room left"] > 45 else "right"
    return _keeping(senses, 230, 310, "stay")


def circler(senses: Senses) -> str:
    """Goes round and round."""
    return _keeping(senses, 120, 240, circling(senses))


def rusher(senses: Senses) -> str:
    """Closes in, and swerves from the shells that it sees in time."""
    return evasion(senses, 35) or _keeping(senses, 0, 200, circling(senses))


def dancer(senses: Senses) -> str:
    """Keeps its distance, and swerves from the shells that it sees in time."""
    return evasion(senses, 35) or _keeping(senses, 180, 260, circling(senses))


STYLES: dict[str, Style] = {style.__name__: style for style in (lefty, circler, rusher, dancer)}
"""Those that enemies are scored against. The veteran has met none of them."""


def sitter(senses: Senses) -> str:
    return "stay"


def righty(senses: Senses) -> str:
    return "right" if senses["their reload"] > 0.45 else "stay"


def coward(senses: Senses) -> str:
    return evasion(senses, 35) or ("out" if senses["distance"] < 400 else "stay")


BEGINNERS: tuple[Style, ...] = sitter, righty, coward


def drifter(seed: int) -> Style:
    """A style made up at random, for the veteran to train against: a range, a way to move, and a reply to a shot."""
    rng = random.Random(seed)
    near, usual = rng.uniform(0, 380), rng.choice(["stay", "round", "round", "fickle"])
    far, reply = near + rng.uniform(40, 250), rng.choice(["none", "swerve", "swerve", "turn", "left", "right"])
    startled, wary = rng.uniform(0.3, 0.9), rng.uniform(25, 50)

    def style(senses: Senses) -> str:
        if reply == "swerve" and (move := evasion(senses, wary)):
            return move
        if reply in ("turn", "left", "right") and senses["their reload"] > startled:
            return reply if reply != "turn" else "left" if senses["my drift"] > 0 else "right"
        if usual == "fickle" and rng.random() < 0.2:
            return rng.choice(["left", "right"])
        return _keeping(senses, near, far, "stay" if usual == "stay" else circling(senses))

    return style


class Player(Scripted):
    def __init__(self, style: Style, seed: int) -> None:
        super().__init__(self._act)
        self._style, self._rng = style, random.Random(seed)
        self._shots: deque[tuple[float, complex, complex]] = deque()  # when each arrives, from where, and the lead
        self._right_leads = deque([0.75], _SHOTS_REMEMBERED)
        self._lead = 0.75

    def observe(self, battle: Battle, dt: float) -> None:
        enemy = battle.enemy
        if any(shell.target is enemy for shell in battle.fired):
            sideways = line_to_rival(battle, battle.player) * 1j
            flight = abs(enemy.place - battle.player.place) / SHELL_SPEED - dt
            if abs(drift := (enemy.velocity / sideways).real * flight) > 10:
                self._shots.append((battle.time + flight - dt / 2, enemy.place, sideways * drift))
        while self._shots and self._shots[0][0] <= battle.time:
            _, start, full_lead = self._shots.popleft()
            self._right_leads.append(((enemy.place - start) / full_lead).real)
            self._lead = max(_LEADS, key=self._promise)

    def _promise(self, share: float) -> float:
        """How well this lead would have done lately."""
        return sum(math.exp(-(((share - right) / 0.45) ** 2)) for right in self._right_leads)

    def _act(self, senses: Senses) -> Action:
        aim = lead(senses) * self._lead + self._rng.gauss(0, _SHAKE)
        return self._style(senses), aim, senses["clear shot"] and self._rng.random() > _HESITATION
