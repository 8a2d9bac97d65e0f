"""Learning in front of a player: scripts, imitation, careful exploring, difficulty and frame times.

`python -m tools.benchmarks.shipping [NAME ...]`, with defaults, on seeds that they were not chosen on.
"""

import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import brain
from tools.benchmarks.learning import SEEDS, shares
from tools.tasks import flappy, shooter, snake


def shooter_policy(kind, seed, **settings):
    return kind(shooter.ACTIONS, shooter.BINNED if kind is brain.QTable else shooter.FEATURES, seed=seed, **settings)


def scripted(kind, script, minutes, spans, seeds=SEEDS, **settings):
    npcs = [brain.OnlineController(shooter_policy(kind, seed, **settings)) for seed in seeds]
    results = [shooter.play(npc, seed, minutes, script) for npc, seed in zip(npcs, seeds, strict=True)]
    shares(f"{kind.__name__} with {script.__name__}", results, spans)


def alone(kind, seeds=SEEDS, **settings):
    results = []
    for seed in seeds:
        policy = shooter_policy(kind, seed, **settings)
        shooter.play(brain.OnlineController(policy), seed, 15, shooter.good_script)
        results.append(shooter.play(brain.FrozenController(policy, seed=seed), seed + 1, 10))
    shares(f"{kind.__name__} frozen and alone after 15 minutes of suggestions", results, [(1, 10)])


def imitation(seeds=SEEDS):
    agreements, results = [], []
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            player = brain.FrozenController(shooter_policy(brain.DQN, seed))
            with brain.Recorder(player, Path(folder, "play.jsonl")) as recorder:
                shooter.play(recorder, seed, 10, shooter.good_script)
            policy, coverage = brain.learn(Path(folder, "play.jsonl"), imitate=True)
        agreements.append(coverage.agreement)
        results.append(shooter.play(brain.FrozenController(policy), seed + 1, 10))
    print(f"agreement after ten minutes: median {np.median(agreements):.1%}, worst {min(agreements):.1%}")
    shares("imitating a log", results, [(1, 10)])


def arcade(game, kind, games, script=None, seeds=SEEDS, careful=True, **settings):
    """The mean score in the first and the last sixth of the games, while learning."""
    results = []
    for seed in seeds:
        policy = kind(game.ACTIONS, game.FEATURES, seed=seed, **getattr(game, "SETTINGS", {}), **settings)
        scores = game.play(brain.OnlineController(policy, careful=careful), seed, games, script)
        results.append([np.mean(scores[: games // 6]), np.mean(scores[-games // 6 :])])
    first, last = np.round(results, 1).T
    label = f"{game.__name__}, {kind.__name__}, careful {careful}, {games} games"
    if script:
        player = brain.FrozenController(policy.blank(game.ACTIONS, game.FEATURES, 0))
        label += f", with a script worth {np.mean(game.play(player, 0, 30, script)):.1f}"
    print(f"{label}: first sixth {first}; last sixth {last}, median {np.median(last)}", flush=True)


def settling(seeds=SEEDS):
    """A round is ten seconds of the shooter, and a scripted player wins it by taking fewer hits than its par."""
    policy = shooter_policy(brain.DQN, 0)
    shooter.play(brain.OnlineController(policy), 0, 10, shooter.good_script)
    for name, par in ("weak", 2), ("middling", 7), ("strong", 12):
        wins, skills = [], []
        for seed in seeds:
            npc = brain.OnlineController(brain.from_bytes(policy.to_bytes()))
            difficulty, won = brain.Difficulty(npc), []
            for number in range(115):
                [total] = shooter.play(npc, 1000 * seed + number, 1, shooter.good_script, seconds=10)
                npc.end()
                won.append(total < par)
                difficulty.record(won[-1])
                skills += [difficulty.skill] * (number in (14, 114))
            wins.append(np.mean(won[15:]))
        early, late = np.round(skills[::2], 2), np.round(skills[1::2], 2)
        print(
            f"{name}: skill {early} after 15 rounds, {late} after 115; share of wins between {np.round(wins, 2)}",
            flush=True,
        )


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


KINDS = {"table": brain.QTable, "dqn": brain.DQN, "smooth": brain.ActorCritic}
PARTS = {
    **{
        f"good-{n}": partial(scripted, k, shooter.good_script, 60, [(1, 1), (1, 10), (51, 60)])
        for n, k in KINDS.items()
    },
    **{f"poor-{n}": partial(scripted, k, shooter.poor_script, 20, [(10, 20)]) for n, k in KINDS.items()},
    **{f"alone-{n}": partial(alone, k) for n, k in KINDS.items()},
    "imitation": imitation,
    "snake": partial(arcade, snake, brain.QTable, 600),
    "snake-plain": partial(arcade, snake, brain.QTable, 600, careful=False),
    "snake-script": partial(arcade, snake, brain.QTable, 300, snake.script, careful=False),
    "flappy": partial(arcade, flappy, brain.DQN, 300),
    "flappy-plain": partial(arcade, flappy, brain.DQN, 300, careful=False),
    "flappy-script": partial(arcade, flappy, brain.DQN, 60, flappy.script, careful=False),
    "difficulty": settling,
    "frames": lambda: [frames(kind, crowd) for kind in (brain.DQN, brain.ActorCritic) for crowd in (False, True)],
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
