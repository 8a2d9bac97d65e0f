"""From keys and the mouse to a tank's orders."""

import cmath

from .rules import Battle, Orders, Tank, direction, is_loaded

DRIVE = {"W": -1j, "UP": -1j, "S": 1j, "DOWN": 1j, "A": -1 + 0j, "LEFT": -1 + 0j, "D": 1 + 0j, "RIGHT": 1 + 0j}
TURN = {"J": -1, "K": 1}
FIRE = {"SPACE", "MOUSE"}
KEYS = {*DRIVE, *TURN, *FIRE}
_TURN_RATE, _MOST_OFF = 1.0, 0.6  # radians a second, and radians
_TAP_KEPT = 0.2  # seconds: a click just before the gun is loaded still fires


class Controls:
    """The turret follows the mouse. Without one it follows the enemy, and J and K swing it to either side."""

    def __init__(self) -> None:
        self.held: set[str] = set()
        self.pointer: complex | None = None
        self._off = self._tap = 0.0

    def press(self, key: str) -> None:
        self.held.add(key)
        if key in FIRE:
            self._tap = _TAP_KEPT
        if key in TURN:
            self.pointer = None

    def aim(self, battle: Battle) -> complex:
        if self.pointer is None:
            return direction(battle.enemy.place - battle.player.place) * cmath.rect(1, self._off)
        return direction(self.pointer - battle.player.place)

    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders:
        turn = sum(TURN.get(key, 0) for key in self.held)
        self._off = max(-_MOST_OFF, min(_MOST_OFF, self._off + turn * _TURN_RATE * dt))
        drive = sum({DRIVE.get(key, 0j) for key in self.held}, 0j)
        fire = self._tap > 0 or bool(self.held & FIRE)
        self._tap = 0.0 if is_loaded(tank) else self._tap - dt
        return Orders(direction(drive) if drive else 0j, self.aim(battle), fire)

    def observe(self, battle: Battle, dt: float) -> None:
        """The player has eyes of their own."""
