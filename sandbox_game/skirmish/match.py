"""Battle after battle in real time: whose turn it is, and how far the order in hand has been acted out."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import brain

from .commander import Commander, Thoughts
from .rules import ENEMY, PLAYER, Battle, Order, Tile, Unit

STEP, STRIKE, PONDER, FADE = 0.16, 0.4, 0.8, 1.1  # seconds
Phase = Literal["choosing", "pondering", "walking", "striking", "over"]


@dataclass
class Change:
    """Of a unit's health, for showing."""

    unit: Unit
    amount: int
    age: float = 0.0


class Match:
    """on_event hears "hit", "heal", "fall", "won" and "lost"."""

    phase: Phase
    waited: float
    paths: dict[Tile, list[Tile]]
    picked: Tile | None
    order: Order

    def __init__(self, commander: Commander, on_event: Callable[[str], None], seed: int | None = None) -> None:
        self.commander, self._on_event, self._rng = commander, on_event, random.Random(seed)
        self.difficulty: brain.Difficulty | None = None
        self.won = self.lost = 0
        self.next_battle()

    def next_battle(self) -> None:
        self.battle = Battle(self._rng.getrandbits(64), stranger=self._rng.random() < 0.2)
        self.changes: list[Change] = []
        self._begin_turn()

    def pick(self, tile: Tile) -> None:
        """The player's click: on a tile to stand on, then on a target, or on the unit itself to guard."""
        if self.phase != "choosing":
            return
        battle, stand = self.battle, self.picked or self.battle.actor.tile
        target = next((at for at, unit in enumerate(battle.units) if unit.health and unit.tile == tile), None)
        if target in battle.targets(stand):
            self._give(Order(stand, target))
        elif tile == self.picked:
            self.guard()
        elif tile in self.paths:
            self.picked = tile

    def guard(self) -> None:
        if self.phase == "choosing":
            self._give(Order(self.picked or self.battle.actor.tile))

    def update(self, dt: float) -> None:
        self.waited += dt
        for change in self.changes:
            change.age += dt
        self.changes = [change for change in self.changes if change.age < FADE]
        if self.phase == "pondering" and self.waited >= PONDER:
            self._give(self.commander(self.battle))
        elif self.phase == "walking" and self.waited >= STEP * (len(self.paths[self.order.tile]) - 1):
            self.phase, self.waited = "striking", 0.0
        elif self.phase == "striking" and self.waited >= STRIKE:
            self._land()

    def place_of(self, unit: Unit) -> tuple[float, float]:
        """In tiles."""
        if unit is not self.battle.actor or self.phase not in ("walking", "striking"):
            return unit.tile
        path = self.paths[self.order.tile]
        along = min(self.waited / STEP if self.phase == "walking" else len(path), len(path) - 1)
        (x, y), (to_x, to_y) = path[int(along)], path[min(int(along) + 1, len(path) - 1)]
        return x + (to_x - x) * (along % 1), y + (to_y - y) * (along % 1)

    def _begin_turn(self) -> None:
        battle = self.battle
        self.phase, self.waited = "choosing" if battle.actor.side == PLAYER else "pondering", 0.0
        self.paths, self.order = battle.paths(), Order(battle.actor.tile)
        self.picked = None
        self.thoughts = Thoughts.of(self.commander.npc.policy, battle)

    def _give(self, order: Order) -> None:
        self.order, self.phase, self.waited = order, "walking", 0.0

    def _land(self) -> None:
        battle = self.battle
        effects = battle.effects(self.order.target)
        battle.play(self.order)
        self.changes += [Change(unit, amount) for unit, amount in effects]
        if effects:
            fell = any(not unit.health for unit, _ in effects)
            self._on_event("fall" if fell else "heal" if effects[0][1] > 0 else "hit")
        if not battle.over:
            self._begin_turn()
            return
        self.commander.finish(battle)
        lead = battle.lead(ENEMY)
        self.phase, self.waited = "over", 0.0
        self.won, self.lost = self.won + (lead < 0), self.lost + (lead > 0)
        self._on_event("won" if lead < 0 else "lost")
        if self.difficulty and lead:
            self.difficulty.record(lead < 0)
