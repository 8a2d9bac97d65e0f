"""A network, to and from the record in a file. What is read is checked: it may be a stranger's."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..files.envelope import array, raw, require, within
from ..policy.record import pack_settings
from ..support.checks import finite, fraction, whole
from .inputs import Inputs
from .layers import weight_count
from .trainer import NetworkValues, Settings

_LARGEST_WEIGHT = 1e6


def pack_network(values: NetworkValues, slim: bool) -> dict[str, Any]:
    settings = {name: np.array(setting).tolist() for name, setting in vars(values.settings).items()}
    return pack_settings("dqn", values, values.inputs.features) | {
        "settings": settings,
        "weights": raw(values.target.flat, "<f4"),
        "moments": raw(values.inputs.moments, "<f8"),
        "inputs_seen": values.inputs.seen,
        "unit": values.unit,
        "largest_reward": values.largest_reward,
        "rewards_seen": values.rewards_seen,
        "steps": values.steps,
        "caution": values.caution,
        "training": None if slim else _pack_training(values),
    }


def _pack_training(values: NetworkValues) -> dict[str, Any]:
    added, optimiser = values.replay.added, values.optimiser
    records = values.replay.records[: min(added, values.replay.capacity)].copy()
    records["successor"][records["successor"] >= len(records)] = -1  # a game may tick on another thread
    return {
        "vectors": raw([values.online.flat, values.backup, optimiser.mean, optimiser.square], "<f4"),
        "adam_steps": optimiser.steps,
        "added": added,
        "replay": records.tobytes(),
    }


def check_shapes(record: dict[str, Any], actions: Any, features: Any) -> None:
    """Before the network is made, so that a small file cannot ask for a large one."""
    sizes = Inputs(features).size, *Settings(**record["settings"]).hidden, len(actions)
    require(len(record["weights"]) == 4 * weight_count(sizes), "its weights do not fit its layers")


def unpack_network(values: NetworkValues, record: dict[str, Any]) -> None:
    weights, inputs = array(record["weights"], "<f4", -1), values.inputs
    inputs.moments[:] = array(record["moments"], "<f8", 2, inputs.size)
    require(within(weights, -_LARGEST_WEIGHT, _LARGEST_WEIGHT), "a weight is not finite")
    require([within(inputs.moments[0], -1e16, 1e16), within(inputs.moments[1], 0, 1e32)], "a scale is out of range")
    values.online.flat[:] = values.target.flat[:] = values.backup[:] = weights
    inputs.seen, values.rewards_seen, values.steps = (
        whole(record[n], n) for n in ("inputs_seen", "rewards_seen", "steps")
    )
    values.unit, values.caution = abs(finite(record["unit"], "unit")), fraction(record["caution"], "caution")
    values.largest_reward = finite(record["largest_reward"], "largest_reward")
    inputs.rescale()
    if (training := record["training"]) is None:
        return
    vectors, replay, optimiser = array(training["vectors"], "<f4", 4, len(weights)), values.replay, values.optimiser
    replay.added, optimiser.steps = whole(training["added"], "added"), whole(training["adam_steps"], "adam_steps")
    replay.adopt(np.frombuffer(training["replay"], replay.records.dtype).reshape(len(replay)).copy())
    require(
        [
            within(vectors[:2], -_LARGEST_WEIGHT, _LARGEST_WEIGHT),
            within(vectors[2], -1e15, 1e15),
            within(vectors[3], 0, 1e30),
            within(replay.state, -1e16, 1e16),
            within(replay.next_state, -1e16, 1e16),
            within(replay.action, 0, values.width - 1),
            within(replay.reward, -1e250, 1e250),
            within(replay.discount, 0, 1),
            within(replay.successor, -1, len(replay) - 1),
        ],
        "its training state has a number out of range",
    )
    values.online.flat[:], values.backup[:], optimiser.mean[:], optimiser.square[:] = vectors
