"""What a live network must get right, with its defaults: `python -m tools.benchmarks.hard_cases [NAME ...]`."""

import math
import random
import sys
from collections import deque
from itertools import count

import numpy as np

import brain
from tools.benchmarks.suite import SEEDS, in_parallel
from tools.tasks import duel, knight


def flip(seed, age, noise=0.1):
    """A player blocks high or low by their distance and stance, but for one time in ten. At `age` they swap the two.
    Returns the decisions until the policy is right again in nine states of ten."""
    rng, policy = random.Random(seed), brain.DQN(["high", "low"], {"distance": float, "crouching": bool}, seed=seed)
    npc, states = brain.OnlineController(policy), [(rng.uniform(0, 400), rng.random() < 0.5) for _ in range(50)]

    def right(state, flipped):
        return "high" if (state[0] > 200) ^ state[1] ^ flipped else "low"

    for decision in range(age + 5000):
        state = rng.uniform(0, 400), rng.random() < 0.5
        npc.reward((npc.tick(state) == right(state, decision >= age)) ^ (rng.random() < noise))
        if (
            decision >= age
            and decision % 50 == 0
            and sum(policy.best(each) == right(each, True) for each in states) >= 45
        ):
            return decision - age
    return math.inf


def sittings(seed, slim, before=8):
    """Eight sittings of five minutes, saved and loaded between, and then a level with other rules. Returns the
    share of it that is right after one more sitting."""
    rng, policy = random.Random(seed), brain.DQN(3, {"x": float, "level": float}, seed=seed)

    def right(x, level):
        return (int(x // 100) + level) % 3

    for level in [0] * before + [1]:
        policy = brain.from_bytes(policy.to_bytes(slim=slim))
        npc = brain.OnlineController(policy)
        for _ in range(1500):
            x = rng.uniform(0, 300)
            npc.reward(npc.tick((x, level)) == right(x, level))
    return np.mean([policy.best((x, 1)) == right(x, 1) for x in range(5, 300, 10)])


def far_values(seed, rare):
    """The share of small and of large damages for which it blocks just where it should."""
    rng, policy = random.Random(seed), brain.DQN(["take", "block"], {"damage": float}, seed=seed)
    npc, tested = brain.OnlineController(policy), [2, 8, 120, 280] if rare else [0, 1, 2, 3, 50, 100, 1e6]

    def right(damage):
        return "block" if (5 < damage < 200 if rare else damage in (2, 3, 50)) else "take"

    for _ in range(12_000 if rare else 3000):
        damage = (rng.uniform(100, 300) if rng.random() < 0.01 else rng.uniform(0, 10)) if rare else rng.choice(tested)
        npc.reward(npc.tick([damage]) == right(damage))
    return np.mean([policy.best([damage]) == right(damage) for damage in tested])


def grown(seed):
    """A sense moves from thousandths to a thousand. Returns the share of its new range in which the policy is right."""
    rng, npc = random.Random(seed), brain.OnlineController(brain.DQN(2, 1, gamma=0, hidden=(16,), seed=seed))
    for at in range(1200):
        x = rng.uniform(0, 0.001) if at < 100 else rng.uniform(1000, 1010)
        npc.reward(npc.tick([x]) == (x > 1005))
    return np.mean([npc.policy.best([x]) == (x > 1005) for x in (1001, 1003, 1007, 1009)])


def cycle(seed, size=1000, seconds=480):
    """Everyone senses the time of a four-minute day. Returns the share of it in which the saved policy is right."""
    rng, policy = np.random.default_rng(seed), brain.DQN(["hunt", "hide"], {"time": float, "x": float}, seed=seed)
    crowd, rewards = brain.Crowd(policy, size), 0.0
    for frame in range(10 * seconds):
        time = frame / 10 % 240
        actions = crowd.tick(np.column_stack([np.full(size, time), rng.random(size)]), rewards, dt=0.1)
        rewards = (actions == (time // 60 % 2)) / 2
    saved = brain.from_bytes(policy.to_bytes(slim=True))
    return np.mean([saved.best((time, 0.5)) == ["hunt", "hide"][time // 60 % 2] for time in range(5, 240, 10)])


def late(seed, size=3000, seconds=40):
    """One action earns 1 five seconds late, and the other 0.5 at once. Returns the value learned for the first."""
    policy = brain.DQN(2, {"x": float}, gamma=0, seed=seed)
    npcs, rng, owed = [brain.OnlineController(policy) for _ in range(size)], random.Random(seed), deque()
    for frame in range(5 * seconds):
        while owed and owed[0][0] <= frame:
            _, npc, decision = owed.popleft()
            npc.reward(1, to=decision)
        for npc in npcs:
            if npc.tick([rng.random()], dt=0.2):
                npc.reward(0.5)
            else:
                owed.append((frame + 25, npc, npc.decision()))
    return policy.values([0.5])[0]


def cue(seed):
    """A cue comes eight decisions before it matters. Returns the share right late in 6,000 decisions."""
    rng, policy = (
        random.Random(seed),
        brain.DQN(2, {"cue": ["none", "left", "right"], "at door": bool}, history=12, seed=seed),
    )
    npc, frozen = brain.OnlineController(policy), brain.FrozenController(policy)

    def one_round(npc):
        side = rng.randrange(2)
        for step in range(9):
            action = npc.tick(("none" if step else ["left", "right"][side], step == 8))
        npc.end(action == side)
        return action == side

    for _ in range(6000 // 9 - 100):
        one_round(npc)
    return np.mean([one_round(npc) for _ in range(100)]), np.mean([one_round(frozen) for _ in range(100)])


def close_choices(seed):
    """Who wins is mostly settled by the foes that are drawn, and little by any one choice. Returns the share won."""
    npc, fights = brain.OnlineController(brain.DQN(knight.ACTIONS, knight.FEATURES, seed=seed)), count(seed * 10**5)
    while npc.policy.decisions < 2500:
        knight.play(npc, next(fights))
    frozen = brain.FrozenController(npc.policy, seed=0)
    return np.mean([knight.play(frozen, 10**8 + at) for at in range(200)])


def near(seed):
    """Is any of twenty things near? Returns the share right late in 1,500 decisions."""
    policy = brain.DQN(2, {"things": brain.Many({"dx": float, "dy": float})}, gamma=0, seed=seed)
    rng, npc, right = np.random.default_rng(seed), brain.OnlineController(policy), []
    for _ in range(1500):
        things = rng.uniform(-1, 1, (20, 2))
        right.append(npc.tick([things]) == (np.hypot(*things.T).min() < 0.21))
        npc.reward(right[-1])
    return np.mean(right[-400:])


def duelling(seed, kind):
    """The reward a minute while learning, in minutes 10 to 20."""
    npc = brain.OnlineController(kind(duel.ACTIONS, duel.FEATURES, seed=seed))
    return np.mean([duel.play(npc, 100 * seed + minute) for minute in range(20)][10:])


CASES = {
    "flip when young": (flip, 300),
    "flip after an hour": (flip, 18_000),
    "flip after five hours": (flip, 90_000),
    "full saves": (sittings, False),
    "slim saves": (sittings, True),
    "far values": (far_values, False),
    "rare far values": (far_values, True),
    "cycle": (cycle,),
    "late": (late,),
    "cue": (cue,),
    "close choices": (close_choices,),
    "near": (near,),
    "DQN duel": (duelling, brain.DQN),
    "ActorCritic duel": (duelling, brain.ActorCritic),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        case, *arguments = CASES[name]
        print(f"{name}: {np.round(in_parallel(case, [(seed, *arguments) for seed in SEEDS]), 2).tolist()}", flush=True)
