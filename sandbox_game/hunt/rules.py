"""One chase, from the start to a capture. The same rules serve play, training and scoring."""

import random
from collections.abc import Callable, Sequence

from .maze import Maze

HUNTERS = 3
GEMS = 5
TIME_LIMIT = 300  # ticks, for scripted players
REST_EVERY = 5  # hunters sit out one tick in five, so they run at 0.8 of the player's speed


class Chase:
    def __init__(self, maze: Maze, seed: int) -> None:
        self.maze = maze
        self.rng = random.Random(seed)
        self.player = self.rng.randrange(len(maze.spots))
        self.came_from = maze.exits[self.player][0]
        steps = maze.distance[self.player]
        far = max(steps) * 0.7
        self.hunters = [self.rng.choice([cell for cell, length in enumerate(steps) if length >= far])] * HUNTERS
        self.gems: list[int] = []
        self.ticks = self.collected = 0
        self.caught = False
        for _ in range(GEMS):
            self._drop_gem()

    def advance(self, cell: int, hunting: Callable[[Chase], Sequence[int]]) -> None:
        """One tick: the player steps to a neighbouring cell or stays, and then the hunters move."""
        self.ticks += 1
        if cell != self.player:
            self.came_from, self.player = self.player, cell
        if cell not in self.hunters:
            if cell in self.gems:
                self.gems.remove(cell)
                self.collected += 1
                self._drop_gem()
            if self.ticks % REST_EVERY:
                self.hunters = list(hunting(self))
        self.caught = cell in self.hunters

    def nearest_gem(self) -> int:
        return min(self.gems, key=self.maze.distance[self.player].__getitem__)

    def sides(self, hunter: int) -> list[int]:
        """The player's exits, by how soon this hunter could come in through each."""
        via, cell = self.maze.via[self.player], self.hunters[hunter]
        return sorted(via, key=lambda side: via[side][cell])

    def ranking(self) -> list[int]:
        """The hunters, nearest to the player first."""
        steps = self.maze.distance[self.player]
        return sorted(range(HUNTERS), key=lambda hunter: steps[self.hunters[hunter]])

    def _drop_gem(self) -> None:
        while (cell := self.rng.randrange(len(self.maze.spots))) in self.gems or self.maze.distance[self.player][
            cell
        ] < 4:
            pass
        self.gems.append(cell)
