"""A neural policy, to and from the record in a file. What is read is checked: it may be a stranger's."""

from __future__ import annotations

from dataclasses import asdict

import numpy as np

from ..files.envelope import array, raw, require, within
from ..support.checks import Record, finite, fraction, whole
from .heads import Heads
from .layers import weight_count
from .replay import Replay
from .settings import Settings
from .trainer import Trainer, shapes


def pack_network(trainer: Trainer, slim: bool) -> Record:
    replay, clock, rewards = trainer.replay, trainer.clock, trainer.rewards
    training = None
    if not slim:
        added = replay.added
        records = replay.records[: min(added, replay.capacity)].view(np.uint8).copy().view(replay.records.dtype)
        records["successor"][records["successor"] >= len(records)] = -1  # a game may tick on another thread
        training = {"added": added, "replay": records.view(np.uint8).data, "delay": replay.delay}
        training |= {"clock": (clock.owed, clock.allowed, clock.now), "measure_at": trainer.measure_at}
    return {
        "settings": asdict(trainer.settings),
        "networks": {name: student.pack(slim) for name, student in trainer.students.copy().items()},
        "moments": raw(trainer.inputs.moments.copy(), "<f8"),
        "rewards": {"mean": rewards.mean, "count": rewards.count, "largest": rewards.largest},
        "untried": sorted(trainer.untried.copy()),
        "ventures": list(trainer.ventures),
        "noise": trainer.noise,
        "fit": trainer.fit,
        "signal": trainer.signal,
        "temperature": trainer.actor and trainer.actor.temperature,
        "steps": trainer.steps,
        "caution": trainer.caution,
        "missed": trainer.missed_without_memory() if slim else trainer.missed,
        "training": training,
    }


def check_shapes(record: Record, inputs: int, heads: Heads, settings: Settings) -> None:
    """Before the networks are made, so that a small file cannot ask for large ones."""
    for name, (sizes, copies) in shapes(inputs, heads, settings).items():
        if name != "mimic" or name in record["networks"]:
            size = len(record["networks"][name]["weights"])
            require(size == 4 * copies * weight_count(sizes), "its weights do not fit its layers")


def unpack_network(trainer: Trainer, record: Record) -> None:
    if "mimic" in record["networks"]:
        trainer.mimic = trainer.enrol("mimic", np.random.default_rng(0))
    for name, student in trainer.students.items():
        student.restore(record["networks"][name])
    inputs, rewards = trainer.inputs, trainer.rewards
    inputs.moments[:] = array(record["moments"], "<f8", 2, inputs.size)
    require([within(inputs.moments[0], -1e16, 1e16), within(inputs.moments[1], 0, 1e32)], "a scale is out of range")
    inputs.rescale()
    rewards.mean, rewards.count = _size(record["rewards"]["mean"]), whole(record["rewards"]["count"], "a count")
    rewards.set_largest([_size(size) for size in record["rewards"]["largest"]])
    trainer.untried = {whole(output, "an output", 1, trainer.heads.width - 1) for output in record["untried"]}
    require(len(record["ventures"]) == len(trainer.ventures), "its counts do not fit its actions")
    trainer.ventures = [whole(count, "a count") for count in record["ventures"]]
    trainer.noise, trainer.fit, trainer.signal = errors = [float(record[name]) for name in ("noise", "fit", "signal")]
    require(within(np.array(errors), 0, 1e250), "its errors are out of range")
    trainer.steps, trainer.missed = whole(record["steps"], "steps"), whole(record["missed"], "missed")
    trainer.caution = fraction(record["caution"], "caution")
    if trainer.actor is not None:
        trainer.actor.temperature = fraction(record["temperature"], "temperature")
    if (training := record["training"]) is not None:
        _unpack_replay(trainer.replay, training)
        trainer.masked = not trainer.replay.records["legal"].all()
        trainer.measure_at = whole(training["measure_at"], "measure_at")
        owed, allowed, trainer.clock.now = (finite(each, "its clock") for each in training["clock"])
        require([-1 < owed < 100, -1 < allowed < 100, owed < 1 or len(trainer.replay)], "its clock is out of range")
        trainer.clock.owed, trainer.clock.allowed = owed, allowed


def _size(number: object) -> float:
    return abs(finite(number, "a size"))


def _unpack_replay(replay: Replay, training: Record) -> None:
    replay.added, replay.delay = whole(training["added"], "added"), _size(training["delay"])
    replay.adopt(np.frombuffer(bytearray(training["replay"]), replay.records.dtype).reshape(len(replay)))
    records, last = replay.records, replay.heads.width - 1
    limits = {
        "states": (-1e16, 1e16),
        "legal": (0, 1),
        "chosen": (1, last),
        "suggested_chosen": (1, last),
        "amounts": (-1.001, 1.001),
        "suggested_amounts": (-1.001, 1.001),
        "reward": (-1e250, 1e250),
        "discount": (0, 1),
        "successor": (-1, len(replay) - 1),
    }
    require([within(records[name], *limit) for name, limit in limits.items()], "its memory has a number out of range")
