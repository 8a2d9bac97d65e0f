"""Learning live beside a script: `python -m tools.benchmarks.scripts [--quick] [tuning | judging | NAME ...]`.

Shares are of the way from random play to the good script. Each is a median, with the worst seed in brackets.
"""

import sys
from itertools import count

import numpy as np

import brain
from tools.benchmarks.games import GAMES
from tools.benchmarks.suite import baselines, command_line, in_parallel, spread


def thirds(game, seed, script):
    """The policy, and the seeds and scores of the episodes in each third of its learning, exploring included."""
    policy, seeds, played = game.blank(seed=seed), count(seed * 10**5), []
    npc = brain.OnlineController(policy)
    for _ in range(3):
        goal, own = policy.decisions + game.decisions / 3, {}
        while policy.decisions < goal:
            at = next(seeds)
            own[at] = game.play(npc, at, script)
        played.append(own)
    return policy, played


def beside_a_good_script(name, seed):
    """How far each third, and then the frozen policy, falls below the script alone on the same seeds."""
    game = GAMES[name]
    policy, played = thirds(game, seed, game.script)
    blank = game.blank(seed=0)
    alone = brain.FrozenController(blank)
    live = [np.mean([score - game.play(alone, at, game.script) for at, score in own.items()]) for own in played]
    return *live, game.score(policy, game.script) - game.score(blank, game.script)


def last_third(name, seed, poor):
    game = GAMES[name]
    return np.mean(list(thirds(game, seed, game.poor_script if poor else None)[1][-1].values()))


def main():
    names, seeds = command_line(sys.argv[1:])
    print(
        "| game | good script: first third | second | last | frozen | poor script alone | last third | with no script |"
    )
    print("|---" * 8 + "|")
    for name in names:
        game, (random, script) = GAMES[name], baselines(name)
        good = 1 + np.array(in_parallel(beside_a_good_script, [(name, seed) for seed in seeds])) / (script - random)
        jobs = [(name, seed, poor) for poor in (True, False) for seed in seeds]
        late = (np.reshape(in_parallel(last_third, jobs), (2, -1)) - random) / (script - random)
        poor = (game.score(game.blank(seed=0), game.poor_script) - random) / (script - random)
        print("|", " | ".join([name, *map(spread, good.T), f"{poor:.2f}", *map(spread, late)]), "|", flush=True)


if __name__ == "__main__":
    main()
