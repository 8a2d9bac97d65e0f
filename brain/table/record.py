"""A table and its model, to and from the record in a file. What is read is checked: it may be a stranger's."""

import numpy as np

from ..files.envelope import array, counter, listed, raw, require, within
from ..spaces.features import Features
from ..spaces.states import Plain, plain
from ..support.checks import MAX_DEPTH, Record, number, whole
from .evidence import Evidence
from .late_rewards import LateReward
from .planning import Model
from .store import Store

_LARGEST = 1e120  # of a value, which is a sum of rewards
_LARGEST_SQUARE = 1e250
_COUNTLESS = 2**53
_ROOMY = 2**51  # a count near its limit is lowered to this, so that play cannot take it past
# The columns of a model's cells that are checked or read here.
_COUNT, _REWARD_SPREAD, _LATE_REWARD, _PRIOR_SHARE, _CELL_COLUMNS = 0, 2, 3, 6, 7
_SUMS, _TOTALS = 5, [1, 3]  # per action of a piece of evidence; and those that sum values, not their squares


def pack_table(table: Store, slim: bool) -> Record:
    # A game may tick on another thread. Rows are only ever added, so whatever is taken here refers only
    # to rows that are taken after it.
    model = None if slim or table.model is None else _pack_model(table.model)
    late = [(cell, each.settled, each.mean, each.weight, each.delay) for cell, each in table.late.copy().items()]
    evidence = [(row, each) for row, own in table.evidence.copy().items() for each in own.copy()]
    heads = [(row, each.suggestion, each.runs, each.times, each.value, each.baseline) for row, each in evidence]
    keys, features = table.index.keys[1:], table.index.features
    values, visits, known = (matrix[: len(keys)] for matrix in table.matrices())
    return {
        "initial": table.initial,
        "states": keys if features is None else raw(features.split(keys), _level_type(features)),
        "values": raw(values, "<f8"),
        "visits": raw(visits, "<i8"),
        "known": raw(np.packbits(known), "u1"),
        "late": raw(late, "<f8"),
        "suggestions": raw(heads, "<f8"),
        "evidence": b"".join([raw(np.array(each.sums), "<f8") for _, each in evidence]),
        "noise": (table.noise, table.noise_count),
        "level": (table.earned, table.faded),
        "model": model,
        "recent": b"" if slim else table.recent.pack(),
    }


