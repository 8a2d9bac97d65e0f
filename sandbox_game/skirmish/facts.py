"""What a commander knows: facts that a player can read off the screen. The scripts have the same."""

from typing import NamedTuple

import brain

from .rules import COVER, ROCK, SAND, Battle, Order, Tile, Unit, distance

_VIEW = range(-2, 3)  # tiles round the actor
_ALONE = 8  # the distance to the nearest friend, for a unit that has none
_STATS = "health", "move", "reach", "damage", "splash", "healing"


class Facts(NamedTuple):
    """Of one order."""

    cover: bool
    nearest_foe: int
    nearest_friend: int
    threats: int
    """Foes, left standing by the order, whose move and reach add up to the distance."""
    threat: int
    """The damage that those do."""
    dealt: int = 0
    kills: int = 0
    healed: int = 0
    target_left: int = 0
    """Its health afterwards."""
    target_damage: int = 0
    target_reach: int = 0
    target_healing: int = 0
    target_waits: int = 0
    """Turns until it acts."""


ACTIONS = brain.OneOf({name: bool if name == "cover" else float for name in Facts._fields})
FEATURES = dict.fromkeys([*_STATS, "round", "lead"], float) | {
    "units": brain.Many({"friend": bool, "guarding": bool} | dict.fromkeys(["distance", "waits", *_STATS], float)),
    "ground": brain.Grid((len(_VIEW), len(_VIEW)), SAND + COVER + ROCK),
}


def sense(battle: Battle) -> tuple[object, ...]:
    actor, *others = battle.living()
    (x, y), forward = actor.tile, 1 - 2 * actor.side  # each side sees the map from its own edge
    units = [
        (unit.side == actor.side, unit.guarding, distance(unit.tile, actor.tile), waits, *_stats(unit))
        for waits, unit in enumerate(others)
    ]
    ground = ["".join([battle.ground.get((x + forward * dx, y + forward * dy), ROCK) for dx in _VIEW]) for dy in _VIEW]
    return *_stats(actor), battle.round, battle.lead(actor.side), units, ground


def describe(battle: Battle) -> dict[Order, Facts]:
    """Every legal order."""
    actor, *others = battle.living()
    foes = [unit for unit in others if unit.side != actor.side]
    friends = [unit.tile for unit in others if unit.side == actor.side]
    deeds: dict[int, tuple[list[Unit], tuple[int, ...]]] = {}
    orders = {}
    for tile in battle.paths():
        near = min([distance(tile, foe.tile) for foe in foes]), min([_ALONE, *[distance(tile, at) for at in friends]])
        cover, threats = battle.ground[tile] == COVER, _threats(tile, foes)
        orders[Order(tile)] = Facts(cover, *near, len(threats), sum([foe.role.damage for foe in threats]))
        for target in battle.targets(tile):
            if target not in deeds:
                deeds[target] = _deed(battle, target, others)
            killed, deed = deeds[target]
            left = [foe.role.damage for foe in threats if foe not in killed]
            orders[Order(tile, target)] = Facts(cover, *near, len(left), sum(left), *deed)
    return orders


def _stats(unit: Unit) -> tuple[int, ...]:
    return unit.health, *unit.role[2:]


def _threats(tile: Tile, foes: list[Unit]) -> list[Unit]:
    return [foe for foe in foes if distance(tile, foe.tile) <= foe.role.move + foe.role.reach]


def _deed(battle: Battle, target: int, queue: list[Unit]) -> tuple[list[Unit], tuple[int, ...]]:
    """Whom it kills, and the facts from `dealt` on."""
    effects = battle.effects(target)
    unit, change = effects[0]
    killed = [hit for hit, own in effects if hit.health + own == 0]
    dealt, role = -sum([min(own, 0) for _, own in effects]), unit.role
    about = unit.health + change, role.damage, role.reach, role.healing, queue.index(unit)
    return killed, (dealt, len(killed), max(change, 0), *about)
