"""Opening policies."""

from __future__ import annotations

import os
import warnings
from typing import Any

from ..policy.base import Policy
from ..policy.record import restore_progress, unpack_actions, unpack_features
from ..support.checks import number, whole
from ..table.qtable import QTable
from ..table.record import unpack_rows
from . import envelope as container
from .envelope import PolicyFileError


def load(path: str | os.PathLike[str], *, actions: Any = None, features: Any = None) -> Any:
    """Open a policy file. Loading runs no code, so the file may come from a stranger.

    With `actions` or `features`, the policy is fitted to today's game by name, and one warning says what
    changed. Pass an Enum class here to get its members back: files hold their names.
    """
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            container.check_size(os.fstat(file.fileno()).st_size)
            start = file.read(container.HEADER.size)
            container.check_start(start)
            file.seek(0)
            policy = _open(file.read())
    except PolicyFileError as error:
        raise PolicyFileError(f"cannot load {name}: {error}") from None
    return _fitted(policy, actions, features, name)


def from_bytes(data: bytes, *, actions: Any = None, features: Any = None) -> Any:
    """`load` for what `policy.to_bytes()` returned."""
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"from_bytes needs bytes, got {type(data).__name__}. For a path, call load().")
    try:
        policy = _open(bytes(data))
    except PolicyFileError as error:
        raise PolicyFileError(f"cannot load these bytes: {error}") from None
    return _fitted(policy, actions, features, "the saved policy")


def restore(data: bytes, actions: Any, features: Any) -> Policy:
    """Make a copy, or a policy that crossed processes."""
    return _build(container.unseal(data), actions, features)


def _open(data: bytes) -> Policy:
    try:
        record = container.unseal(data)
        del data  # a large file need not stay in memory beside its table
        return _build(record, unpack_actions(record), unpack_features(record["features"]))
    except PolicyFileError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error) or "it cannot be unpacked"
        raise PolicyFileError(f"it is damaged: {cause}") from None


def _build(record: dict[str, Any], actions: Any, features: Any) -> Policy:
    timing = {"gamma": record["gamma"], "interval": record["interval"]}
    policy: Policy
    if record["kind"] == "table":
        policy = QTable(actions, features, initial=record["initial"], **timing)
        unpack_rows(policy._values, record)
    elif record["kind"] == "dqn":
        from ..neural.dqn import DQN
        from ..neural.record import check_shapes, unpack_network

        check_shapes(record, actions, features)
        policy = DQN(actions, features, **timing, **record["settings"])
        unpack_network(policy._values, record)
    else:
        raise ValueError("it holds an unknown kind of policy")
    restore_progress(policy._values, record)
    policy.curve = tuple((whole(at, "a step"), number(mean, "a return")) for at, mean in record["curve"])
    return policy


def _fitted(policy: Any, actions: Any, features: Any, name: str) -> Any:
    if actions is None and features is None:
        return policy
    from ..table.refit import refit

    fitted, changes = refit(policy, actions, features)
    if not changes:  # whole, with its model or replay memory, and now with the caller's enums
        return restore(policy.to_bytes(), fitted.actions, fitted.features)
    warnings.warn(f"{name} was fitted to today's game: {'; '.join(changes)}", stacklevel=3)
    return fitted
