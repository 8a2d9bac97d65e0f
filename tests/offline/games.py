"""Small games with loops of their own."""

import random

import brain

SIDES = ["left", "right"]


def table(**settings):
    return brain.QTable(SIDES, {"side": bool}, seed=0, **settings)


def network(**settings):
    return brain.DQN(SIDES, {"side": bool}, hidden=(8,), seed=0, **settings)


def doors(npc, seed):
    """Five turns, each of which pays 1 for the side that is shown."""
    rolls = random.Random(seed)
    for _ in range(5):
        side = rolls.random() < 0.5
        npc.reward(npc.tick([side]) == SIDES[side])
    npc.end()


def doors_for_each(npcs, seed):
    for npc in npcs:
        doors(npc, seed)


def doors_for_a_crowd(crowd, seed):
    rolls = random.Random(seed)
    for _ in range(5):
        sides = [rolls.random() < 0.5 for _ in crowd]
        actions = crowd.tick([[side] for side in sides])
        for npc, side, action in zip(crowd, sides, actions, strict=True):
            npc.reward(float(action == side))
    crowd.end(range(len(crowd)))


def knows_the_doors(policy):
    return [policy.best([side]) for side in (False, True)] == SIDES
