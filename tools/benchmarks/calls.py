"""Time `brain` beside its baselines, in one process. Times include the calling loop; each is a best of five."""

import json
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import gymnasium
import numpy as np

import brain
from tools.benchmarks import baselines

ACTIONS = 6
TICKS = 200_000 if brain.COMPILED else 10_000
SIZES = 500, 200_000
OPTIONS = [{"rule": "sarsa"}, {"rule": "expected_sarsa"}, {"traces": 0.9}, {"planning": 20}]
rng = random.Random(0)


def best(run, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def each(call, inputs):
    """Seconds per call."""

    def run():
        for first, second in inputs:
            call(first, second)

    return best(run) / len(inputs)


def show(name, ours, **others):
    def amount(seconds):
        unit, scale = ("ms", 1e3) if seconds > 1e-3 else ("us", 1e6) if seconds > 1e-5 else ("ns", 1e9)
        return f"{seconds * scale:,.{1 if seconds * scale < 20 else 0}f} {unit}"

    beside = "".join(f"   {other} {amount(time)} ({time / ours:.1f}x)" for other, time in others.items())
    print(f"{name:<52}{amount(ours):>10}{beside}", flush=True)


def stream(states, count=TICKS):
    return [(rng.choice(states), rng.random()) for _ in range(count)]


def online(features=None, **options):
    return brain.OnlineController(brain.QTable(ACTIONS, features, seed=0), **options)


def ticks():
    for size in SIZES:
        inputs = stream(range(size))
        hand, tutorial = baselines.dict_agent(ACTIONS), baselines.tutorial_agent(size, ACTIONS)
        ours = each(online().tick, inputs)
        show(
            f"tick, {size:,} whole-number states",
            ours,
            dict=each(hand, inputs),
            tutorial=each(tutorial, inputs[:20_000]),
        )
        for kind, make in ("tuple", lambda n: divmod(n, 25)), ("string", str):
            inputs = stream([make(n) for n in range(size)])
            show(
                f"tick, {size:,} {kind} states",
                each(online().tick, inputs),
                dict=each(baselines.dict_agent(ACTIONS), inputs),
            )
    for bins in 5, 20:
        inputs = [(tuple(rng.random() for _ in range(4)), rng.random()) for _ in range(TICKS)]
        ours = each(online({name: brain.Bins(0, 1, bins) for name in "abcd"}).tick, inputs)
        show(f"tick, four features of {bins} bins", ours, dict=each(baselines.binned_dict_agent(ACTIONS, bins), inputs))


def options():
    for size in SIZES:
        inputs, npc, mask = stream(range(size)), online(), np.array([1, 1, 0, 1, 0, 1], np.int8)
        for option in OPTIONS:
            show(f"tick, {size:,} states, {option}", each(online(**option).tick, inputs[: TICKS // 4]))
        policy = npc.policy
        calls = {
            "tick, dt": lambda s, r, npc=npc: npc.tick(s, r, dt=1 / 60),
            "tick, legal mask": lambda s, r, npc=npc, mask=mask: npc.tick(s, r, legal=mask),
            "tick, legal list": lambda s, r, npc=npc: npc.tick(s, r, legal=[0, 2, 5]),
            "tick, careful": online(careful=True).tick,
            "tick, suggest": lambda s, r, npc=online(): npc.tick(s, r, suggest=1),  # noqa: B008
            "tick, offline": brain.OfflineController(policy).tick,
            "tick, frozen": brain.FrozenController(policy).tick,
            "tick, skill 0.5": brain.FrozenController(policy, skill=0.5).tick,
            "update": lambda s, r, policy=policy: policy.update(s, 1, r, s),
            "values": lambda s, r, policy=policy: policy.values(s),
            "best": lambda s, r, policy=policy: policy.best(s),
            "assign": lambda s, r, policy=policy: policy.assign(s, [r] * ACTIONS),
            "tick and end": lambda s, r, npc=npc: (npc.tick(s), npc.end(r)),
            "interrupt and tick": lambda s, r, npc=npc: (npc.interrupt(s, r), npc.tick(s)),
            "reward": lambda s, r, npc=npc: npc.reward(r),
            "decision": lambda s, r, npc=npc: npc.decision(),
        }
        for name, call in calls.items():
            show(f"{name}, {size:,} states", each(call, inputs[: TICKS // 10]))


def crowds():
    numbers = np.random.default_rng(0)
    for size in 100, 10_000, 100_000:
        inputs = [(numbers.integers(500, size=size), numbers.random(size)) for _ in range(5)]
        ours = each(brain.Crowd(brain.QTable(ACTIONS, seed=0), size).tick, inputs)
        show(f"crowd of {size:,}", ours, numpy=each(baselines.numpy_batch(500, ACTIONS, size), inputs))
        crowd = brain.Crowd(brain.QTable(ACTIONS, {name: brain.Bins(0, 1, 5) for name in "abcd"}, seed=0), size)
        show(f"crowd of {size:,}, four features", each(crowd.tick, [(numbers.random((size, 4)), r) for _, r in inputs]))


def training():
    env, steps, actions = gymnasium.make("Taxi-v4"), 20_000, []

    class Recorder(gymnasium.Wrapper):
        def step(self, action):
            actions.append(action)
            return super().step(action)

    def train(env):
        brain.train(brain.OfflineController(brain.QTable.for_env(env, seed=0)), env, steps=steps, seed=0)

    def bare():
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    train(Recorder(env))
    ours, alone = best(lambda: train(env)) / steps, best(bare) / steps
    show(f"train on Taxi, a step ({ours / alone - 1:+.1%})", ours, environment=alone)
    show("solve Taxi", best(lambda: brain.solve(env.unwrapped.P, gamma=0.99)))


def recording():
    inputs, agent = stream(range(500), 20_000), baselines.dict_agent(ACTIONS)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "own.jsonl").open("w", buffering=1) as file:

        def by_hand(state, reward):
            file.write(json.dumps({"state": state, "action": agent(state, reward), "reward": reward}) + "\n")

        with brain.Recorder(online(), Path(folder, "log.jsonl")) as npc:
            show("tick, Recorder", each(npc.tick, inputs), **{"dict and json": each(by_hand, inputs)})


def rivals():
    import pettingzoo

    env, steps, moves = pettingzoo.make("aec", "classic/tictactoe-v3"), 3000, []

    class Noting(pettingzoo.utils.BaseWrapper):
        def step(self, action):
            moves.append(action)
            super().step(action)

    def self_play(env):
        policy = brain.QTable(9, seed=0)
        brain.self_play([brain.OfflineController(policy) for _ in range(2)], env, steps=steps, seed=0, openings=0)

    def bare():
        env.reset(seed=0)
        for move in moves:
            if not env.agents:
                env.reset()
            env.last()
            env.step(move)

    self_play(Noting(env))
    ours, alone = best(lambda: self_play(env)) / steps, best(bare) / steps
    show(f"self_play on tic-tac-toe, a step ({ours / alone - 1:+.1%})", ours, environment=alone)


def growth():
    for size in (10_000, 100_000, 1_000_000) if brain.COMPILED else (10_000,):
        npc, clock, worst = online(), time.perf_counter, 0.0
        start = clock()
        for state in range(size):
            before = clock()
            npc.tick((state, 0))
            worst = max(worst, clock() - before)
            npc.tick((0, 0))
        show(f"meet {size:,} states", clock() - start)
        show("  worst tick", worst)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "p.brain")
            show("  save", best(lambda npc=npc, path=path: npc.policy.save(path), 2))
            show("  load", best(lambda path=path: brain.load(path), 2))
            tracemalloc.start()
            copies = [brain.load(path), brain.load(path)]
            copies[0].save(path)
            print(f"  peak memory, two copies and a save: {tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB")
            tracemalloc.stop()


def imports():
    code = "import numpy, time; start = time.perf_counter(); import brain; print(time.perf_counter() - start)"
    show(
        "import brain, after NumPy",
        min(float(subprocess.check_output([sys.executable, "-P", "-c", code])) for _ in range(5)),
    )


PARTS = {part.__name__: part for part in (ticks, options, crowds, training, recording, rivals, growth, imports)}

if __name__ == "__main__":
    print("compiled" if brain.COMPILED else "interpreted")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
