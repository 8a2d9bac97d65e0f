"""Writing a play log from a controller."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from typing import Any, Self

from ..policy.record import pack_features
from ..spaces.states import label, plain
from .controllers import FrozenController, LearningController
from .decision import Decision


class Recorder:
    """Call it in place of its controller, and every decision is appended to a JSON Lines log for `brain.learn`.

    To record a player, wrap a `FrozenController` and pass their moves as `force`. Many may share a file.
    """

    __slots__ = "_features", "_file", "_interval", "_row", "controller"  # so that a setting is not lost here

    def __init__(self, controller: LearningController | FrozenController, path: str | os.PathLike[str]) -> None:
        self.controller, policy = controller, controller.policy
        self._features, self._interval = policy._features(), policy.interval
        self._row: dict[str, Any] | None = None
        settings = {
            "actions": [*map(label, policy.actions)],
            "features": self._features and pack_features(self._features),
        }
        header = json.dumps({"brain": settings | {"gamma": policy.gamma, "interval": policy.interval}}) + "\n"
        self._file = open(path, "a+", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._file.seek(0)
        if (first := self._file.readline()) not in ("", header):
            self._file.close()
            raise ValueError(f"{path} was not recorded with these actions, features and settings; start a new log")
        self._file.write("" if first else header)

    @property
    def decided(self) -> bool:
        return self.controller.decided

    def tick(self, state: Any, reward: float = 0.0, *, dt: float | None = None, **options: Any) -> Any:
        logged = self._logged(state)
        action = self.controller.tick(state, reward, dt=dt, **options)
        if self._row is not None:
            self._row["reward"] += float(reward)
            self._row["intervals"] = 1.0 if dt is None else self._row["intervals"] + float(dt) / self._interval
        if self.controller.decided:
            self._close_row(0.0, logged, done=False)
            self._row = {"state": logged, "action": label(action), "reward": 0.0, "intervals": float(dt is None)}
        return action

    def reward(self, amount: float, *, to: Decision | None = None) -> None:
        if to is not None and getattr(to, "_logged", None) is None:
            raise ValueError("to must come from a recorder's own decision(), which knows the logged state")
        self.controller.reward(amount, to=to)
        row = self._row if to is None else to._logged
        if row is not None and "done" in row:  # it has been written
            self._write({"state": row["state"], "action": row["action"], "reward": float(amount), "late": True})
        elif row is not None:
            row["reward"] += float(amount)

    def end(self, reward: float = 0.0) -> None:
        self.controller.end(reward)
        self._close_row(reward, None, done=True)

    def interrupt(self, state: Any, reward: float = 0.0, *, legal: Any = None) -> None:
        logged = self._logged(state)
        self.controller.interrupt(state, reward, legal=legal)
        self._close_row(reward, logged, done=False)

    def decision(self) -> Decision | None:
        decision = self.controller.decision()
        return replace(decision, _logged=self._row) if decision and self._row else decision

    def close(self) -> None:
        """The decision in effect has no outcome yet, and is left out."""
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _logged(self, state: Any) -> Any:
        logged = plain([*map(label, self._features.ordered(state))] if self._features else state)
        json.dumps(logged)  # bytes are refused before the controller has changed
        return "(None)" if logged is None else logged  # null is an empty cell

    def _close_row(self, reward: float, next_state: Any, *, done: bool) -> None:
        row, self._row = self._row, None
        if row is not None:
            row.update(reward=row["reward"] + float(reward), next_state=next_state, done=done)
            self._write(row)

    def _write(self, record: dict[str, Any]) -> None:
        self._file.write(json.dumps(record) + "\n")
