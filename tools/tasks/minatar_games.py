"""MinAtar's five games with their defaults, the minimal actions and episodes cut at 3,000 steps.

MinAtar is under the GPL, so it is installed apart: `pip install --no-deps minatar`.
"""

import logging
import sys
from functools import cache
from unittest.mock import patch

import brain

NAMES = ["asterix", "breakout", "freeway", "seaquest", "space_invaders"]
MOST_STEPS = 3000


@cache
def environment(name):
    logging.disable(logging.WARNING)  # it warns that it cannot draw
    with patch.dict(sys.modules, matplotlib=None):  # or it takes a second to import what it would draw with
        from minatar import Environment

        return Environment(name)


def blank(name, flat=False, seed=None):
    """flat: a bool for each cell, in place of a grid."""
    env = environment(name)
    cells = {f"cell {at}": bool for at in range(env.state().size)}
    features = cells if flat else {"screen": brain.Grid(env.state_shape(), bool)}
    return brain.DQN(env.minimal_action_set(), features, seed=seed)


def play(name, npc, seed):
    env = environment(name)
    env.random.seed(seed)
    env.env.random, env.last_action = env.random, 0
    env.reset()
    reward = 0
    for _ in range(MOST_STEPS):
        reward, over = env.act(npc.tick(env.state(), reward))
        if over:
            return npc.end(reward)
    return npc.interrupt(env.state(), reward)
