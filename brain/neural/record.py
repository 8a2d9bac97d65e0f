"""A neural policy, to and from the record in a file. What is read is checked: it may be a stranger's."""

from dataclasses import asdict

import numpy as np

from ..files.envelope import array, counter, listed, raw, require, within
from ..policy.skill import checked_losses
from ..support.checks import Record, finite, fraction, whole
from .layout import Layout
from .losses import typical_losses
from .model import networks_of
from .rewards import RewardScale
from .schooling import Schooling
from .settings import WARM_UP, Settings
from .steps_record import pack_steps, unpack_steps


def pack_network(schooling: Schooling, slim: bool) -> Record:
    model, memory, learner, clock = schooling.model, schooling.memory, schooling.learner, schooling.clock
    added, training = memory.added, None
    if not slim:
        training = {
            "memory": pack_steps(memory.between(memory.oldest, added)),
            "archive": pack_steps(memory.archive.copy()),
            "archived": memory.archived,
            "delay": memory.delay,
            "doubt": (memory.doubted_at, memory.disappointment),
            "unpaid": raw(list(schooling.unpaid.copy()), "<f8"),
            "clock": (clock.owed, clock.allowed, clock.now),
            "measure_at": schooling.measure_at,
        }
    return {
        "settings": asdict(model.settings),
        "networks": {name: trained.pack(slim) for name, trained in model.trained.copy().items()},
        "scales": [block.scale.pack() for block in model.layout.every_block()],
        "rewards": model.rewards.pack(),
        "chooses_gamma": schooling.chooses_gamma,
        "untried": sorted(model.heads.untried.copy()),
        "tries": list(model.tries),
        "losses": typical_losses(schooling) if slim and len(memory) >= WARM_UP else schooling.saved_losses,
        "errors": (model.noise, learner.fit, learner.signal),
        "temperature": model.actor and model.actor.temperature,
        "steps": learner.steps,
        "added": added,
        "changed_at": min(memory.changed_at, added),
        "training": training,
    }


def unpack_settings(record: Record) -> Settings:
    for after_a_layer in listed(record["settings"]["activations"], "activations"):
        listed(after_a_layer, "activations")
    return Settings(**record["settings"])


def check_shapes(record: Record, layout: Layout, settings: Settings) -> None:
    """Before the networks are made, so that a small file cannot ask for large ones."""
    for name, make in networks_of(layout, settings).items():
        if name != "imitator" or name in record["networks"]:
            require(len(record["networks"][name]["weights"]) == 4 * make().size, "its weights do not fit its layers")


def unpack_network(schooling: Schooling, record: Record) -> None:
    model, memory, learner = schooling.model, schooling.memory, schooling.learner
    if "imitator" in record["networks"]:
        model.add_imitator(0)
    for name, trained in model.trained.items():
        trained.restore(record["networks"][name])
        trained.steps = counter(trained.steps, "steps")
    for block, scale in zip(model.layout.every_block(), record["scales"], strict=True):
        block.scale.restore(scale)
    _unpack_rewards(model.rewards, record["rewards"])
    untried = listed(record["untried"], "untried")
    model.heads.untried = {whole(output, "an output", 1, model.heads.width - 1) for output in untried}
    require(len(record["tries"]) == len(model.tries), "its counts do not fit its actions")
    model.tries = [counter(count, "a count") for count in record["tries"]]
    model.noise, learner.fit, learner.signal = errors = [float(error) for error in record["errors"]]
    require(within(np.array(errors), 0, 1e250), "its errors are out of range")
    if model.actor is not None:
        model.actor.temperature = fraction(record["temperature"], "temperature")
    schooling.chooses_gamma = bool(record["chooses_gamma"])
    schooling.saved_losses = checked_losses(list(listed(record["losses"], "losses")))
    learner.steps = counter(record["steps"], "steps")
    memory.added = memory.oldest = memory.offset = whole(record["added"], "added", 0, 2**53)
    memory.changed_at = whole(record["changed_at"], "a step", 0, memory.added)
    schooling.measure_at = memory.added + WARM_UP
    if (training := record["training"]) is not None:
        _unpack_training(schooling, training)


def _unpack_rewards(scale: RewardScale, record: Record) -> None:
    listed(record["largest"], "the largest rewards")
    scale.restore(record | {"count": counter(record["count"], "a count")})
    require(scale.horizon > 1e-3, "its horizon is out of range")


def _unpack_training(schooling: Schooling, training: Record) -> None:
    memory, clock, layout = schooling.memory, schooling.clock, schooling.model.layout
    memory.steps = [*unpack_steps(training["memory"], layout)]
    memory.archive = unpack_steps(training["archive"], layout)
    memory.oldest = memory.offset = whole(memory.added - len(memory.steps), "the steps before its memory")
    memory.archived = whole(training["archived"], "archived", len(memory.archive), 2**53)
    memory.delay = min(abs(finite(training["delay"], "a delay")), 2**31)
    doubted_at, disappointment = training["doubt"]
    memory.doubted_at = whole(doubted_at, "a step", 0, memory.added)
    memory.disappointment = abs(finite(disappointment, "a disappointment"))
    unpaid = np.nan_to_num(array(training["unpaid"], "<f8", -1, 2)).clip(-(2**62), 2**62)
    schooling.unpaid.extend((int(number), error) for number, error in unpaid.tolist())
    schooling.measure_at = whole(training["measure_at"], "measure_at")
    owed, allowed, clock.now = (finite(each, "its clock") for each in training["clock"])
    require([-1 < owed < 100, -1 < allowed < 100, owed < 0.99 or len(memory)], "its clock is out of range")
    clock.owed, clock.allowed = owed, allowed