def unpack_table(table: Store, record: Record) -> None:
    features = table.index.features
    if features is None:
        keys = list(listed(record["states"], "states"))
        _check_plain(keys)
    else:
        levels = array(record["states"], _level_type(features), -1, features.count)
        require(levels < [feature.size for feature in features.each], "a state is outside its features")
        keys = features.join(levels)
    values = array(record["values"], "<f8", len(keys), table.width)
    visits = array(record["visits"], "<i8", len(keys), table.width)
    require(within(values, -_LARGEST, _LARGEST), "a value is not finite")
    require(within(visits, 0, _COUNTLESS // 2), "a visit count is out of range")
    visits = np.minimum(visits, _ROOMY) if visits.max(initial=0) > _ROOMY else visits
    if "known" in record:
        known = np.unpackbits(array(record["known"], "u1", (values.size + 7) // 8), count=values.size)
        table.fill(keys, values, visits, known.reshape(values.shape))
        _unpack_late(table, array(record["late"], "<f8", -1, 5))
        _unpack_evidence(table, array(record["suggestions"], "<f8", -1, 6), record["evidence"])
        noise, noise_count = listed(record["noise"], "noise")
        table.noise = min(abs(number(noise, "noise")), _LARGEST_SQUARE)
        table.noise_count = counter(noise_count, "the count of noise")
        earned, faded = (number(each, "its level") for each in listed(record.get("level", (0, 0)), "its level"))
        require([abs(earned) <= _LARGEST, faded == 0 or 1e-20 < faded <= _LARGEST], "its level is out of range")
        table.earned, table.faded = earned, faded
    else:  # a file from 0.1: a row that nobody visited, but that has moved, was assigned or imported whole
        moved = values != table.initial
        given = moved.any(axis=1, keepdims=True) & ~visits.any(axis=1, keepdims=True)
        table.fill(keys, values, visits, (visits > 0) | moved | given)
    table.recent.restore(record.get("recent", b""), values.size + table.width - 1)
    if record["model"] is not None:
        table.model = _unpack_model(table, record["model"])
        if "late" not in record:  # 0.1 kept the mean late reward in the model alone
            columns = table.model.cell_columns()
            for cell in np.flatnonzero(columns[:, _LATE_REWARD]).tolist():
                uses = int(visits.flat[cell - table.width])
                table.late[cell] = LateReward(float(columns[cell, _LATE_REWARD]), float(min(uses, 50)), uses, 0.0)


def _unpack_late(table: Store, late: np.ndarray) -> None:
    sound = [
        within(late[:, 0], table.width, len(table.index.keys) * table.width - 1),
        within(late[:, [1, 3, 4]], 0, _COUNTLESS),
        within(late[:, 2], -_LARGEST, _LARGEST),
    ]
    require(sound, "a late reward has a number out of range")
    for cell, settled, mean, weight, delay in late.tolist():
        table.late[int(cell)] = LateReward(mean, weight, min(int(settled), _ROOMY), delay)


def _unpack_evidence(table: Store, heads: np.ndarray, packed_sums: bytes) -> None:
    sums = array(packed_sums, "<f8", len(heads), _SUMS * table.width)
    sound = [
        within(heads[:, 0], 1, len(table.index.keys) - 1),
        within(heads[:, 1], 0, table.width - 1),
        within(heads[:, 2:4], 0, _COUNTLESS),
        within(heads[:, 4:], -_LARGEST, _LARGEST),
        within(sums, -_LARGEST_SQUARE, _LARGEST_SQUARE),
        within(sums[:, ::_SUMS], 0, _COUNTLESS),
        within(sums.reshape(-1, _SUMS)[:, _TOTALS], -_LARGEST, _LARGEST),
    ]
    require(sound, "a suggestion has a number out of range")
    for (row, suggestion, runs, *numbers), own in zip(heads.tolist(), sums, strict=True):
        evidence = Evidence(int(suggestion), table.width)
        evidence.runs = min(int(runs), _ROOMY)
        evidence.times, evidence.value, evidence.baseline = numbers
        np.asarray(evidence.sums)[:] = own
        table.evidence.setdefault(int(row), []).append(evidence)


def _check_plain(states: list[Plain]) -> None:
    """`plain` for many states, a level of nesting at a time."""
    for _ in range(MAX_DEPTH + 1):
        kinds = set(map(type, states))
        if odd := kinds - {int, str, bool, bytes, tuple, type(None)}:
            plain([state for state in states if type(state) in odd])
        if tuple not in kinds:
            return
        states = [part for state in states if type(state) is tuple for part in state]
    raise ValueError("a state is nested too deep")


def _level_type(features: Features) -> str:
    most = max(feature.size for feature in features.each)
    return "<u1" if most <= 2**8 else "<u2" if most <= 2**16 else "<u4"


def _pack_model(model: Model) -> Record:
    order, cursor, queued = np.array(model.arrivals(), np.int64), model.cursor, model.queue.size
    ends = model.ends().copy()
    count = len(ends)
    queue = np.asarray(model.queue.rows)[1 : queued + 1].copy()
    cells = np.unique(ends[:, 0])
    return {
        "outcomes": raw(ends, "<i8"),
        "weights": raw(np.array(model.weight[1 : count + 1]), "<f8"),
        "discounts": raw(np.array(model.discount[1 : count + 1]), "<f8"),
        "legal": b"".join(model.legal[1 : count + 1]),
        "cells": raw(model.cell_columns()[cells], "<f8"),
        "order": raw(order, "<i8"),
        "cursor": cursor,
        "in_doubt": model.in_doubt,
        "queue": raw(queue, "<i8"),
        "urgency": raw(np.array(model.queue.urgency[1 : queued + 1]), "<f8"),
    }


def _unpack_model(table: Store, packed: Record) -> Model:
    rows, width = len(table.index.keys), table.width
    from_cells, next_rows = array(packed["outcomes"], "<i8", -1, 2).T.astype(np.int64, order="C")
    count = len(from_cells)
    weights, discounts = (array(packed[name], "<f8", count).astype(float) for name in ("weights", "discounts"))
    cells, cell_of_outcome = np.unique(from_cells, return_inverse=True)
    columns = array(packed["cells"], "<f8", len(cells), _CELL_COLUMNS)
    order, queue = array(packed["order"], "<i8", -1).astype(np.int64), array(packed["queue"], "<i8", -1)
    urgency = array(packed["urgency"], "<f8", len(queue))
    masks = array(packed["legal"], f"V{width}", count).tolist()
    shared = {mask: mask for mask in masks}
    require([set(mask) in ({1}, {0, 1}) for mask in shared], "its model has a mask that is not one")
    require(
        [
            within(from_cells, width, rows * width - 1),
            within(next_rows, 0, rows - 1),
            within(weights, 0, 2**62),
            within(discounts, 0, 1),
            within(np.delete(columns, _REWARD_SPREAD, axis=1), -_LARGEST, _LARGEST),
            within(columns[:, _REWARD_SPREAD], 0, _LARGEST_SQUARE),
            within(columns[:, _PRIOR_SHARE], 0, 1),
            within(order, 1, count),
            within(queue, 0, rows - 1),
            within(urgency, 0, _LARGEST_SQUARE),
        ],
        "its model has a number out of range",
    )
    model = Model(table)
    require(weights == np.floor(weights), "its model has a count that is not whole")
    # A save from another thread may catch an outcome before it is counted, so counts are summed afresh.
    weights[np.bincount(cell_of_outcome, weights)[cell_of_outcome] == 0] = 1
    model.fill(from_cells.data, next_rows.data, [shared[mask] for mask in masks], weights.data, discounts.data)
    model.cell_columns()[cells] = columns
    model.cell_columns()[cells, _COUNT] = np.bincount(cell_of_outcome, weights, len(cells))
    model.relink(order.data)
    model.in_doubt = bool(packed["in_doubt"])
    model.cursor = whole(packed["cursor"], "the model's cursor", 0, count)
    for row, amount in zip(queue.tolist(), urgency.tolist(), strict=True):
        model.queue.push(row, amount)
    return model
