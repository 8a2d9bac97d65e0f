"""Strength at each skill: `python -m tools.benchmarks.skill [tuning | judging | NAME ...]`.

Shares are of the way from skill 0 to skill 1, for one policy that learned live. Pace and deaths are medians of
five pretrained policies.
"""

import sys

import numpy as np

import brain
from tools.benchmarks.games import GAMES
from tools.benchmarks.suite import baselines, command_line, in_parallel, trained
from tools.tasks import platformer, racer

SKILLS = 1, 0.9, 0.7, 0.5, 0.3, 0.1, 0
RUNS = range(10**9, 10**9 + 100)


def strengths(name, seed):
    *_, policy = trained(name, seed)
    scores = np.array([GAMES[name].score(policy, skill=skill) for skill in SKILLS])
    random, script = baselines(name)
    if scores[0] - scores[-1] < (script - random) / 4:
        return ["too weak to tell"]
    return [f"{share:.2f}" for share in (scores - scores[-1]) / (scores[0] - scores[-1])]


def on_foot(npc, seed):
    game = platformer.run(npc, seed)
    return game.x / game.time, game.result not in ("won", "timeout")


def pace_and_deaths(name, run, steps, seed):
    """Of a pretrained policy, at each skill."""
    policy = GAMES[name].blank(seed=seed)
    brain.train(brain.OfflineController(policy), GAMES[name].play, steps=steps, seed=seed, workers=1)
    npcs = [brain.FrozenController(policy, skill=skill, seed=0) for skill in SKILLS]
    return [np.mean([run(npc, at) for at in RUNS], axis=0) for npc in npcs]


def main():
    names, seeds = command_line(sys.argv[1:])
    print("| game |", " | ".join(map(str, SKILLS)), "|\n" + "|---" * (1 + len(SKILLS)) + "|")
    for name, shares in zip(names, in_parallel(strengths, [(name, seeds[0]) for name in names]), strict=True):
        print("|", name, "|", " | ".join(shares), "|", flush=True)
    for job in ("platformer", on_foot, 80_000), ("racer", racer.run, 30_000):
        results = np.median(in_parallel(pace_and_deaths, [(*job, seed) for seed in seeds]), axis=0)
        print(f"| {job[0]}: pace, deaths |", " | ".join(f"{pace:.3g}, {deaths:.0%}" for pace, deaths in results), "|")


if __name__ == "__main__":
    main()
