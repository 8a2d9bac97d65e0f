"""Writing a play log from a controller's transitions."""

from __future__ import annotations

import json
import os
from typing import Any, ClassVar, Generic, Self
from weakref import WeakValueDictionary

from ..policy.base import A, Path, Policy
from ..policy.transition import Transition
from ..spaces.actions import Action
from ..spaces.features import Features
from ..spaces.record import pack_features, unpack_features
from ..spaces.states import Plain, label, plain
from ..support.checks import Record, show
from .controller import Controller
from .decision import Decision
from .ticking import listen

FORMAT = 2
NONE = "(None)"  # the state None, because null is an empty cell


class Recorder(Generic[A]):
    """Call it in place of its controller, and every decision is appended to a JSON Lines log for `brain.learn`.

    To record a player, wrap a `FrozenController` and pass their moves as `force`. Many may share a file.
    """

    __slots__ = "_controller", "_writer"  # so that a setting is not lost here

    def __init__(self, controller: Controller[A], path: Path) -> None:
        if not isinstance(controller, Controller):
            raise TypeError(f"a Recorder wraps a controller, got {show(controller)}")
        self._controller = controller
        self._writer: _Writer | None = _Writer(controller.policy, path)
        listen(controller, self._writer)

    @property
    def controller(self) -> Controller[A]:
        return self._controller

    @property
    def decided(self) -> bool:
        return self._controller.decided

    def tick(self, state: object, reward: float = 0.0, **options: Any) -> A:
        return self._open().tick(state, reward, **options)

    def reward(self, amount: float, *, to: Decision[A] | None = None) -> None:
        self._open().reward(amount, to=to)

    def end(self, reward: float = 0.0) -> None:
        self._open().end(reward)

    def interrupt(self, state: object, reward: float = 0.0, *, legal: object = None) -> None:
        self._open().interrupt(state, reward, legal=legal)

    def decision(self) -> Decision[A] | None:
        return self._controller.decision()

    def close(self) -> None:
        """The decision in effect has no outcome yet, and is left out."""
        if self._writer is not None:
            listen(self._controller, None, self._writer)
            self._writer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> Controller[A]:
        if self._writer is None:
            raise ValueError("this Recorder is closed; call its controller, or make a new one")
        return self._controller


class _Writer:
    """The controller's listener."""

    def __init__(self, policy: Policy[Action], path: Path) -> None:
        self._actions, self._features = policy.core.actions, policy.core.features
        self._log = _Log.shared(path, {"format": FORMAT} | policy.pack_settings() | {"kind": policy.kind})

    def read(self, state: object) -> Plain:
        if self._features is not None:
            state = [label(value) for value in self._features.senses(self._features.ordered(state)).values()]
        logged = plain(state)
        if not isinstance(logged, (int, str)):
            json.dumps(logged)  # bytes are refused before the controller has changed
        return NONE if logged is None else logged

    def hear(self, transition: Transition, intervals: float) -> None:
        row = self._row(transition, transition.reward)
        row.update(intervals=intervals, next_state=transition.next_state, done=transition.next_legal is None)
        for name, mask in ("legal", transition.legal), ("next_legal", transition.next_legal):
            if mask is not None and 0 in mask:
                row[name] = [bool(free) for free in mask]
        if transition.suggestion is not None:
            row["suggestion"] = self._actions.labels(transition.suggestion)
        if transition.forced:
            row["forced"] = True
        self._log.write(row)

    def hear_late(self, transition: Transition, amount: float) -> None:
        self._log.write(self._row(transition, amount) | {"late": True})

    def _row(self, transition: Transition, reward: float) -> Record:
        return {"state": transition.state, "action": self._actions.labels(transition.action), "reward": reward}


class _Log:
    """One handle per file, however many record to it. It closes with the last of them."""

    _open: ClassVar[WeakValueDictionary[tuple[int, int], _Log]] = WeakValueDictionary()

    def __init__(self, handle: int) -> None:
        self._handle = handle

    def __del__(self, close: Any = os.close) -> None:  # bound early, as `os` may be gone at exit
        close(self._handle)

    @classmethod
    def shared(cls, path: Path, settings: Record) -> _Log:
        header = (json.dumps({"brain": settings}) + "\n").encode()
        with open(path, "a+b") as file:
            status = os.fstat(file.fileno())
            file.seek(0)
            first = file.readline()
            if header.startswith(first):  # nothing yet, or a crash tore the header itself
                file.write(header[len(first) :])
            elif _shape(first) != _shape(header):
                raise ValueError(f"{path} was not recorded with these actions, features and settings; start a new log")
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a crash tore the last line, which must not take the next one with it
                file.write(b"\n")
            key = status.st_dev, status.st_ino
            return cls._open.get(key) or cls._open.setdefault(key, cls(os.dup(file.fileno())))

    def write(self, row: Record) -> None:
        line = (json.dumps(row) + "\n").encode()
        while line:
            line = line[os.write(self._handle, line) :]


def recorded_features(settings: Record) -> dict[str, object] | None:
    """The features in a log's first line."""
    return unpack_features(settings["features"], one_bin_is_float="format" not in settings)


def _shape(header: bytes) -> object:
    """What two logs must agree on. Format 1 could not tell `float` from one bin, so neither does this."""
    try:
        settings = json.loads(header)["brain"]
        kinds = unpack_features(settings["features"], one_bin_is_float=True)
        return settings["actions"], kinds and pack_features(Features(kinds)), settings["gamma"], settings["interval"]
    except (ValueError, TypeError, LookupError):
        return None
