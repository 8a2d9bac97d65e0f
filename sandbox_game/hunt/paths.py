"""What a hunter that chooses its next cell knows: lengths of paths, and no tactics.

The player's sides are their exits. They are listed by how far off the hunter's teammates are, the farthest first.
"""

from collections.abc import Sequence

import brain

from .rules import Chase

_SIDES = "open side", "second side", "third side"
_LONGEST = 50  # steps; also where there is no way, or no such side

FEATURES = dict.fromkeys(
    ["rank", "to player", "player to gem", "player to junction", *[f"team to {side}" for side in _SIDES]], float
)
ACTIONS = brain.OneOf(
    dict.fromkeys(["nearer", "nearer gem", "nearer junction", "from teammate"], float)
    | dict.fromkeys([f"{fact} {side}" for fact in ("to", "nearer") for side in _SIDES], float)
)

Lengths = tuple[int, ...]


def view(chase: Chase, hunter: int, places: Sequence[int]) -> tuple[Lengths, dict[int, Lengths]]:
    """Its senses, and a description of each cell next to it. "Nearer" is by how much the step shortens a way.

    places: the hunters' cells. Those who have already chosen stand on their new ones, or three who start together
    would never part.
    """
    maze, here = chase.maze, chase.hunters[hunter]
    first, second = places[hunter - 1], places[hunter - 2]
    via = maze.via[chase.player]
    team = {side: min(steps[first], steps[second], _LONGEST) for side, steps in via.items()}
    sides = sorted(team, key=team.__getitem__, reverse=True)[: len(_SIDES)]
    missing = len(_SIDES) - len(sides)
    to_player, to_gem = maze.distance[chase.player], maze.distance[chase.nearest_gem()]
    to_junction = maze.distance[maze.corridor(chase.player, sides[0])[-1]]  # the one beyond the open side
    senses = chase.ranking().index(hunter), to_player[here], to_gem[chase.player], to_junction[chase.player]
    cells = {}
    for cell in maze.exits[here]:
        nearer = [steps[here] - steps[cell] for steps in (to_player, to_gem, to_junction)]
        from_teammate = min(maze.distance[cell][first], maze.distance[cell][second])
        lengths = [min(via[side][cell], _LONGEST) for side in sides]
        gains = [max(-1, min(via[side][here], _LONGEST) - length) for side, length in zip(sides, lengths, strict=True)]
        cells[cell] = *nearer, from_teammate, *lengths, *[_LONGEST] * missing, *gains, *[0] * missing
    return (*senses, *[team[side] for side in sides], *[0] * missing), cells
