"""The DQN with its defaults, on one thread. Stable-Baselines3 joins in, and LunarLander, if they are installed."""

import os
import sys
import time
from importlib.util import find_spec

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import gymnasium
import numpy as np

import brain
from tools.benchmarks.calls import best, show
from tools.tasks.docking import Docking

SEEDS = range(2000, 2020)  # the defaults were chosen on other seeds
ZOO = {
    "learning_rate": 2.3e-3, "batch_size": 64, "buffer_size": 100_000, "learning_starts": 1000, "gamma": 0.99,
    "target_update_interval": 10, "train_freq": 256, "gradient_steps": 128, "exploration_fraction": 0.16,
    "exploration_final_eps": 0.04, "policy_kwargs": {"net_arch": [256, 256]},
}  # fmt: skip


class Checks:
    """Ten episodes every 256 steps, until three checks in a row average 475. Their time is not counted."""

    def __init__(self, act):
        self.act, self.env = act, gymnasium.make("CartPole-v1")
        self.streak, self.start, self.cpu = 0, time.process_time(), 0.0

    def solved(self, step):
        if step % 256 == 0:
            self.cpu += time.process_time() - self.start
            lost = 0
            for episode in range(10):
                state, over, lost = self.env.reset(seed=step + episode)[0], False, lost + 500
                while not over:
                    state, reward, fell, cut, _ = self.env.step(self.act(state))
                    over, lost = fell or cut, lost - reward
                if lost > 250:
                    break
            self.streak, self.start = (self.streak + 1) * (lost <= 250), time.process_time()
        return self.streak == 3


def ours(seed):
    env = gymnasium.make("CartPole-v1")
    npc = brain.OfflineController(brain.DQN.for_env(env, seed=seed))
    checks, state, reward = Checks(npc.policy.best), env.reset(seed=seed)[0], 0
    for step in range(1, 50_001):
        state, reward, fell, cut, _ = env.step(npc.tick(state, reward))
        if fell or cut:
            npc.end(reward) if fell else npc.interrupt(state, reward)
            state = env.reset()[0]
        if checks.solved(step):
            break
    return step, checks.cpu


def sb3_model(seed):
    import stable_baselines3

    return stable_baselines3.DQN("MlpPolicy", "CartPole-v1", seed=seed, device="cpu", **ZOO)


def sb3(seed):
    model = sb3_model(seed)
    checks = Checks(lambda state: int(model.predict(state, deterministic=True)[0]))
    model.learn(50_000, callback=lambda *_: not checks.solved(model.num_timesteps))
    return model.num_timesteps, checks.cpu


def cartpole():
    for run, seeds in (ours, SEEDS), (sb3, SEEDS[:3] if find_spec("stable_baselines3") else []):
        if results := [run(seed) for seed in seeds]:
            steps, cpu = np.median(results, axis=0)
            print(
                f"{run.__name__}: median {steps:,.0f} steps, {cpu:.2f} s; all {sorted(r[0] for r in results)}",
                flush=True,
            )


def trained(policy, env, steps, seed):
    brain.train(brain.OfflineController(policy), env, steps=steps, seed=seed)
    return round(brain.evaluate(policy, env, episodes=30, seed=1).mean)


def tasks():
    lander = [("LunarLander-v3", 100_000)] if find_spec("Box2D") else []
    runs = [("CartPole-v1", 25_500), ("CartPole-v1", 90_000), ("Acrobot-v1", 50_000), ("MountainCar-v0", 100_000)]
    for name, steps in [*runs, *lander, ("docking", 50_000)]:
        env = Docking() if name == "docking" else gymnasium.make(name)
        print(
            f"{name}, {steps:,} steps:",
            [trained(brain.DQN.for_env(env, seed=s), env, steps, s) for s in SEEDS[:3]],
            flush=True,
        )
    for bins in 5, 9, 15, 27:
        tables = [trained(brain.QTable.for_env(env, bins=bins, seed=s), env, steps, s) for s in SEEDS[:3]]
        print(f"docking, a table of {bins} bins:", tables)


def calls():
    policy, states = brain.DQN(2, 4, seed=0), np.random.default_rng(0).normal(size=(5000, 4)).astype(np.float32)
    npc, frozen, times = brain.OnlineController(policy), brain.FrozenController(policy), []
    for state in [*states] * 4:
        start = time.perf_counter()
        npc.tick(state, 1.0)
        times.append(time.perf_counter() - start)
    act, step = {}, {}
    if find_spec("stable_baselines3"):
        model = sb3_model(0).learn(1100)
        act = {"SB3": best(lambda: [model.predict(state, deterministic=True) for state in states[:1000]]) / 1000}
        step = {"SB3": best(lambda: model.train(200, 64)) / 200}
    show("choose an action", best(lambda: [frozen.tick(state) for state in states]) / len(states), **act)
    show("gradient step", best(lambda: [policy._values.step() for _ in range(1000)]) / 1000, **step)
    show("learning tick, median", np.median(times))
    show("learning tick, worst", max(times))
    crowd = brain.Crowd(policy, len(states), controller=brain.FrozenController)
    show("frozen crowd of 5,000", best(lambda: crowd.tick(states)))
    crowd = brain.Crowd(policy, len(states))
    show("learning crowd of 5,000", best(lambda: crowd.tick(states, 1.0)))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["cartpole", "calls", "tasks"]:
        globals()[part]()
