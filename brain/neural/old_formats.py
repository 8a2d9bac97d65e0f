"""Networks and their snapshots of formats 1 and 2, as format 3 has them. They give the same values as they did."""

from itertools import pairwise

import numpy as np

from ..files.envelope import array, raw, require, within
from ..spaces.actions import Action
from ..support.checks import Record, fraction, whole
from .experience import Observation, Step
from .layout import Layout
from .schooling import Schooling
from .settings import Settings
from .steps_record import pack_steps

_SUMS = np.array([[1], [10], [1000]])  # format 2 kept Adam's averages as sums


def upgraded(old: Record, layout: Layout) -> Record:
    """Its `choosing` is left to the caller."""
    if "networks" not in old:
        old = _from_format_1(old, layout)
    heads, gamma = layout.heads, fraction(old["gamma"], "gamma")
    given = dict(old["settings"])
    normalised = given.pop("normalised")
    hidden = Settings(**given).hidden
    settings = given | {"activations": [["norm", "relu"] if normalised else ["relu"]] * len(hidden)}

    inputs, twins = layout.senses.row.width, bool(heads.continuous) and given.get("algorithm") != "ddpg"
    settings["twins"] = twins
    critics = _copies(old["networks"]["critic"], (inputs + heads.continuous, *hidden, heads.width), 1 + twins)
    networks = dict(zip(["critic", "twin"], critics, strict=False))
    for name, was in ("actor", "actor"), ("imitator", "mimic"):
        if was in old["networks"]:
            networks[name] = _without_backup(old["networks"][was])

    missed, training = whole(old["missed"], "missed"), old["training"]
    steps = [] if training is None else _steps(training, layout, gamma, whole(given["memory"], "memory", 1))
    added = missed + (0 if training is None else whole(training["added"], "added"))
    if training is not None:
        memories = {"memory": pack_steps(steps), "archive": pack_steps([]), "archived": 0}
        memories |= {"doubt": (0, 0), "unpaid": b""}
        training = training | memories | {"measure_at": missed + whole(training["measure_at"], "measure_at")}
    return old | {
        "settings": settings,
        "networks": networks,
        "scales": [_scale(old, layout, steps)],
        "rewards": old["rewards"] | {"offset": 0, "horizon": 0.5 / max(1 - gamma, 1e-3) ** 0.5 if normalised else 1},
        "chooses_gamma": False,
        "tries": old["ventures"],
        "losses": [],
        "errors": (old["noise"], 0, 0),
        "added": added,
        "changed_at": 0,
        "training": training,
    }


def upgraded_life(old: Record, action: Action, schooling: Schooling) -> Record:
    layout = schooling.model.layout
    heads = layout.heads

    def choice(outputs: list[int], continuous: list[float]) -> tuple[float, ...]:
        return *[output - start for output, start in zip(outputs, heads.starts, strict=True)], *continuous

    suggestion = old["suggestion"] and choice(*old["suggestion"])
    before = whole(old["before"], "before", -1)
    return old | {
        "pieces": layout.senses.read(old["state"]),
        "offers": (),
        "choice": (*heads.encode(action, ())[: heads.count], *old["amounts"]),
        "suggestion": suggestion,
        "script": suggestion,
        "explored": before < 0,
        "before": before if before < 0 else before + whole(old["memory"][0], "a mark"),
        "stretch": None,
    }


def _without_backup(network: Record) -> Record:
    if network["vectors"] is None:
        return network
    return network | {"vectors": bytes(raw(array(network["vectors"], "<f4", 4, -1)[[0, 2, 3]] / _SUMS, "<f4"))}


def _copies(network: Record, sizes: tuple[int, ...], copies: int) -> list[Record]:
    """Twins stood side by side within each layer."""
    network, counts = _without_backup(network), [(inputs + 1) * outputs for inputs, outputs in pairwise(sizes)]

    def own(data: bytes, rows: int, copy: int) -> bytes:
        layers = np.split(array(data, "<f4", rows, copies * sum(counts)), copies * np.cumsum(counts)[:-1], axis=1)
        return bytes(raw(np.hstack([layer.reshape(rows, copies, -1)[:, copy] for layer in layers]), "<f4"))

    vectors = network["vectors"]
    return [
        network | {"weights": own(network["weights"], 1, copy), "vectors": vectors and own(vectors, 3, copy)}
        for copy in range(copies)
    ]


