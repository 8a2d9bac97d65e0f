"""Writing a play log from a controller's transitions."""

import json
import os
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast
from weakref import WeakValueDictionary

from ..policy.agent import Agent
from ..policy.base import Path, Policy
from ..policy.transition import Transition
from ..spaces.actions import Action, Terms
from ..spaces.features import Features
from ..spaces.record import pack_features, unpack_features
from ..spaces.states import Plain, plain
from ..support.checks import Record, show
from .controller import Controller, listen
from .decision import Decision

if TYPE_CHECKING:
    from ..neural.agent import NetworkAgent

FORMAT = 3  # a log without shapes or history is written as format 2
NONE = "(None)"  # the state None, because null is an empty cell


class Recorder[A = Any]:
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

    def abandon(self) -> None:
        self._open().abandon()

    def snapshot(self, *decisions: Decision[A]) -> bytes:
        return self._controller.snapshot(*decisions)

    def restore(self, data: bytes) -> list[Decision[A]]:
        return self._open().restore(data)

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
    """The controller's listener. It reads a state as JSON text, which stands in the row before and the row after."""

    def __init__(self, policy: Policy[Action], path: Path) -> None:
        self._actions, self._features = policy.core.actions, policy.core.features
        settings = policy.pack_settings() | {"kind": policy.kind}
        if history := getattr(policy, "history", 0):
            settings["history"] = history
        self._shaped = bool(history or self._actions.offered or (self._features and self._features.shaped))
        self._log = _Log.shared(path, {"format": FORMAT if self._shaped else 2} | settings)

    def read(self, state: object, agent: Agent) -> str:
        if self._shaped:
            return json.dumps(cast("NetworkAgent", agent).transcript())
        logged = plain(state) if self._features is None else self._features.labels(self._features.ordered(state))
        return json.dumps(NONE if logged is None else logged)  # bytes are refused before the controller has changed

    def hear(self, transition: Transition) -> str:
        terms, after = transition.terms, transition.next_terms
        heard = f'"state": {transition.state}, "action": {json.dumps(self._labels(transition.action, terms))}'
        row: Record = {"reward": transition.reward, "intervals": transition.intervals, "done": after is None}
        for name, each in ("legal", terms), ("next_legal", after):
            if each is not None and 0 in each.legal:
                row[name] = [bool(free) for free in each.legal]
        if terms.suggestion is not None:
            row["suggestion"] = self._labels(terms.suggestion, terms)
        if terms.forced is not None:
            row["forced"] = True
        self._log.write(f'{{{heard}, "next_state": {transition.next_state or "null"}, {json.dumps(row)[1:]}')
        return heard

    def hear_late(self, heard: str, amount: float) -> None:
        self._log.write(f'{{{heard}, "reward": {amount!r}, "late": true}}')

    def _labels(self, action: Action, terms: Terms) -> Plain:
        """A choice that was on offer stands as its position, since its key means nothing outside the game."""
        for place, offer in zip(self._actions.offered, terms.offers, strict=True):
            action = self._actions.varied(action, place, list(offer).index(self._actions.split(action)[place]))
        return self._actions.labels(action)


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
        by_gamma = settings["kind"] == "table"  # a network's may move as it learns
        with open(path, "a+b") as file:
            status = os.fstat(file.fileno())
            file.seek(0)
            first = file.readline()
            if header.startswith(first):  # nothing yet, or a crash tore the header itself
                file.write(header[len(first) :])
            elif _shape(first, by_gamma) != _shape(header, by_gamma):
                raise ValueError(f"{path} was not recorded with these actions, features and settings; start a new log")
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a crash tore the last line, which must not take the next one with it
                file.write(b"\n")
            key = status.st_dev, status.st_ino
            return cls._open.get(key) or cls._open.setdefault(key, cls(os.dup(file.fileno())))

    def write(self, row: str) -> None:
        line = (row + "\n").encode()
        while line:
            line = line[os.write(self._handle, line) :]


def recorded_features(settings: Record) -> dict[str, object] | None:
    """The features in a log's first line."""
    return unpack_features(settings["features"], one_bin_is_float="format" not in settings)


def _shape(header: bytes, by_gamma: bool) -> object:
    """What two logs must agree on. Format 1 could not tell `float` from one bin, so neither does this."""
    try:
        settings = json.loads(header)["brain"]
        kinds = unpack_features(settings["features"], one_bin_is_float=True)
        shape = {"features": kinds and pack_features(Features(kinds)), "history": settings.get("history", 0)}
        return shape, settings["actions"], settings["interval"], by_gamma and settings["gamma"]
    except ValueError, TypeError, LookupError:
        return None
