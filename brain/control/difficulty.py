"""Tuning NPCs' skill to the player."""

from typing import Protocol

import numpy as np

from ..support.checks import fraction, number, show

# Steps start large, to cross the whole range in a few rounds, and shrink each time the winner changes
# (Kesten's rule). They stay large enough to follow a player who improves.
_FIRST_STEP, _LEAST_STEP = 0.5, 0.1
_TURNS_TO_HALVE = 2


class Skilled(Protocol):
    @property
    def skill(self) -> float: ...
    @skill.setter
    def skill(self, skill: float) -> None: ...


class Difficulty:
    """Moves the `skill` of controllers and crowds so that the player wins `target` of the rounds.

    It starts at the first one's skill.
    """

    __slots__ = "_last", "_npcs", "_skill", "_target", "_turns"

    def __init__(self, *npcs: Skilled, target: float = 0.5) -> None:
        if not npcs or not all(hasattr(npc, "skill") and not isinstance(npc, Difficulty) for npc in npcs):
            raise TypeError(
                f"Difficulty needs controllers or crowds, as in Difficulty(boss, *guards); got {show(npcs)}"
            )
        self.target = target
        self._npcs, self._turns = npcs, 0
        self._last: bool | None = None
        self.skill = npcs[0].skill

    @property
    def target(self) -> float:
        """The share of rounds that the player should win."""
        return self._target

    @target.setter
    def target(self, target: float) -> None:
        if not 0 < number(target, "target") < 1:
            raise ValueError(f"target is the player's share of wins and must lie between 0 and 1, got {target}")
        self._target = float(target)

    @property
    def skill(self) -> float:
        """Where it stands. Keep it in the game's save, and set it on loading."""
        return self._skill

    @skill.setter
    def skill(self, skill: float) -> None:
        self._skill = fraction(skill, "skill")
        for npc in self._npcs:
            npc.skill = self._skill

    def record(self, player_won: bool) -> None:
        """Call it after each round."""
        if not isinstance(player_won, (int, np.bool_, np.integer)) or player_won not in (0, 1):
            raise TypeError(f"player_won must be True or False, got {show(player_won)}")
        won = bool(player_won)
        self._turns += self._last is not None and won != self._last
        self._last = won
        step = max(_LEAST_STEP, _FIRST_STEP / (1 + self._turns / _TURNS_TO_HALVE))
        self.skill = min(1.0, max(0.0, self._skill + step * (won - self._target)))