def _scale(old: Record, layout: Layout, steps: list[Step]) -> Record:
    row = layout.senses.row
    moments = array(old["moments"], "<f8", 2, row.width)
    mean, variance = moments[:1].ravel(), moments[1:].ravel()
    require([within(mean, -1e16, 1e16), within(variance, 0, 1e32)], "a scale is out of range")
    numeric = row.scale.numeric
    spread = np.where(variance > 1e-30, np.sqrt(variance), np.maximum(np.abs(mean), 1))
    columns = [mean * numeric, np.where(numeric, 0.5 / spread, 1), (variance > 0) | ~numeric, mean * ~numeric]
    return {"columns": raw(columns, "<f8"), "clipped": True}


def _fields(layout: Layout) -> list[tuple[str, str, tuple[int, ...]]]:
    heads = layout.heads
    return [
        ("states", "<f4", (2, layout.senses.row.width)),
        ("legal", "u1", (len(heads.actions.everything),)),
        ("chosen", "<i4", (heads.count,)),
        ("amounts", "<f4", (heads.continuous,)),
        ("suggested", "?", ()),
        ("suggested_chosen", "<i4", (heads.count,)),
        ("suggested_amounts", "<f4", (heads.continuous,)),
        ("reward", "<f8", ()),
        ("discount", "<f4", ()),
        ("successor", "<i4", ()),
    ]


def _steps(training: Record, layout: Layout, gamma: float, capacity: int) -> list[Step]:
    """The memory was a ring, whose records kept the discount and the mask that came next."""
    records, added = np.frombuffer(training["replay"], _fields(layout)), whole(training["added"], "added")
    require(len(records) == min(added, capacity), "its memory is torn")
    require([within(records["states"], -1e16, 1e16), within(records["discount"], 0, 1)], "its memory is out of range")
    starts, dtype = np.array(layout.heads.starts, int), layout.senses.row.dtype
    steps = []
    for number in range(added - len(records), added):
        record = records[number % capacity]
        state, after = (row.astype(dtype).tobytes() for row in record["states"])
        discount, successor = float(record["discount"]), int(record["successor"])
        reached = Observation((after,), record["legal"].tobytes(), ()) if discount else None
        intervals = float(np.log(discount) / np.log(gamma)) if discount and 0 < gamma < 1 else 1.0
        choice = (*(record["chosen"] - starts).tolist(), *record["amounts"].tolist())
        suggestion = (*(record["suggested_chosen"] - starts).tolist(), *record["suggested_amounts"].tolist())
        seen, reward = Observation((state,), layout.heads.actions.everything, ()), float(record["reward"])
        script = suggestion if record["suggested"] else None
        later = 0 if successor < 0 else (successor - number) % capacity
        steps.append(Step(seen, choice, reward, abs(round(intervals, 5)), reached, script, False, 0.0, later))
    return steps


def _from_format_1(old: Record, layout: Layout) -> Record:
    """It had one network of plain layers, with an output for each action and none for the state."""
    heads, inputs, training = layout.heads, layout.senses.row.width, old["training"]
    actions = heads.width - 1
    sizes = inputs, *Settings(**old["settings"]).hidden, actions
    count, last = sum((below + 1) * above for below, above in pairwise(sizes)), (sizes[-2] + 1) * actions

    def widened(vectors: np.ndarray) -> bytes:
        outputs = np.pad(vectors[:, -last:].reshape(len(vectors), -1, actions), [(0, 0), (0, 0), (1, 0)])
        return bytes(raw(np.hstack([vectors[:, :-last], outputs.reshape(len(vectors), -1)]), "<f4"))

    critic = {"weights": widened(array(old["weights"], "<f4", 1, count)), "vectors": None}
    if training is not None:
        vectors = array(training["vectors"], "<f4", 4, count) * [[1], *_SUMS]
        critic |= {"vectors": widened(vectors), "steps": training["adam_steps"]}
        fields = [*_fields(layout)[:2], ("action", "<i4", ()), *_fields(layout)[-3:]]
        was = np.frombuffer(training["replay"], fields)
        records = np.zeros(len(was), _fields(layout))
        for name in "states", "legal", "reward", "discount":
            records[name] = was[name]
        records["chosen"] = records["suggested_chosen"] = was["action"][:, None] + 1
        records["successor"] = -1  # the old links ran through forced and exploring moves
        added = training["added"]
        training = {"added": added, "replay": records.tobytes(), "delay": 0, "clock": (0, 0, 0), "measure_at": added}
    largest = [old["largest_reward"]] * 3 if old["unit"] else []
    return old | {
        "settings": old["settings"] | {"normalised": False},
        "networks": {"critic": critic},
        "rewards": {"mean": old["unit"], "count": old["rewards_seen"], "largest": largest},
        "untried": [],
        "ventures": [0] * heads.width,
        "noise": 0.0,
        "missed": 0 if training else old["inputs_seen"],
        "training": training,
    }
