"""Live learning by default: `python -m tools.benchmarks.suite [--quick] [tuning | judging | NAME ...]`.

A score is the frozen policy's, as a mean over three moments in the second half of its learning. `--quick` takes
two seeds where the full form takes five.
"""

import sys
from functools import cache
from itertools import count

import joblib
import numpy as np

import brain
from tools.benchmarks.games import GAMES

SEEDS = range(3000, 3005)


def trained(name, seed):
    """Yields the policy at three moments in the second half of its learning."""
    game = GAMES[name]
    policy, seeds = game.blank(seed=seed), count(seed * 10**5)
    npc = brain.OnlineController(policy)
    for share in 0.5, 0.75, 1:
        while policy.decisions < share * game.decisions:
            game.play(npc, next(seeds))
        yield policy


def learned(name, seed):
    return np.mean([GAMES[name].score(policy) for policy in trained(name, seed)])


@cache
def baselines(name):
    """The scores of random play, which a blank policy's is, and of the script."""
    game = GAMES[name]
    blank = game.blank(seed=0)
    return game.score(blank, skill=0, episodes=3 * game.episodes), game.score(
        blank, game.script, episodes=3 * game.episodes
    )


def chosen(words):
    halves = {name: "tuning" if game.tuning else "judging" for name, game in GAMES.items()}
    return [name for name in GAMES if not words or name in words or halves[name] in words]


def command_line(words):
    """The games and seeds that it asks for."""
    return chosen([word for word in words if word != "--quick"]), SEEDS[:2] if "--quick" in words else SEEDS


def spread(shares):
    return f"{np.median(shares):.2f} ({min(shares):.2f})"


def in_parallel(function, jobs):
    return joblib.Parallel(-1, batch_size=1)(joblib.delayed(function)(*job) for job in jobs)


def main(words):
    names, seeds = command_line(words)
    print("| game | half | decisions | random | script | median | worst seed |\n|---|---|---|---|---|---|---|")
    for name in names:
        game, scores = GAMES[name], in_parallel(learned, [(name, seed) for seed in seeds])
        figures = " | ".join(f"{each:.3g}" for each in (*baselines(name), np.median(scores), min(scores)))
        print(f"| {name} | {'tuning' if game.tuning else 'judging'} | {game.decisions:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
