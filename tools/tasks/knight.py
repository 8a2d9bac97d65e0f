"""A knight picks which of four foes to strike, and is paid only for a win. The right order wins 61% of fights."""

import random

import brain

FOE = {"health": float, "damage": float}
ACTIONS, FEATURES = brain.OneOf(FOE), {"health": float, "foes": brain.Many(FOE)}


def play(npc, seed):
    dice, health = random.Random(seed), 50
    foes = {name: {"health": dice.randint(1, 4), "damage": dice.randint(1, 5)} for name in "abcd"}
    while foes and health > 0:
        target = npc.tick({"health": health, "foes": list(foes.values())}, legal=foes)
        foes[target]["health"] -= 1
        foes = {name: each for name, each in foes.items() if each["health"]}
        health -= sum(each["damage"] for each in foes.values())
    npc.end(reward=health > 0)
    return health > 0
