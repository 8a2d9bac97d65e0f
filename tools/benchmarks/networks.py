"""Networks beside Stable-Baselines3 and RLtools, where installed: `networks [PART ...]`."""

import sys
import time
from importlib.util import find_spec

import gymnasium
import numpy as np

import brain
from brain.neural.layers import product
from tools.benchmarks.calls import best, show
from tools.benchmarks.learning import SEEDS, race
from tools.tasks import shooter, tactics

HIDDEN = (64, 64)  # on both sides; the Zoo's other settings are kept
ZOO = {
    "DQN": {
        "learning_rate": 2.3e-3, "batch_size": 64, "buffer_size": 100_000, "learning_starts": 1000, "gamma": 0.99,
        "target_update_interval": 10, "train_freq": 256, "gradient_steps": 128, "exploration_fraction": 0.16,
        "exploration_final_eps": 0.04,
    },
    "SAC": {"learning_rate": 1e-3},
}  # fmt: skip


class Checks:
    """As in `learning.steps_to`: five games every 250 steps, whose time is not counted."""

    def __init__(self, name, goal, seed, act):
        self.env, self.goal, self.seed, self.act = gymnasium.make(name), goal, seed, act
        self.steps, self.cpu, self.start = np.inf, 0.0, time.process_time()

    def reached(self, step):
        if step % 250 == 0:
            self.cpu += time.process_time() - self.start
            total = 0.0
            for episode in range(5):
                state, over = self.env.reset(seed=None if episode else self.seed + step)[0], False
                while not over:
                    state, reward, ended, cut, _ = self.env.step(self.act(state))
                    total, over = total + reward, ended or cut
            self.steps, self.start = step if total / 5 >= self.goal else np.inf, time.process_time()
        return self.steps < np.inf


def sb3_model(kind, name, seed, **changes):
    import stable_baselines3
    import torch

    torch.set_num_threads(1)  # a second thread would only add to its CPU time
    settings = ZOO[kind] | {"policy_kwargs": {"net_arch": list(HIDDEN)}} | changes
    return getattr(stable_baselines3, kind)("MlpPolicy", name, seed=seed, device="cpu", **settings)


def sb3(kind, name, goal, seed):
    model = sb3_model(kind, name, seed)
    checks = Checks(name, goal, seed, lambda state: model.predict(state, deterministic=True)[0])
    model.learn(50_000, callback=lambda *_: not checks.reached(model.num_timesteps))
    return checks


def rltools(seed):
    from rltools import SAC

    def make():  # it acts from -1 to 1
        env = gymnasium.wrappers.RescaleAction(gymnasium.make("Pendulum-v1"), -1, 1)
        env.reset(seed=seed)
        return env

    learner = SAC(make, enable_evaluation=False).State(seed)
    checks = Checks("Pendulum-v1", -200, seed, lambda state: 2 * np.array(learner.action(state)))
    for step in range(1, 10_001):
        learner.step()
        if checks.reached(step):
            break
    return checks


def report(peer, package, run, seeds):
    if find_spec(package):
        steps, cpu = np.array([(checks.steps, checks.cpu) for checks in map(run, seeds)]).T
        print(f"  {peer}: median {np.median(steps):,.0f} steps, {np.median(cpu):.2f} s; all {steps}", flush=True)


def cartpole():
    race(475, "CartPole-v1", brain.DQN, 20_000, 250)
    report("SB3", "stable_baselines3", lambda seed: sb3("DQN", "CartPole-v1", 475, seed), SEEDS[:3])


def pendulum():
    race(-200, "Pendulum-v1", brain.ActorCritic, 10_000, 250)
    report("RLtools", "rltools", rltools, SEEDS)
    report("SB3", "stable_baselines3", lambda seed: sb3("SAC", "Pendulum-v1", -200, seed), SEEDS[:1])


def calls():
    time_calls(brain.DQN(2, 4, hidden=HIDDEN, seed=0), "DQN", "CartPole-v1")
    time_calls(brain.ActorCritic(brain.Range(-2, 2), 3, hidden=HIDDEN, seed=0), "SAC", "Pendulum-v1")
    time_calls(brain.DQN(shooter.ACTIONS, 8, seed=0))


