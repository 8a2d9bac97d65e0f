"""What a hunter can do. Each tactic is simple and ignores the rest of the pack: teamwork is what is learned."""

from collections.abc import Callable, Sequence

from .maze import FAR
from .rules import HUNTERS, Chase

Hunting = Callable[[Chase], Sequence[int]]
"""Given a chase, the cell that each hunter steps to."""


def _straight(chase: Chase, hunter: int) -> list[int]:
    return chase.maze.distance[chase.player]


def _round(chase: Chase, hunter: int) -> list[int]:
    return chase.maze.via[chase.player][chase.sides(hunter)[1]]


def _ahead(chase: Chase, hunter: int) -> list[int]:
    maze = chase.maze
    path = [chase.player, *maze.corridor(chase.player, maze.beyond(chase.came_from, chase.player))]
    if len(path) <= 4:  # the player will be past so near a junction before anyone gets there
        path = maze.corridor(path[-1], maze.beyond(path[-2], path[-1]))
    return maze.distance[path[-1]]


def _gem(chase: Chase, hunter: int) -> list[int]:
    return chase.maze.distance[chase.nearest_gem()]


TACTICS = {"chase": _straight, "go round": _round, "cut ahead": _ahead, "guard gem": _gem}


def step(chase: Chase, hunter: int, tactic: str) -> int:
    """The hunter's next cell."""
    return _follow(chase, hunter, TACTICS[tactic](chase, hunter))


def _follow(chase: Chase, hunter: int, lengths: list[int]) -> int:
    """One that can pounce does; one that has arrived, or has no way, gives chase."""
    cell, straight = chase.hunters[hunter], _straight(chase, hunter)
    if straight[cell] == 1 or lengths[cell] in (0, FAR):
        lengths = straight
    return chase.maze.towards(cell, lengths, hunter)


def fixed(tactics: Sequence[str]) -> Hunting:
    """Each hunter keeps one tactic."""
    return lambda chase: [step(chase, hunter, tactic) for hunter, tactic in enumerate(tactics)]


def flanking(chase: Chase) -> list[int]:
    """The script to beat: nearest first, each hunter takes the closest of the player's
    exits that no teammate has taken. One that finds them all taken cuts ahead."""
    via, cells, taken = chase.maze.via[chase.player], [0] * HUNTERS, set()
    for hunter in chase.ranking():
        cell = chase.hunters[hunter]
        free = [side for side in chase.sides(hunter) if side not in taken and via[side][cell] < FAR]
        if free and cell not in via:
            taken.add(free[0])
            cells[hunter] = chase.maze.towards(cell, via[free[0]], hunter)
        else:
            taken.add(cell)
            cells[hunter] = step(chase, hunter, "cut ahead")
    return cells


def tightest(chase: Chase) -> list[str | None]:
    """For each hunter, the tactic whose next step leaves the player least ground; None where all are alike."""
    ground, cells = chase.maze.ground(chase.player), list(chase.hunters)
    found: list[str | None] = [None] * HUNTERS
    for hunter in chase.ranking():
        free = ground[cells[hunter - 1]] & ground[cells[hunter - 2]]
        steps = {tactic: step(chase, hunter, tactic) for tactic in TACTICS}
        left = {tactic: (free & ground[cell]).bit_count() for tactic, cell in steps.items()}
        least = min(left, key=left.__getitem__)
        found[hunter] = least if left[least] < max(left.values()) else None
        cells[hunter] = steps[least]  # where the farther hunters expect it to go
    return found


def hemming(chase: Chase) -> list[int]:
    """The best script that we could write."""
    return [step(chase, hunter, tactic or "chase") for hunter, tactic in enumerate(tightest(chase))]
