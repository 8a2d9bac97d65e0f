"""Self-play at tic-tac-toe for 40 seconds, then a search of every line of play for a loss."""

from functools import cache

import numpy as np
import pettingzoo

import brain

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def trained(seed, **budget):
    env, policy = pettingzoo.make("aec", "classic/tictactoe-v3"), brain.QTable(9, seed=seed)
    brain.self_play(
        {seat: brain.OfflineController(policy, planning=5) for seat in env.possible_agents}, env, seed=seed, **budget
    )
    return policy


def lost_lines(policy):
    """From either seat, against every reply, whichever of its equally good moves the policy takes."""

    @cache
    def losses(mine, theirs, my_turn):
        if any(theirs.issuperset(line) for line in LINES):
            return 1
        free = sorted(set(range(9)) - mine - theirs)
        if not free or any(mine.issuperset(line) for line in LINES):
            return 0
        if not my_turn:
            return sum(losses(mine, theirs | {cell}, True) for cell in free)
        values = policy.values(np.array([[cell in mine, cell in theirs] for cell in range(9)], int).reshape(3, 3, 2))
        return sum(losses(mine | {cell}, theirs, False) for cell in free if values[cell] == values[free].max())

    return sum(losses(frozenset(), frozenset(), first) for first in (True, False))


if __name__ == "__main__":
    for seed in range(3):
        policy = trained(seed, seconds=40)
        print(f"seed {seed}: {policy.decisions:,} moves, {lost_lines(policy)} lines lost", flush=True)
