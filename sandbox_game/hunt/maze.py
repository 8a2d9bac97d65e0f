"""A maze with loops and no dead ends, and the walking distances in it."""

import random

import numpy as np

WIDTH, HEIGHT = 21, 15
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
FAR = 999

Spot = tuple[int, int]


class Maze:
    """Open cells are numbered; `spots[cell]` is where one lies."""

    def __init__(self, seed: int) -> None:
        self.spots = sorted(_carve(random.Random(seed)))
        self.cells = {spot: cell for cell, spot in enumerate(self.spots)}
        self.exits = [
            [self.cells[x + dx, y + dy] for dx, dy in DIRECTIONS if (x + dx, y + dy) in self.cells]
            for x, y in self.spots
        ]
        ways = [(cell, side) for cell, exits in enumerate(self.exits) for side in exits]
        lengths = self._walk(ways)
        self.via: list[dict[int, list[int]]] = [{} for _ in self.spots]
        """`via[cell][side][start]`: the steps from `start` to `cell`, entering it from its exit `side`."""
        for (cell, side), row in zip(ways, lengths.tolist(), strict=True):
            self.via[cell][side] = row
        firsts = np.cumsum([0, *map(len, self.exits[:-1])])
        self._distances = np.minimum.reduceat(lengths, firsts)
        self.distance: list[list[int]] = self._distances.tolist()
        self._nearer: dict[int, list[int]] = {}

    def ground(self, runner: int) -> list[int]:
        """For each cell, the cells that a runner reaches before someone there does, as the bits of a number."""
        if runner not in self._nearer:
            rows = np.packbits(self._distances[runner] < self._distances, axis=1)
            self._nearer[runner] = list(map(int.from_bytes, rows.view(f"V{rows.shape[1]}")[:, 0].tolist()))
        return self._nearer[runner]

    def towards(self, start: int, lengths: list[int], habit: int) -> int:
        """The next cell on the way that `lengths` measures. Walkers of different habit part where ways tie."""
        exits = self.exits[start]
        return min(reversed(exits) if habit % 2 else exits, key=lengths.__getitem__)

    def beyond(self, came_from: int, cell: int) -> int:
        """The next cell for someone who keeps going: straight on where possible."""
        (x0, y0), (x, y) = self.spots[came_from], self.spots[cell]
        straight = self.cells.get((2 * x - x0, 2 * y - y0), cell)
        return straight if straight != cell else next(side for side in self.exits[cell] if side != came_from)

    def corridor(self, start: int, side: int) -> list[int]:
        """The cells from `side`, walking away from `start`, up to and including the next junction."""
        path = [start, side]
        while len(self.exits[path[-1]]) == 2:
            first, second = self.exits[path[-1]]
            path.append(second if first == path[-2] else first)
        return path[1:]

    def _walk(self, ways: list[tuple[int, int]]) -> np.ndarray:
        """A breadth-first search per way, all at once."""
        exits = np.array([(sides * 2)[:4] for sides in self.exits]).T
        lengths = np.full((len(self.spots), len(ways)), FAR, np.int16)
        cells, sides = np.array(ways).T
        each = np.arange(len(ways))
        lengths[cells, each], lengths[sides, each] = 0, 1
        front, steps = lengths == 1, 1
        while front.any():
            steps += 1
            front = front[exits].any(axis=0) & (lengths == FAR)
            lengths[front] = steps
        return lengths.T


def _carve(rng: random.Random) -> set[Spot]:
    rooms = [(x, y) for x in range(1, WIDTH, 2) for y in range(1, HEIGHT, 2)]

    def doors(room: Spot) -> list[tuple[Spot, Spot]]:
        x, y = room
        steps = [(dx, dy) for dx, dy in DIRECTIONS if 0 < x + 2 * dx < WIDTH and 0 < y + 2 * dy < HEIGHT]
        return [((x + dx, y + dy), (x + 2 * dx, y + 2 * dy)) for dx, dy in steps]

    trail = [rng.choice(rooms)]
    carved = set(trail)
    while trail:
        if unvisited := [door for door in doors(trail[-1]) if door[1] not in carved]:
            door, room = rng.choice(unvisited)
            carved |= {door, room}
            trail.append(room)
        else:
            trail.pop()
    for room in rooms:
        shut = [door for door, _ in doors(room) if door not in carved]
        dead_end = len(doors(room)) - len(shut) == 1
        if shut and (dead_end or rng.random() < 0.15):
            carved.add(rng.choice(shut))
    return carved
