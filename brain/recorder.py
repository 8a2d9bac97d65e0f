"""Writing a play log from a controller."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from typing import Any, Self

from .controllers import FrozenController, LearningController
from .decision import Decision
from .features import Features
from .plain import label, plain
from .settings_format import pack_features


class Recorder:
    """Use it in place of its controller, and every decision is appended to a JSON Lines log for `brain.learn`.

    To record a player, wrap a `FrozenController` and pass their moves as `force`. Many may share a file.
    """

    def __init__(self, controller: LearningController | FrozenController, path: str | os.PathLike[str]) -> None:
        self.controller, policy = controller, controller.policy
        self._features = None if policy.features is None else Features(policy.features)
        self._interval = policy.interval
        self._row: dict[str, Any] | None = None
        self._file = open(path, "a", encoding="utf-8", buffering=1)  # noqa: SIM115
        features = self._features and pack_features(self._features)
        settings = {"actions": [*map(label, policy.actions)], "features": features}
        self._write({"brain": settings | {"gamma": policy.gamma, "interval": policy.interval}})

    def tick(self, state: Any, reward: float = 0.0, *, dt: float | None = None, **options: Any) -> Any:
        action = self.controller.tick(state, reward, dt=dt, **options)
        if self._row is not None:
            self._row["reward"] += float(reward)
            self._row["intervals"] = 1.0 if dt is None else self._row["intervals"] + float(dt) / self._interval
        if self.controller.decided:
            logged = self._logged(state)
            self._close_row(0.0, logged, done=False)
            self._row = {"state": logged, "action": label(action), "reward": 0.0, "intervals": float(dt is None)}
        return action

    def reward(self, amount: float, *, to: Decision | None = None) -> None:
        if to is not None and getattr(to, "_logged", None) is None:
            raise ValueError("to must come from a recorder's own decision(), which knows the logged state")
        self.controller.reward(amount, to=to)
        if to is not None:
            self._write({"state": to._logged, "action": label(to.action), "reward": float(amount), "late": True})
        elif self._row is not None:
            self._row["reward"] += float(amount)

    def end(self, reward: float = 0.0) -> None:
        self.controller.end(reward)
        self._close_row(reward, None, done=True)

    def interrupt(self, state: Any, reward: float = 0.0, *, legal: Any = None) -> None:
        self.controller.interrupt(state, reward, legal=legal)
        if self._row is not None:
            self._close_row(reward, self._logged(state), done=False)

    def decision(self) -> Decision | None:
        decision = self.controller.decision()
        return replace(decision, _logged=self._row["state"]) if decision and self._row else decision

    def close(self) -> None:
        """The decision in effect has no outcome yet, and is left out."""
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _logged(self, state: Any) -> Any:
        logged = plain([*map(label, self._features.ordered(state))] if self._features else state)
        return "(None)" if logged is None else logged  # null is an empty cell

    def _close_row(self, reward: float, next_state: Any, *, done: bool) -> None:
        row, self._row = self._row, None
        if row is not None:
            self._write(row | {"reward": row["reward"] + float(reward), "next_state": next_state, "done": done})

    def _write(self, record: dict[str, Any]) -> None:
        self._file.write(json.dumps(record) + "\n")
