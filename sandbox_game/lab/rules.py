"""A grid world that can be repainted while agents walk in it."""

import json
import math
import random
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

FLOOR, WALL, GOAL, PIT, ICE, START = ".#GP~S"
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
LARGEST = 24  # rows or columns

Spot = tuple[int, int]  # row from the top, column
Outcome = tuple[float, Spot, float, bool]


@dataclass(frozen=True)
class World:
    """A goal ends the episode. A pit sends the agent back to the start. Ice slips sideways one time in five."""

    rows: tuple[str, ...]
    step_reward: float = -1.0
    goal_reward: float = 10.0
    pit_reward: float = -20.0

    def __post_init__(self) -> None:
        if not 0 < len(self.rows) <= LARGEST or {len(row) for row in self.rows} - {min(len(self.rows[0]), LARGEST)}:
            raise ValueError(f"a world's rows must be equally long, and at most {LARGEST} by {LARGEST}")
        tiles = "".join(self.rows)
        if tiles.count(START) != 1 or set(tiles) - {FLOOR, WALL, GOAL, PIT, ICE, START}:
            raise ValueError("a world has one S, and otherwise only the tiles . # G P ~")
        if not all(math.fabs(reward) <= 1e6 for reward in (self.step_reward, self.goal_reward, self.pit_reward)):
            raise ValueError("a world's rewards must lie within a million of 0")

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        try:
            fields = json.loads(text)
            return cls(tuple(fields.pop("rows")), **fields)
        except TypeError, KeyError, AttributeError, RecursionError, json.JSONDecodeError:
            raise ValueError("it is not a Lab world") from None

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    @property
    def start(self) -> Spot:
        return divmod("".join(self.rows).index(START), len(self.rows[0]))

    def tile(self, spot: Spot) -> str:
        row, column = spot
        return self.rows[row][column] if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0]) else WALL

    def spots(self) -> list[Spot]:
        return [(row, column) for row in range(len(self.rows)) for column in range(len(self.rows[0]))]

    def painted(self, spot: Spot, tile: str) -> Self:
        """This world with one tile changed. The start can be moved, but not painted over."""
        if spot == self.start:
            return self
        rows = [row.replace(START, FLOOR) if tile == START else row for row in self.rows]
        rows[spot[0]] = rows[spot[0]][: spot[1]] + tile + rows[spot[0]][spot[1] + 1 :]
        return replace(self, rows=tuple(rows))

    def transitions(self) -> dict[Spot, dict[str, list[Outcome]]]:
        """The rules, as `brain.solve` takes them, for every spot that an agent can stand on."""
        spots = [spot for spot in self.spots() if self.tile(spot) in (FLOOR, ICE, START)]
        return {spot: {move: self._outcomes(spot, move) for move in MOVES} for spot in spots}

    def _outcomes(self, spot: Spot, move: str) -> list[Outcome]:
        down, right = MOVES[move]
        slips = [(0.8, down, right), (0.1, right, down), (0.1, -right, -down)]
        outcomes: list[Outcome] = []
        for chance, rows, columns in slips if self.tile(spot) == ICE else [(1.0, down, right)]:
            target = spot[0] + rows, spot[1] + columns
            tile = self.tile(target)
            reward = {GOAL: self.goal_reward, PIT: self.pit_reward}.get(tile, self.step_reward)
            outcomes.append((chance, {WALL: spot, PIT: self.start}.get(tile, target), reward, tile == GOAL))
        return outcomes


class Walk:
    """One agent's place in a world, with Gymnasium's `reset` and `step`."""

    def __init__(self, world: World, seed: int | None = None) -> None:
        self._rng = random.Random(seed)
        self.spot = world.start
        self.repaint(world)

    def repaint(self, world: World) -> bool:
        """Change the world. Returns False if the agent's spot was built over, so that it must start again."""
        self._start, self._rules = world.start, world.transitions()
        return self.spot in self._rules

    def reset(self, *, seed: int | None = None) -> tuple[Spot, dict[str, Any]]:
        if seed is not None:
            self._rng.seed(seed)
        self.spot = self._start
        return self.spot, {}

    def step(self, move: str) -> tuple[Spot, float, bool, bool, dict[str, Any]]:
        outcomes = self._rules[self.spot][move]
        if len(outcomes) > 1:
            outcomes = self._rng.choices(outcomes, [outcome[0] for outcome in outcomes])
        _, self.spot, reward, ended = outcomes[0]
        return self.spot, reward, ended, False, {}


CLIFF = World(("." * 12,) * 3 + ("SPPPPPPPPPPG",), step_reward=-1, goal_reward=-1, pit_reward=-100)
DYNA_MAZE = World((".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", "........."), 0, 1, -1)
RINK = World(
    ("......#....G", ".##...#.~~..", ".#..~~~~~P..", ".#..~~P~~...", "....~~~~..#.", ".##....P..#.", "S.........#.")
)
PRESETS = {"rink": RINK, "cliff": CLIFF, "maze": DYNA_MAZE}
