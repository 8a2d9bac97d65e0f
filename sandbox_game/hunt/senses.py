"""What a hunter senses. A policy reads the senses that it names, so packs with fewer play on the same ones."""

from __future__ import annotations

from typing import Any

import brain

from . import tactics
from .rules import HUNTERS, Chase

RANKS = ["nearest", "middle", "farthest"]
FEATURES = {
    "rank": RANKS,
    "my side taken": bool,  # a nearer teammate is already coming from the side that I am on
    "far side taken": bool,
    "way round": brain.Bins.at(11),  # how many steps longer it is to the player's other side
    "first to gem": bool,
    "hems in most": [None, *tactics.TACTICS],  # the tactic whose next step leaves the player least ground, if any
}

Senses = dict[str, Any]


def sense(chase: Chase) -> tuple[list[Senses], list[dict[str, int]]]:
    """For each hunter, its senses, and the cell that each tactic would take it to."""
    via, to_gem = chase.maze.via[chase.player], chase.maze.distance[chase.nearest_gem()]
    ground, steps = chase.maze.ground(chase.player), tactics.steps(chase)
    states: list[Senses] = [{}] * HUNTERS
    taken, cells = set(), list(chase.hunters)
    for rank, hunter in zip(RANKS, chase.ranking(), strict=True):
        cell = chase.hunters[hunter]
        near, far, *_ = chase.sides(hunter)
        free = ground[cells[hunter - 1]] & ground[cells[hunter - 2]]
        left = {tactic: (free & ground[step]).bit_count() for tactic, step in steps[hunter].items()}
        tightest = min(left, key=left.__getitem__)
        states[hunter] = {
            "rank": rank,
            "my side taken": near in taken,
            "far side taken": far in taken,
            "way round": min(via[far][cell] - via[near][cell], 40),
            "first to gem": to_gem[cell] < to_gem[chase.player],
            "hems in most": tightest if left[tightest] < max(left.values()) else None,
        }
        taken.add(near)
        cells[hunter] = steps[hunter][tightest]  # where the farther hunters expect it to go
    return states, steps
