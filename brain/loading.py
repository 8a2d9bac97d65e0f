"""Opening a policy of any kind, and fitting it to today's game."""

import os
import warnings
from enum import Enum
from importlib import import_module
from typing import overload

from .files import atomic, envelope
from .policy.base import Path, Policy
from .spaces.actions import Action, ActionsGiven
from .spaces.features import Kinds
from .spaces.matching import action_changes, feature_changes
from .spaces.naming import named_actions, named_features
from .spaces.record import unpack_actions, unpack_features
from .support.checks import Record, positive

KINDS = {"table": "QTable", "dqn": "DQN", "actor_critic": "ActorCritic"}
"""Each kind's name in files, and its name in `brain`."""


@overload
def load[E: Enum](
    path: Path, *, actions: type[E], features: Kinds | None = None, interval: float | None = None
) -> Policy[E]: ...
@overload
def load(
    path: Path, *, actions: ActionsGiven | None = None, features: Kinds | None = None, interval: float | None = None
) -> Policy[Action]: ...
def load(
    path: Path, *, actions: ActionsGiven | None = None, features: Kinds | None = None, interval: float | None = None
) -> Policy[Action]:
    """Open a policy file. Loading runs no code, so the file may come from a stranger.

    With `actions` or `features`, the policy is fitted to today's game by name, and one warning says what
    changed. Pass an Enum class here to get its members back: files hold their names.
    What the file only numbers, as one from a simulator does, takes the given names in order.

    interval: the seconds that one of its decisions stands for, in place of the file's.
    """
    name, settings = os.fspath(path), _settings(interval)
    with envelope.reading(name):
        policy = _open(atomic.patiently(lambda: _read(name)), settings)
    return _fitted(policy, actions, features, name)


@overload
def from_bytes[E: Enum](
    data: bytes, *, actions: type[E], features: Kinds | None = None, interval: float | None = None
) -> Policy[E]: ...
@overload
def from_bytes(
    data: bytes, *, actions: ActionsGiven | None = None, features: Kinds | None = None, interval: float | None = None
) -> Policy[Action]: ...
def from_bytes(
    data: bytes, *, actions: ActionsGiven | None = None, features: Kinds | None = None, interval: float | None = None
) -> Policy[Action]:
    """`load` for what `policy.to_bytes()` returned."""
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"from_bytes needs bytes, got {type(data).__name__}. For a path, call load().")
    settings = _settings(interval)
    with envelope.reading("these bytes"):
        policy = _open(bytes(data), settings)
    return _fitted(policy, actions, features, "the saved policy")


def _settings(interval: float | None) -> Record:
    return {} if interval is None else {"interval": positive(interval, "interval")}


def _read(name: str) -> bytes:
    with open(name, "rb") as file:
        envelope.check_size(os.fstat(file.fileno()).st_size)
        envelope.check_start(file.read(envelope.HEADER.size))
        file.seek(0)
        return file.read()


def _open(data: bytes, settings: Record) -> Policy[Action]:
    record = envelope.unseal(data) | settings
    del data  # a large file need not stay in memory beside its table
    if record["kind"] not in KINDS:
        raise envelope.PolicyFileError("it holds a snapshot or an unknown kind of policy")
    kind: type[Policy[Action]] = getattr(import_module(__package__), KINDS[record["kind"]])
    return kind.unpack(record, unpack_actions(record["actions"]), unpack_features(record["features"]))


def _fitted(old: Policy[Action], actions: ActionsGiven | None, features: Kinds | None, name: str) -> Policy[Action]:
    if actions is None and features is None:
        return old
    new = old.blank(
        old.actions if actions is None else actions, old.features if features is None else features, old.gamma, seed=0
    )
    named = named_actions(old.core.actions, new.core.actions), named_features(old.core.features, new.core.features)
    if named != (old.actions, old.features):
        old = _relabelled(old, *named)
    changes = action_changes(old.core.actions, new.core.actions) + feature_changes(old.core.features, new.core.features)
    if not changes:  # whole, with its model or replay memory, and now with the caller's enums
        return _relabelled(old, new.actions, new.features)
    changes += new.inherit(old)
    new.core.decisions, new.curve = old.decisions, old.curve
    new.core.restore_choosing(old.core.pack_choosing())
    new.core.edits += old.core.decisions  # so that what mistakes lose is measured again
    new.core.stream.restore(old.core.stream.pack())
    warnings.warn(f"{name} was fitted to today's game: {'; '.join(changes)}", stacklevel=3)
    return new


def _relabelled(policy: Policy[Action], actions: ActionsGiven, features: Kinds | None) -> Policy[Action]:
    return type(policy).unpack(envelope.unseal(policy.to_bytes()), actions, features)
