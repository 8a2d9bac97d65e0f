"""Whole training runs, from an environment's name and a few settings."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ...control.controllers import OfflineController
from ...neural.dqn import DQN
from ...policy.base import Policy
from ...support.checks import positive
from ...support.extras import needs
from ...table.qtable import QTable
from .episodes import History, train

Source = str | Callable[[], Any]
"""A Gymnasium id, "module:factory", or a function that returns an environment."""


def make_env(source: Source) -> Any:
    if not isinstance(source, str):
        return source()
    module, colon, name = source.partition(":")
    if colon and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # the user's game is usually in the folder that they stand in
    if colon and name.isidentifier():
        try:
            factory = getattr(import_module(module), name)
        except (ImportError, AttributeError) as error:
            raise ValueError(f"cannot make the environment {source}: {error}") from None
        return factory()
    with needs("train"):
        import gymnasium
    try:
        return gymnasium.make(source)
    except (gymnasium.error.Error, ImportError) as error:
        raise ValueError(f"cannot make the environment {source}: {error}") from None


@dataclass(frozen=True)
class Recipe:
    """Settings for a policy and its `OfflineController`. None leaves the default."""

    gamma: float | None = None
    bins: int | None = None
    alpha: float | None = None
    epsilon: float | None = None
    rule: str | None = None
    traces: float | None = None
    planning: int | None = None
    dqn: bool | None = None

    def given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names or vars(self) if getattr(self, name) is not None}

    def policy(self, env: Any, seed: int | None) -> Policy:
        if not hasattr(env, "action_space") or not hasattr(env, "observation_space"):
            raise ValueError("the environment needs Gymnasium's action_space and observation_space")
        if self.dqn and self.bins is not None:
            raise ValueError("bins are for tables; a DQN takes numbers as they are")
        return (DQN if self.dqn else QTable).for_env(env, seed=seed, **self.given("gamma", "bins"))

    def controller(self, policy: Policy) -> OfflineController:
        return OfflineController(policy, **self.given("alpha", "epsilon", "rule", "traces", "planning"))


def pretrain(
    controller: OfflineController, env: Any, path: str | os.PathLike[str], *, checkpoint: float = 30.0, **budget: Any
) -> History:
    """`train`, saving to `path` every `checkpoint` seconds and however the run stops, Ctrl-C included."""
    policy, due = controller.policy, time.monotonic() + positive(checkpoint, "checkpoint")
    decisions = policy.decisions

    def save_when_due(_: History) -> None:
        nonlocal due
        if time.monotonic() >= due:
            policy.save(path)
            due = time.monotonic() + checkpoint

    try:
        return train(controller, env, watch=save_when_due, **budget)
    finally:
        if policy.decisions > decisions:  # a run that never started must not replace the file
            policy.save(path)