def shapes():
    """Decisions on a grid and on things and choices given as dicts, at a game's size and at ten times that."""
    rng = np.random.default_rng(0)

    def things(count):
        return [dict(zip(tactics.STATS, rng.random(8).tolist(), strict=True), guarding=False) for _ in range(count)]

    def offers(count):
        return {key: thing | {"ability": "attack"} for key, thing in enumerate(things(count))}

    for rows in 10, 100:
        grids = [(((rng.random((rows, 10, 4)) < 0.1),), None) for _ in range(500)]
        time_shapes(f"a {rows} by 10 by 4 grid", brain.DQN(4, {"map": brain.Grid((rows, 10, 4), bool)}, seed=0), grids)
    for times in 1, 10:
        lists = [((things(8 * times),), offers(12 * times)) for _ in range(500)]
        policy = brain.DQN(tactics.ACTIONS, {"foes": brain.Many(tactics.UNIT)}, seed=0)
        time_shapes(f"{8 * times} things and {12 * times} choices", policy, lists)


def time_shapes(label, policy, inputs):
    """A learning frame's time is its least in three identical runs, which leaves out the machine's own pauses."""
    runs = []
    for copy in [policy.slim_copy(), policy.slim_copy(), policy]:
        npc, times = brain.OnlineController(copy), []
        for frame in range(12 * len(inputs)):
            (state, legal), start = inputs[frame // 12], time.perf_counter()
            npc.tick(state, frame % 7 == 0, dt=1 / 60, legal=legal)
            times.append(time.perf_counter() - start)
        runs.append(times[1:])
    frozen = brain.FrozenController(policy)
    show(f"{label}, frozen", best(lambda: [frozen.tick(state, legal=legal) for state, legal in inputs]) / len(inputs))
    show("  the worst learning frame", np.min(runs, axis=0).max())


def time_calls(policy, peer=None, name=None):
    print(policy)
    states = np.random.default_rng(0).normal(size=(5000, len(policy.features))).astype(np.float32)
    npc, frozen, times = brain.OnlineController(policy), brain.FrozenController(policy), []
    wall, cpu = time.perf_counter(), time.process_time()
    for state in [*states] * 2:
        start = time.perf_counter()
        npc.tick(state, 1.0)
        times.append(time.perf_counter() - start)
    print(f"  cores kept busy: {(time.process_time() - cpu) / (time.perf_counter() - wall):.2f}")
    act, step = {}, {}
    if peer and find_spec("stable_baselines3"):
        model = sb3_model(peer, name, 0, batch_size=policy.schooling.batch)
        model.learn(1100 if peer == "DQN" else 150)
        act = {"SB3": best(lambda: [model.predict(state, deterministic=True) for state in states[:1000]]) / 1000}
        step = {"SB3": best(lambda: model.train(50, model.batch_size)) / 50}
    show("  choose an action", best(lambda: [frozen.tick(state) for state in states]) / len(states), **act)
    show("  gradient step", best(lambda: policy.schooling.practise(500)) / 500, **step)
    show("  learning tick, median", np.median(times))
    show("  learning tick, worst", max(times))
    crowd = brain.Crowd(policy, len(states), controller=brain.FrozenController)
    linears = policy.model.critic.linears if policy.model.actor is None else []
    factors = [(np.ones((len(states), each.weights.shape[0]), np.float32), each.weights.value) for each in linears]
    bare = {"bare products": best(lambda: [product(*pair) for pair in factors])} if factors else {}
    show("  frozen crowd of 5,000", best(lambda: crowd.tick(states)), **bare)
    crowd = brain.Crowd(policy, len(states))
    show("  learning crowd of 5,000", best(lambda: crowd.tick(states, 1.0)))


if __name__ == "__main__":
    parts = {"calls": calls, "shapes": shapes, "cartpole": cartpole, "pendulum": pendulum}
    for part in sys.argv[1:] or parts:
        parts[part]()
