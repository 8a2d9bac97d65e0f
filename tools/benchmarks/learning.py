"""How fast networks learn with their defaults, on seeds that the defaults were not chosen on.

`python -m tools.benchmarks.learning [NAME ...]`. The landers need Box2D.
"""

import sys
import time
from functools import partial

import gymnasium
import numpy as np

import brain
from tools.tasks.docking import Docking

SEEDS = range(2000, 2005)
MANY = range(2000, 2015)  # for the quick tasks


def steps_to(goal, name, kind, most, every, seed, **settings):
    """Steps and CPU seconds until five frozen games first average `goal`. The games' time is not counted."""
    env, judge = gymnasium.make(name), gymnasium.make(name)
    npc, cpu = brain.OfflineController(kind.for_env(env, seed=seed, **settings)), 0.0
    send = int if kind is brain.DQN else partial(np.array, dtype=np.float32)
    state, reward, start = env.reset(seed=seed)[0], 0.0, time.process_time()
    for step in range(1, most + 1):
        state, reward, ended, cut, _ = env.step(send(npc.tick(state, reward)))
        if ended or cut:
            npc.end(reward) if ended else npc.interrupt(state, reward)
            state = env.reset()[0]
        if step % every == 0:
            cpu += time.process_time() - start
            if brain.evaluate(npc.policy, judge, episodes=5, seed=seed + step).mean >= goal:
                return step, cpu
            start = time.process_time()
    return np.inf, cpu


def race(goal, name, kind, most, every, seeds=SEEDS, **settings):
    steps, cpu = np.array([steps_to(goal, name, kind, most, every, seed, **settings) for seed in seeds]).T
    label = f"{name}, {kind.__name__} {settings or ''}"
    print(f"{label} to {goal}: median {np.median(steps):,.0f} steps, {np.median(cpu):.2f} s; all {steps}", flush=True)


def final(make_env, kind, steps, seeds=SEEDS[:3], **settings):
    env, scores = make_env(), []
    for seed in seeds:
        policy = kind.for_env(env, seed=seed, **settings)
        brain.train(brain.OfflineController(policy), env, steps=steps, seed=seed)
        scores.append(round(brain.evaluate(policy, env, episodes=20, seed=1).mean))
    print(f"{env.unwrapped}, {kind.__name__}, after {steps:,} steps: {scores}", flush=True)


PARTS = {
    "cartpole": partial(race, 475, "CartPole-v1", brain.DQN, 20_000, 250, MANY),
    "acrobot": partial(race, -100, "Acrobot-v1", brain.DQN, 20_000, 500, MANY),
    "mountaincar": partial(race, -130, "MountainCar-v0", brain.DQN, 20_000, 500, MANY),
    "lander": partial(race, 200, "LunarLander-v3", brain.DQN, 100_000, 2500),
    "steady": partial(final, partial(gymnasium.make, "CartPole-v1"), brain.DQN, 30_000),
    "docking": partial(final, Docking, brain.DQN, 20_000),
    "pendulum": partial(race, -200, "Pendulum-v1", brain.ActorCritic, 10_000, 250, MANY),
    "td3": partial(race, -200, "Pendulum-v1", brain.ActorCritic, 10_000, 250, algorithm="td3"),
    "ddpg": partial(race, -200, "Pendulum-v1", brain.ActorCritic, 10_000, 250, algorithm="ddpg"),
    "smooth-lander": partial(race, 200, "LunarLanderContinuous-v3", brain.ActorCritic, 100_000, 2500),
    "smooth-car": partial(final, partial(gymnasium.make, "MountainCarContinuous-v0"), brain.ActorCritic, 15_000),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
