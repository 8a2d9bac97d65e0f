"""Training and scoring on anything with Gymnasium's `reset` and `step`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ...control.controllers import FrozenController, LearningController
from ...control.ticking import Controller
from ...policy.base import Policy
from ...support.checks import show, whole
from .budget import stretches


@dataclass(frozen=True)
class History:
    """One entry per finished episode."""

    returns: list[float] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Score:
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float
    episodes: int
    cut_off: int = 0
    """How many episodes reached `max_steps` and were stopped."""

    @classmethod
    def of(cls, results: Sequence[float], cut_off: int = 0) -> Self:
        """The score of independent results. One result says nothing of the spread: its interval is endless."""
        count, mean = len(results), float(np.mean(results))
        if count < 2:
            return cls(mean, -math.inf, math.inf, count, cut_off)
        margin = _student(count - 1) * float(np.std(results, ddof=1)) / math.sqrt(count)
        return cls(mean, mean - margin, mean + margin, count, cut_off)

    def __str__(self) -> str:
        text = f"{self.mean:.4g} (95%: {self.low:.4g} to {self.high:.4g})"
        return text + (f", {self.cut_off} of {self.episodes} episodes cut off" if self.cut_off else "")


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t: exact up to 4 degrees of freedom, then a series good to 0.1%."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.95996 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3 + 1.59 / freedom**4


def train(
    controller: Controller,
    env: Any,
    *,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    progress: bool = False,
    watch: Callable[[History], bool | None] | None = None,
) -> History:
    """Let a controller learn in an environment until `steps` or `seconds` run out.

    `terminated` ends an episode, `truncated` interrupts it, and `info["action_mask"]` is obeyed.
    seed: seeds the environment; the policy has a seed of its own.
    watch: called about 50 times a second with the history so far; return True to stop.
    """
    if not isinstance(controller, LearningController):
        raise TypeError(f"train needs a controller that learns, such as OfflineController; got {show(controller)}")
    policy, decisions = controller.policy, controller.policy.decisions
    _check_fit(policy.actions, getattr(env, "action_space", None))
    history = History()
    budget = stretches(steps, seconds, progress, history.returns)
    tick, step = controller.tick, env.step
    state, info = env.reset(seed=seed)
    controller._abandon()
    reward, total, length = 0.0, 0.0, 0
    try:
        for stretch in budget:
            for _ in range(stretch):
                action = tick(state, reward, legal=info.get("action_mask"))
                state, reward, terminated, truncated, info = step(action)
                total += reward
                length += 1
                if terminated or truncated:
                    if terminated:
                        controller.end(reward)
                    else:
                        controller.interrupt(state, reward, legal=info.get("action_mask"))
                    history.returns.append(float(total))
                    history.lengths.append(length)
                    state, info = env.reset()
                    reward, total, length = 0.0, 0.0, 0
            if watch is not None and watch(history):
                break
        controller.interrupt(state, reward, legal=info.get("action_mask"))
    finally:
        budget.close()
        controller._abandon()
        policy.curve = _extended(policy.curve, decisions, history)
    return history


def evaluate(
    policy: Policy,
    env: Any,
    *,
    episodes: int = 100,
    seed: int | None = None,
    skill: float = 1.0,
    max_steps: int = 2_000,
) -> Score:
    """The policy's mean return over `episodes`, each cut off at `max_steps`. The policy does not change."""
    player = FrozenController(policy, skill=skill, seed=seed)
    _check_fit(policy.actions, getattr(env, "action_space", None))
    whole(max_steps, "max_steps", 1)
    tick, step = player.tick, env.step
    returns, cut_off = [], 0
    for episode in range(whole(episodes, "episodes", 1)):
        state, info = env.reset(seed=None if episode else seed)
        total = 0.0
        for _ in range(max_steps):
            state, reward, terminated, truncated, info = step(tick(state, legal=info.get("action_mask")))
            total += reward
            if terminated or truncated:
                break
        else:
            cut_off += 1
        player.end()
        returns.append(float(total))
    return Score.of(returns, cut_off)


def _extended(curve: tuple[tuple[int, float], ...], decisions: int, history: History) -> tuple[tuple[int, float], ...]:
    """The curve with up to 100 points for this run, thinned to stay small."""
    count = len(history.lengths)
    ends = (decisions + np.cumsum(history.lengths)).tolist()
    edges = np.linspace(0, count, min(count, 100) + 1).astype(int).tolist()
    curve += tuple((ends[end - 1], sum(history.returns[start:end]) / (end - start)) for start, end in pairwise(edges))
    return curve[:: 1 + len(curve) // 1000]


def _check_fit(actions: tuple[Any, ...], space: Any) -> None:
    if hasattr(space, "n") and hasattr(space, "start") and len(actions) != space.n:
        raise ValueError(f"the policy has {len(actions)} actions, but the environment has {space.n}")
