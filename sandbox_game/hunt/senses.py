"""What a hunter that chooses among tactics senses. A policy reads the senses that it names."""

from typing import Any

import brain

from .rules import HUNTERS, Chase

RANKS = ["nearest", "middle", "farthest"]
FEATURES = {
    "rank": RANKS,
    "my side taken": bool,  # a nearer teammate is already coming from the side that I am on
    "far side taken": bool,
    "way round": brain.Bins.at(11),  # how many steps longer it is to the player's other side
    "first to gem": bool,
}

Senses = dict[str, Any]


def sense(chase: Chase) -> list[Senses]:
    """For each hunter."""
    via, to_gem = chase.maze.via[chase.player], chase.maze.distance[chase.nearest_gem()]
    states: list[Senses] = [{}] * HUNTERS
    taken = set()
    for rank, hunter in zip(RANKS, chase.ranking(), strict=True):
        cell = chase.hunters[hunter]
        near, far, *_ = chase.sides(hunter)
        states[hunter] = {
            "rank": rank,
            "my side taken": near in taken,
            "far side taken": far in taken,
            "way round": min(via[far][cell] - via[near][cell], 40),
            "first to gem": to_gem[cell] < to_gem[chase.player],
        }
        taken.add(near)
    return states
