"""Learning in front of a player: playing alone, imitation, careful exploring, difficulty and frame times.

`python -m tools.benchmarks.shipping [NAME ...]`, with defaults, on seeds that they were not chosen on.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import brain
from tools.benchmarks.games import GAMES
from tools.benchmarks.suite import SEEDS, in_parallel, spread
from tools.tasks import shooter


def shooter_policy(kind, seed):
    return kind(shooter.ACTIONS, shooter.BINNED if kind is brain.QTable else shooter.FEATURES, seed=seed)


def minutes(npc, seed, count, script=None):
    return [shooter.play(npc, 1000 * seed + minute, script) for minute in range(count)]


def script_reward():
    return np.mean(minutes(brain.FrozenController(shooter_policy(brain.QTable, 0)), 0, 50, shooter.script))


def alone(kind, seed):
    """After 15 minutes beside the script: the frozen policy's reward with no script."""
    policy = shooter_policy(kind, seed)
    minutes(brain.OnlineController(policy), seed, 15, shooter.script)
    return np.mean(minutes(brain.FrozenController(policy, seed=seed), seed + 10, 10))


def imitation(seed):
    """From a log of ten minutes: the agreement, and the frozen policy's reward."""
    with tempfile.TemporaryDirectory() as folder:
        player = brain.FrozenController(shooter_policy(brain.DQN, seed))
        with brain.Recorder(player, Path(folder, "play.jsonl")) as recorder:
            minutes(recorder, seed, 10, shooter.script)
        policy, coverage = brain.learn(Path(folder, "play.jsonl"), imitate=True)
    return coverage.agreement, np.mean(minutes(brain.FrozenController(policy), seed + 10, 10))


def without_the_script():
    best = script_reward()
    for kind in brain.QTable, brain.DQN, brain.ActorCritic:
        shares = np.divide(in_parallel(alone, [(kind, seed) for seed in SEEDS]), best)
        print(f"{kind.__name__} alone after 15 minutes beside the script: {spread(shares)} of its {best:.0f}")
    agreements, rewards = np.transpose(in_parallel(imitation, [(seed,) for seed in SEEDS]))
    print(f"imitating a log: agreement {spread(agreements)}; {spread(rewards / best)} of the script", flush=True)


def last_sixth(name, games, careful, seed):
    npc = brain.OnlineController(GAMES[name].blank(seed=seed), careful=careful)
    return np.mean([GAMES[name].play(npc, 1000 * seed + at) for at in range(games)][-games // 6 :])


def carefully():
    for name, games in ("Snake", 600), ("Flappy Bird", 200):
        for careful in False, True:
            scores = in_parallel(last_sixth, [(name, games, careful, seed) for seed in SEEDS])
            print(f"{name}, careful {careful}, the last sixth of {games} games: {spread(scores)}", flush=True)


def share_won(policy, par, seed):
    """A round is ten seconds of the shooter, and a scripted player wins it by taking fewer hits than its par."""
    npc, won = brain.OnlineController(brain.from_bytes(policy)), []
    difficulty = brain.Difficulty(npc)
    for number in range(115):
        won.append(shooter.play(npc, 1000 * seed + number, shooter.script, seconds=10) < par)
        difficulty.record(won[-1])
    return np.mean(won[15:])


def settling():
    policy = shooter_policy(brain.DQN, 0)
    minutes(brain.OnlineController(policy), 0, 10, shooter.script)
    for name, par in ("weak", 2), ("middling", 7), ("strong", 12):
        wins = in_parallel(share_won, [(policy.to_bytes(), par, seed) for seed in SEEDS])
        print(f"a {name} player wins {np.round(wins, 2)} of the hundred rounds after the first 15", flush=True)


def frames(kind, crowd, size=200, count=1200):
    """The same seeded run five times. Each frame's time is its least, which leaves out the machine's own pauses."""
    states = np.random.default_rng(0).normal(size=(count, size, 8))
    runs = []
    for _ in range(5):
        policy, rng, times = kind(shooter.ACTIONS, 8, seed=0), random.Random(0), []
        npcs = brain.Crowd(policy, size) if crowd else [brain.OnlineController(policy) for _ in range(size)]
        for frame in states:
            rewards, rows = [float(rng.random() < 0.02) for _ in range(size)], frame.tolist()
            start = time.perf_counter()
            if crowd:
                npcs.tick(frame, rewards, dt=1 / 60)
            else:
                for npc, state, reward in zip(npcs, rows, rewards, strict=True):
                    npc.tick(state, reward, dt=1 / 60)
            times.append(1000 * (time.perf_counter() - start))
        runs.append(times[1:])
    times = np.min(runs, axis=0)
    label = f"{size} NPCs on one {kind.__name__}{', as a crowd' * crowd}"
    print(
        f"{label}: mean {times.mean():.2f} ms, worst {times.max():.2f} (frame {times.argmax() + 1}); "
        f"raw worst {np.max(runs):.2f}"
    )


PARTS = {
    "alone": without_the_script,
    "careful": carefully,
    "difficulty": settling,
    "frames": lambda: [frames(kind, crowd) for kind in (brain.DQN, brain.ActorCritic) for crowd in (False, True)],
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
