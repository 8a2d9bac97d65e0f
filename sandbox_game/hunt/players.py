"""Scripted players. Each looks at a chase and returns the cell to step to."""

from collections.abc import Callable

from .rules import Chase

Player = Callable[[Chase], int]


def _threats(chase: Chase) -> dict[int, int]:
    """For each of the player's exits, how far off the nearest hunter is on that side."""
    return {side: min([steps[cell] for cell in chase.hunters]) for side, steps in chase.maze.via[chase.player].items()}


def _for_gems(chase: Chase, safe: list[int], threats: dict[int, int]) -> int:
    if not safe:
        return max(threats, key=threats.__getitem__)
    via = chase.maze.via[chase.player]
    return min(safe, key=lambda side: min([via[side][gem] for gem in chase.gems]))


def _keeping_away(chase: Chase, margin: int) -> int:
    threats = _threats(chase)
    return _for_gems(chase, [side for side, steps in threats.items() if steps > margin], threats)


def collector(chase: Chase) -> int:
    """Goes for gems, and turns away only at the last moment."""
    return _keeping_away(chase, 4)


def coward(chase: Chase) -> int:
    """Goes for gems only while every hunter on that side is far off."""
    return _keeping_away(chase, 12)


def planner(chase: Chase) -> int:
    """Enters a corridor only if it will reach the far junction before any hunter can."""
    maze, threats, safe = chase.maze, _threats(chase), []
    for side in threats:
        path = maze.corridor(chase.player, side)
        hunter_steps = min([maze.distance[path[-1]][cell] for cell in chase.hunters])
        if threats[side] > len(path) and hunter_steps > 0.8 * len(path) + 1:
            safe.append(side)
    return _for_gems(chase, safe, threats)


def wanderer(chase: Chase) -> int:
    """Takes safe turns at random, and never doubles back unless it must."""
    threats = _threats(chase)
    onward = [side for side, steps in threats.items() if steps > 6 and side != chase.came_from]
    return chase.rng.choice(onward) if onward else max(threats, key=threats.__getitem__)


PLAYERS: tuple[Player, ...] = (collector, coward, planner, wanderer)
