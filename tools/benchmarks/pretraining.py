"""Pretraining against the clock, with defaults on every core: `python -m tools.benchmarks.pretraining [PART ...]`.

A figure is the median of three seeds, with the worst in brackets. The MinAtar parts need MinAtar; `ppo` also needs
Stable-Baselines3, and `memory` psutil.
"""

import sys
import time
from functools import partial

import numpy as np

import brain
from tools.tasks import connect_four, dodge, minatar_games, platformer, tactics

SEEDS = range(4000, 4003)
FLAT = "breakout", "freeway", "space_invaders"


def show(label, scores):
    print(f"{label}: {np.median(scores):.3g} ({min(scores):.3g})", flush=True)


def trained(blank, play, seconds, seed, **options):
    policy = blank(seed=seed)
    brain.train(brain.OfflineController(policy), play, seconds=seconds, seed=seed, **options)
    return policy


def scored(policy, play, episodes):
    return brain.evaluate(policy, play, episodes=episodes, seed=1, max_steps=10_000).mean


def report(label, blank, policies, play, episodes):
    show(label, [scored(policy, play, episodes) for policy in policies])
    pace = np.median([policy.decisions for policy in policies])
    print(f"  after {pace:,.0f} decisions; untrained {scored(blank(seed=0), play, episodes):.3g}", flush=True)


def race(label, blank, play, seconds, episodes):
    policies = [trained(blank, play, seconds, seed) for seed in SEEDS]
    report(f"{label}, {seconds} s", blank, policies, play, episodes)
    return policies


RUNNER = partial(brain.DQN, platformer.ACTIONS, platformer.FEATURES, interval=0.1)


def running():
    race("platformer", RUNNER, platformer.play, 10, 200)
    print(f"  the script {scored(RUNNER(seed=0), partial(platformer.play, script=platformer.script), 200):.3g}")


def checkpoints():
    """The final policy's score as a share of the best of those at each second."""
    shares = []
    for seed in SEEDS:
        policy, saved, start = RUNNER(seed=seed), {}, time.perf_counter()

        def watch(_, policy=policy, saved=saved, start=start):
            if (second := int(time.perf_counter() - start)) not in saved:
                saved[second] = policy.slim_copy()

        brain.train(brain.OfflineController(policy), platformer.play, seconds=10, seed=seed, watch=watch)
        scores = [scored(each, platformer.play, 100) for each in [*list(saved.values())[3:], policy]]
        shares.append(scores[-1] / max(scores))
    show("platformer, the final policy against the best checkpoint", shares)


def fighting():
    blank = partial(brain.DQN, tactics.ACTIONS, tactics.FEATURES)
    policies = race("tactics", blank, tactics.play, 30, 2000)
    report("  larger parties", blank, policies, partial(tactics.play, sizes=(5, 6)), 1000)
    report("  unseen units", blank, policies, partial(tactics.play, types=tactics.UNSEEN), 1000)


def boards():
    blank = partial(brain.DQN, connect_four.ACTIONS, connect_four.FEATURES)
    policies = [blank(seed=seed) for seed in SEEDS]
    for policy, seed in zip(policies, SEEDS, strict=True):
        seats = [brain.OfflineController(policy) for _ in range(2)]
        brain.self_play(seats, connect_four.play_both, seconds=60, seed=seed)
    report("Connect Four, 60 s of self-play", blank, policies, connect_four.play, 500)


def throws(npcs, seed):
    """Ten throws of rock, paper, scissors. Each sees both last throws."""
    last, score = (seed % 3, seed // 3 % 3), 0
    for _ in range(10):
        last = npcs[0].tick(last), npcs[1].tick(last[::-1])
        won = (last[0] - last[1] + 1) % 3 - 1
        npcs[0].reward(won)
        npcs[1].reward(-won)
        score += won
    for npc in npcs:
        npc.end()
    return score / 10


def circles():
    """How a table that played itself does against the frozen selves of its own run: from -1 to 1 a throw."""
    for past in 0, 0.25:
        scores = []
        for seed in range(4000, 4020):
            policy, selves = brain.QTable(3, seed=seed), []

            def play(npcs, seed, policy=policy, selves=selves):
                if policy.decisions > 2000 * len(selves):
                    selves.append(policy.slim_copy())
                return throws(npcs, seed)

            seats = [brain.OfflineController(policy) for _ in range(2)]
            brain.self_play(seats, play, steps=60_000, seed=seed, past=past)
            scores.append(np.mean([scored([policy, old], throws, 9) for old in selves]))
        show(f"rock, paper, scissors against its old selves, past={past}", scores)


def dodging():
    blank = partial(brain.DQN, dodge.ACTIONS, dodge.FEATURES)
    race("dodge, as Many", blank, dodge.play, 60, 100)
    print(f"  the script {scored(blank(seed=0), partial(dodge.play, script=dodge.script), 100):.3g}")
    slots = partial(brain.DQN, dodge.ACTIONS, dodge.SLOTS)
    race("dodge, in slots", slots, partial(dodge.play, view=dodge.in_slots), 60, 100)


def minatar(names, flat, seconds=60):
    for name in names:
        blank, play = partial(minatar_games.blank, name, flat), partial(minatar_games.play, name)
        race(
            f"{name}, {'a bool for each cell' if flat else 'a Grid'}",
            blank,
            play,
            seconds,
            10 if name == "freeway" else 50,
        )


def ppo():
    """Stable-Baselines3's PPO for 60 s, on one seed; then ours for a third of that."""
    from tools.benchmarks.ppo import score_after

    for name in FLAT:
        print(f"{name}, PPO, 60 s: {score_after(name, 60, SEEDS[0])}", flush=True)
        minatar([name], True, 20)


def scaling():
    def costly(npc, seed):
        for step in range(100):
            sum(range(20_000))
            npc.tick([step], step / 100)
        npc.end()

    one, two = [trained(partial(brain.DQN, 2, 1, train_every=8), costly, 10, 0, workers=n).decisions for n in (1, 2)]
    print(f"a game that is mostly simulation: {one:,} decisions with one worker, {two:,} with two: {two / one:.2f}")


def memory(seconds=600):
    import psutil

    me, peaks, start = psutil.Process(), {}, time.perf_counter()

    def watch(_):
        if (second := int(time.perf_counter() - start)) not in peaks:
            peaks[second] = sum(each.memory_info().rss for each in [me, *me.children(recursive=True)]) / 1e6

    blank, play = partial(minatar_games.blank, "breakout"), partial(minatar_games.play, "breakout")
    policy = trained(blank, play, seconds, 0, watch=watch)
    tenths = [round(part.max()) for part in np.array_split(np.array(list(peaks.values())), 10)]
    print(f"Breakout, {seconds} s: scores {scored(policy, play, 50):.3g}; MB in all, by tenths of the run: {tenths}")


PARTS = {
    "platformer": running,
    "checkpoints": checkpoints,
    "tactics": fighting,
    "connect-four": boards,
    "circles": circles,
    "dodge": dodging,
    "minatar": partial(minatar, minatar_games.NAMES, False),
    "minatar-flat": partial(minatar, FLAT, True),
    "ppo": ppo,
    "scaling": scaling,
    "memory": memory,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
