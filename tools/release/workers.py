"""A script with no `__main__` guard, whose closure is pretrained by two workers. It prints the score."""

import random

import brain


def game(turns):
    def play(npc, seed):
        rng = random.Random(seed)
        for _ in range(turns):
            npc.reward((npc.tick([x := rng.random()]) == (x > 0.5)) / turns)
        npc.end()

    return play


policy = brain.DQN(2, 1, seed=0)
brain.train(brain.OfflineController(policy), game(10), steps=600, seed=0, workers=2)
score = brain.evaluate(policy, game(10), episodes=20, seed=0).mean
assert score > 0.9
print(f"two workers pretrained it to {score:.2f}")
