"""A game from its name, and a policy and its controller from a few settings."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ...control.presets import OfflineController
from ...neural.actor_critic import ActorCritic
from ...neural.dqn import DQN
from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.environments import Env, required_spaces
from ...support.checks import show
from ...support.extras import needs
from ...table.qtable import QTable
from .adapter import OWN_LOOP
from .games import check_environment, is_play, takes
from .runner import Play

Source = str | Play | Callable[[], Env]
"""A `play`, a function that returns an environment, "module:name" for either, "module:Id" or a Gymnasium id."""

_NETWORK = "hidden", "learning_rate", "batch", "memory", "n_steps", "train_every", "tau", "history"


@contextmanager
def opened(source: Source) -> Iterator[Play | Env]:
    """A `play`, or a new environment, which is closed afterwards."""
    env = _make(source)
    try:
        yield env
    finally:
        if hasattr(env, "close"):
            env.close()


def named(path: str) -> object:
    """What "module:name" stands for; None if the module has no such thing."""
    module, _, name = path.partition(":")
    if module.endswith(".py"):
        raise ValueError(f"{path} names a file; give its module, as in {Path(module).stem}:{name}")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # the user's game is usually in the folder that they stand in
    try:
        return getattr(import_module(module), name, None)
    except ImportError as error:
        raise ValueError(f"cannot import {path}: {error}") from None
    except Exception as error:
        error.add_note(f"It came from importing {module}.")  # so that the command shows its traceback
        raise


def blank_policy(path: str) -> Policy[Action]:
    """At "module:name" there is a policy, or a function that makes one."""
    found = named(path) if ":" in path else None
    policy = found() if callable(found) and takes(found, 0) else found
    if not isinstance(policy, Policy):
        what = "not there" if found is None else show(policy)
        raise ValueError(
            f"a game's own loop needs a policy to train, and {path} is {what}. "
            "Give --policy module:name, where that is a blank policy or a function that returns one."
        )
    return policy


def _make(source: Source) -> Play | Env:
    module, colon, _ = source.partition(":") if isinstance(source, str) else ("", "", "")
    found = named(source) if isinstance(source, str) and colon else source
    if callable(found) and takes(found, 0):  # first, since a factory with two options looks like a play
        made = found()
        check_environment(made)
        return made
    if is_play(found):
        return found
    if callable(found) or not isinstance(source, str):
        check_environment(found)
        raise TypeError(
            f"each run needs an environment of its own: pass its id, or a function that makes one. {OWN_LOOP}"
        )
    with needs("train"):
        gymnasium = import_module("gymnasium")  # see `spaces.gym`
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
    hidden: Sequence[int] | None = None
    learning_rate: float | None = None
    batch: int | None = None
    memory: int | None = None
    n_steps: int | None = None
    train_every: float | None = None
    tau: float | None = None
    history: int | None = None

    def given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names or vars(self) if getattr(self, name) is not None}

    def policy(self, env: Env, seed: int | None) -> Policy[Action]:
        """A table, unless a network is asked for or, with no `bins`, the actions are continuous."""
        if sum(map(bool, (self.dqn, self.bins is not None, self.algorithm))) > 1:
            raise ValueError("give one of bins (for a table), dqn, and algorithm (for an ActorCritic)")
        if self.bins is not None and (wrong := self.given(*_NETWORK)):
            raise ValueError(f"bins is a setting of tables, and {min(wrong)} one of networks; give one of them")
        settings = self.given("gamma", "interval", "algorithm", *_NETWORK)
        if self.algorithm or (not self.dqn and self.bins is None and is_continuous(env)):
            return ActorCritic.for_env(env, seed=seed, **settings)
        if self.dqn or self.given(*_NETWORK):
            return DQN.for_env(env, seed=seed, **settings)
        return QTable.for_env(env, seed=seed, **self.given("gamma", "interval", "bins"))

    def variant[A](self, like: Policy[A], seed: int | None) -> Policy[A]:
        """A blank policy like that one, with these settings."""
        if self.bins is not None or self.dqn:
            raise ValueError("bins and dqn make a policy for an environment; with a play, the policy says what it is")
        return like.variant(seed, **self.given("gamma", "interval", "algorithm", *_NETWORK))

    def controller[A](self, policy: Policy[A]) -> OfflineController[A]:
        return OfflineController(policy, **self.given("alpha", "epsilon", "rule", "traces", "planning"))


def is_continuous(env: Env) -> bool:
    with needs("train"):
        from ...spaces import gym
    actions, _ = required_spaces(env)
    return any(isinstance(kind, tuple) for kind in gym.action_singles(actions).values())
