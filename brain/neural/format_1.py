"""A format 1 network as a format 2 record. It keeps its plain layers, and so its values."""

from __future__ import annotations

import numpy as np

from ..files.envelope import array, raw
from ..support.checks import Record, whole
from .heads import Heads
from .layers import weight_count
from .replay import Replay
from .settings import Settings
from .trainer import MOST_MISSED


def upgraded(old: Record, inputs: int, heads: Heads) -> Record:
    settings = Settings(**old["settings"], normalised=False)
    actions, training = heads.width - 1, old["training"]
    sizes = inputs, *settings.hidden, actions

    def widened(vectors: np.ndarray) -> np.ndarray:
        """With an output for the state's value, which is 0."""
        last = (sizes[-2] + 1) * actions
        outputs = np.pad(vectors[:, -last:].reshape(len(vectors), -1, actions), [(0, 0), (0, 0), (1, 0)])
        return np.hstack([vectors[:, :-last], outputs.reshape(len(vectors), -1)])

    critic = {"weights": raw(widened(array(old["weights"], "<f4", 1, weight_count(sizes))), "<f4"), "vectors": None}
    if training is not None:
        sums = [[1], [1], [10], [1000]]  # format 2 keeps Adam's averages as sums
        vectors = widened(array(training["vectors"], "<f4", 4, weight_count(sizes))) * sums
        critic |= {"vectors": raw(vectors, "<f4"), "steps": training["adam_steps"]}
        training = _training(training, Replay(settings.memory, inputs, heads), inputs, actions)
    return old | {
        "settings": old["settings"] | {"normalised": False},
        "networks": {"critic": critic},
        "rewards": {
            "mean": old["unit"],
            "count": old["rewards_seen"],
            "largest": [old["largest_reward"]] * 3 if old["unit"] else [],
        },
        "untried": [],
        "ventures": [0] * heads.width,
        "noise": 0.0,
        "fit": 0.0,
        "signal": 0.0,
        "missed": 0 if training else min(whole(old["inputs_seen"], "inputs_seen"), MOST_MISSED),
        "training": training,
    }


def _training(old: Record, replay: Replay, inputs: int, actions: int) -> Record:
    fields = [("states", "<f4", (2, inputs)), ("legal", "u1", (actions,)), ("action", "<i4")]
    was = np.frombuffer(old["replay"], [*fields, ("reward", "<f8"), ("discount", "<f4"), ("successor", "<i4")])
    records = np.zeros(len(was), replay.records.dtype)
    for name in "states", "legal", "reward", "discount":
        records[name] = was[name]
    records["chosen"] = records["suggested_chosen"] = was["action"][:, None] + 1
    records["successor"] = -1  # the old links ran through forced and exploring moves
    return {
        "added": old["added"],
        "replay": records.tobytes(),
        "delay": 0,
        "clock": (0, 0, 0),
        "measure_at": old["added"],
    }
