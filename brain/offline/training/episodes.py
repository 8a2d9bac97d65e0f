"""Training and scoring on anything with Gymnasium's `reset` and `step`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ...control.controller import Controller
from ...control.presets import FrozenController, LearningController
from ...policy.base import A, Policy
from ...spaces.environments import Env
from ...support.checks import show, whole
from .adapter import Adapter, reset, step
from .budget import stretches
from .results import History, Score

Watch = Callable[[History], bool | None]


def train(
    controller: Controller[A], env: Env, *, steps: int | None = None, seconds: float | None = None,
    seed: int | None = None, progress: bool = False, watch: Watch | None = None,
) -> History:  # fmt: skip
    """Let a controller learn in an environment until `steps` or `seconds` run out.

    `terminated` ends an episode, `truncated` interrupts it, and an action mask is obeyed.
    seed: seeds the environment; the policy has a seed of its own.
    watch: called about 50 times a second with the history so far; return True to stop.
    """
    if not isinstance(controller, LearningController):
        raise TypeError(f"train needs a controller that learns, such as OfflineController; got {show(controller)}")
    policy, decisions = controller.policy, controller.policy.decisions
    adapter = Adapter(policy, env)
    history = History()
    budget = stretches(steps, seconds, progress, history.returns)
    tick, read, send = controller.tick, adapter.read, adapter.send
    state, legal = read(*reset(env, seed))
    controller.abandon()
    reward, total, length = 0.0, 0.0, 0
    try:
        for stretch in budget:
            for _ in range(stretch):
                observation, reward, terminated, truncated, info = step(env, send(tick(state, reward, legal=legal)))
                total += reward
                length += 1
                if terminated:
                    controller.end(reward)
                else:
                    state, legal = read(observation, info)
                    if not truncated:
                        continue
                    controller.interrupt(state, reward, legal=legal)
                history.returns.append(total)
                history.lengths.append(length)
                state, legal = read(*reset(env, None))
                reward, total, length = 0.0, 0.0, 0
            if watch is not None and watch(history):
                break
        controller.interrupt(state, reward, legal=legal)
    finally:
        budget.close()
        controller.abandon()
        policy.curve = _extended(policy.curve, decisions, history)
    return history


def evaluate(
    policy: Policy[A], env: Env, *, episodes: int = 100, seed: int | None = None, skill: float = 1.0,
    max_steps: int = 2_000,
) -> Score:  # fmt: skip
    """The policy's mean return over `episodes`, each cut off at `max_steps`. The policy does not change."""
    player = FrozenController(policy, skill=skill, seed=seed)
    adapter = Adapter(policy, env)
    whole(max_steps, "max_steps", 1)
    returns, cut_off = [], 0
    for episode in range(whole(episodes, "episodes", 1)):
        observation, info = reset(env, None if episode else seed)
        total = 0.0
        for _ in range(max_steps):
            state, legal = adapter.read(observation, info)
            observation, reward, terminated, truncated, info = step(env, adapter.send(player.tick(state, legal=legal)))
            total += reward
            if terminated or truncated:
                break
        else:
            cut_off += 1
        player.end()
        returns.append(total)
    return Score.of(returns, cut_off)


def _extended(curve: tuple[tuple[int, float], ...], decisions: int, history: History) -> tuple[tuple[int, float], ...]:
    """The curve with up to 100 points for this run, thinned to stay small."""
    count = len(history.lengths)
    ends = (decisions + np.cumsum(history.lengths)).tolist()
    edges = np.linspace(0, count, min(count, 100) + 1).astype(int).tolist()
    curve += tuple((ends[end - 1], sum(history.returns[start:end]) / (end - start)) for start, end in pairwise(edges))
    return curve[:: 1 + len(curve) // 1000]
