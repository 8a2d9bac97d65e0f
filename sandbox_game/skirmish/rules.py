"""One battle: two squads on a small map. In its turn a unit moves, and then attacks, heals or guards."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

WIDTH, HEIGHT = 10, 7
SAND, COVER, ROCK = ".", "c", "#"
ROUNDS = 12  # then the squad with more health left wins
SHELTER, GUARD = 2, 1  # taken off a shot at someone in cover, and off any blow to someone on guard
SQUADS = 3, 4, 5
PLAYER, ENEMY = 0, 1

Tile = tuple[int, int]


class Role(NamedTuple):
    name: str
    health: int
    move: int
    reach: int
    damage: int
    splash: int = 0
    """To the foes beside its target."""
    healing: int = 0


ROLES = (
    Role("knight", health=13, move=3, reach=1, damage=5),
    Role("archer", health=8, move=3, reach=4, damage=4),
    Role("mage", health=7, move=2, reach=3, damage=3, splash=2),
    Role("medic", health=9, move=3, reach=2, damage=2, healing=4),
)
STRANGER = Role("ghoul", health=10, move=4, reach=1, damage=4, splash=1)
"""No commander is trained with it."""


@dataclass(eq=False, slots=True)
class Unit:
    role: Role
    side: int
    tile: Tile
    health: int
    guarding: bool = False


class Order(NamedTuple):
    tile: Tile
    target: int | None = None
    """The place in `Battle.units` of a foe to attack or a friend to heal; None to guard."""


def distance(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


class Battle:
    """The map and the squads are the same from both sides. Units act in the order of `units`."""

    def __init__(self, seed: int, sizes: Sequence[int] = SQUADS, stranger: bool = False) -> None:
        rng = random.Random(seed)
        self.ground = _terrain(rng)
        roles = [rng.choice(ROLES) for _ in range(rng.choice(sizes))]
        roles[0] = STRANGER if stranger else rng.choice(ROLES[:2])  # so that no squad is all medics
        tiles = rng.sample([(x, y) for x in (0, 1) for y in range(HEIGHT)], len(roles))
        first = rng.randrange(2)
        self.units = [
            Unit(role, side, _opposite(tile) if side else tile, role.health)
            for role, tile in zip(roles, tiles, strict=True)
            for side in (first, 1 - first)
        ]
        self.turn, self.round = 0, 1

    @property
    def actor(self) -> Unit:
        return self.units[self.turn]

    @property
    def over(self) -> bool:
        return self.round > ROUNDS or not (self.health(PLAYER) and self.health(ENEMY))

    def health(self, side: int) -> int:
        return sum([unit.health for unit in self.units if unit.side == side])

    def lead(self, side: int) -> int:
        """Above 0 if that side is ahead, or has won."""
        return self.health(side) - self.health(1 - side)

    def living(self) -> list[Unit]:
        """In the order in which they will act, the actor first."""
        return [unit for unit in self.units[self.turn :] + self.units[: self.turn] if unit.health]

    def paths(self) -> dict[Tile, list[Tile]]:
        """The way to each tile that the actor can reach. Rocks and other units are in the way."""
        start, taken = self.actor.tile, {unit.tile for unit in self.units if unit.health}
        paths, front = {start: [start]}, [start]
        for _ in range(self.actor.role.move):
            last, front = front, []
            for x, y in last:
                for tile in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                    if tile not in paths and tile not in taken and self.ground.get(tile, ROCK) != ROCK:
                        paths[tile] = [*paths[x, y], tile]
                        front.append(tile)
        return paths

    def targets(self, tile: Tile) -> list[int]:
        """Those that the actor can attack or heal from there."""
        actor = self.actor
        reach, heals = actor.role.reach, actor.role.healing
        return [
            at
            for at, unit in enumerate(self.units)
            if unit.health
            and (unit.side != actor.side or (heals and unit is not actor and unit.health < unit.role.health))
            and distance(tile, unit.tile) <= reach
        ]

    def orders(self) -> list[Order]:
        return [Order(tile, target) for tile in self.paths() for target in (None, *self.targets(tile))]

    def effects(self, target: int | None) -> list[tuple[Unit, int]]:
        """Whose health the actor's ability would change, and by how much."""
        if target is None:
            return []
        role, unit = self.actor.role, self.units[target]
        if unit.side == self.actor.side:
            return [(unit, min(role.healing, unit.role.health - unit.health))]
        shelter = SHELTER * (role.reach > 1 and self.ground[unit.tile] == COVER)
        blows = [(unit, role.damage - shelter)]
        if role.splash:
            beside = [other for other in self.living() if distance(other.tile, unit.tile) == 1]
            blows += [(other, role.splash) for other in beside if other.side == unit.side]
        return [(hit, -min(hit.health, max(1, blow - GUARD * hit.guarding))) for hit, blow in blows]

    def play(self, order: Order) -> None:
        actor = self.actor
        actor.tile, actor.guarding = order.tile, order.target is None
        for unit, change in self.effects(order.target):
            unit.health += change
        while True:
            self.turn = (self.turn + 1) % len(self.units)
            self.round += self.turn == 0
            if self.actor.health:
                return


def _opposite(tile: Tile) -> Tile:
    return WIDTH - 1 - tile[0], HEIGHT - 1 - tile[1]


def _terrain(rng: random.Random) -> dict[Tile, str]:
    """Six rocks cannot close a map that is seven tiles high."""
    ground = {(x, y): SAND for x in range(WIDTH) for y in range(HEIGHT)}
    middle = [(x, y) for x in range(2, WIDTH // 2) for y in range(HEIGHT)]
    for tile, kind in zip(rng.sample(middle, 8), ROCK * 3 + COVER * 5, strict=True):
        ground[tile] = ground[_opposite(tile)] = kind
    return ground
