"""The learning commander: one controller gives every order of its side."""

from dataclasses import dataclass

import brain

from ..saves import Kind, Shape
from .facts import ACTIONS, FEATURES, describe, sense
from .rules import Battle, Order, Tile

KIND = Kind("skirmish", Shape(ACTIONS, FEATURES))
_GAMMA = 0.9
_HEALTH, _UNIT = 0.03, 0.15  # for each point of health, and each unit, by which its lead grows; a win is worth 1
_STAND_OFF, _OPENING = 0.03, 3  # each order's cost while level after so many rounds, or it would wait for ever


def blank(seed: int | None = None) -> brain.DQN:
    return brain.DQN(ACTIONS, FEATURES, gamma=_GAMMA, seed=seed)


def recruit(seed: int | None = None) -> brain.DQN:
    """It learns between frames, where a gradient step over so many orders is dear."""
    return brain.DQN(ACTIONS, FEATURES, gamma=_GAMMA, seed=seed, train_every=3)


class Commander:
    def __init__(self, npc: brain.Controller, side: int) -> None:
        self.npc, self._side, self._standing = npc, side, 0.0

    def __call__(self, battle: Battle) -> Order:
        order: Order = self.npc.tick(sense(battle), self._gain(battle), legal=describe(battle))
        self.npc.reward(-_STAND_OFF * (battle.round > _OPENING and not battle.lead(self._side)))
        return order

    def finish(self, battle: Battle) -> None:
        lead = battle.lead(self._side)
        self.npc.end(self._gain(battle) + (lead > 0) - (lead < 0))
        self._standing = 0.0

    def _gain(self, battle: Battle) -> float:
        units = sum([1 if unit.side == self._side else -1 for unit in battle.units if unit.health])
        before, self._standing = self._standing, _HEALTH * battle.lead(self._side) + _UNIT * units
        return self._standing - before


@dataclass(frozen=True)
class Thoughts:
    """What a policy makes of the actor's orders."""

    values: dict[Order, float]
    best: Order

    @classmethod
    def of(cls, policy: brain.Policy, battle: Battle) -> Thoughts:
        orders = describe(battle)
        values = dict(zip(orders, policy.values(sense(battle), orders).tolist(), strict=True))
        return cls(values, max(values, key=values.__getitem__))

    def by_tile(self) -> dict[Tile, float]:
        """The best that can be done from each."""
        return {order.tile: self.values[order] for order in sorted(self.values, key=self.values.__getitem__)}

    def by_target(self) -> dict[int, float]:
        ranked = sorted(self.values, key=self.values.__getitem__)
        return {order.target: self.values[order] for order in ranked if order.target is not None}
