"""Whole training runs, from an environment's name and a few settings."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ...control.controller import Controller
from ...control.presets import OfflineController
from ...neural.actor_critic import ActorCritic
from ...neural.dqn import DQN
from ...policy.base import A, Path, Policy
from ...spaces.actions import Action
from ...spaces.environments import Env, required_spaces
from ...support.checks import positive
from ...support.extras import needs
from ...table.qtable import QTable
from .episodes import Watch, train
from .results import History

Source = str | Callable[[], Env]
"""A Gymnasium id, "module:Id", "module:factory", or a function that returns an environment."""


@contextmanager
def opened(source: Source) -> Iterator[Env]:
    """A new environment, which is closed afterwards."""
    env = _make(source)
    try:
        yield env
    finally:
        if hasattr(env, "close"):
            env.close()


def _make(source: Source) -> Env:
    if not isinstance(source, str):
        return source()
    module, colon, name = source.partition(":")
    if colon and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # the user's game is usually in the folder that they stand in
    try:
        factory = getattr(import_module(module), name, None) if colon else None
    except ImportError as error:
        raise ValueError(f"cannot make the environment {source}: {error}") from None
    if callable(factory):
        return factory()
    with needs("train"):
        import gymnasium
    try:
        return gymnasium.make(source)
    except gymnasium.error.UnregisteredEnv as error:
        hint = f"Nor is it a function in {module}." if colon else f"If a module registers it, give module:{source}"
        raise ValueError(f"cannot make the environment {source}: {error} {hint}") from None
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
    algorithm: str | None = None
    interval: float | None = None

    def given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names or vars(self) if getattr(self, name) is not None}

    def policy(self, env: Env, seed: int | None) -> Policy[Action]:
        """A table, unless a network is asked for or, with no `bins`, the actions are continuous."""
        if sum(map(bool, (self.dqn, self.bins is not None, self.algorithm))) > 1:
            raise ValueError("give one of bins (for a table), dqn, and algorithm (for an ActorCritic)")
        if self.dqn:
            return DQN.for_env(env, seed=seed, **self.given("gamma", "interval"))
        if self.algorithm or (self.bins is None and is_continuous(env)):
            return ActorCritic.for_env(env, seed=seed, **self.given("gamma", "interval", "algorithm"))
        return QTable.for_env(env, seed=seed, **self.given("gamma", "interval", "bins"))

    def controller(self, policy: Policy[A]) -> OfflineController[A]:
        return OfflineController(policy, **self.given("alpha", "epsilon", "rule", "traces", "planning"))


def is_continuous(env: Env) -> bool:
    with needs("train"):
        from ...spaces import gym
    actions, _ = required_spaces(env)
    return any(isinstance(kind, tuple) for kind in gym.action_singles(actions).values())


def pretrain(
    controller: Controller[A], env: Env, path: Path, *, checkpoint: float = 30.0, steps: int | None = None,
    seconds: float | None = None, seed: int | None = None, progress: bool = False, watch: Watch | None = None,
) -> History:  # fmt: skip
    """`train`, saving to `path` every `checkpoint` seconds and however the run stops: Ctrl-C, SIGTERM or SIGHUP."""
    policy, due = controller.policy, time.monotonic() + positive(checkpoint, "checkpoint")
    decisions = policy.decisions

    def save_when_due(history: History) -> bool | None:
        nonlocal due
        if time.monotonic() >= due:
            try:
                policy.save(path)
            except OSError as error:
                warnings.warn(f"a checkpoint failed, and training goes on: {error}", stacklevel=2)
            due = time.monotonic() + checkpoint
        return watch and watch(history)

    with _signals_exit():
        try:
            return train(
                controller, env, steps=steps, seconds=seconds, seed=seed, progress=progress, watch=save_when_due
            )
        finally:
            if policy.decisions > decisions:  # a run that never started must not replace the file
                policy.save(path)


@contextmanager
def _signals_exit() -> Iterator[None]:
    """Signals that would kill the process outright raise SystemExit instead, so that `finally` blocks run."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    mine = threading.current_thread() is threading.main_thread()
    numbers = [number for number in numbers if mine and signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, _: object) -> None:
        for each in numbers:  # a closing terminal sends more than one
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
