"""A table and its model, to and from the record in a file. What is read is checked: it may be a stranger's."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..files.envelope import array, raw, require, within
from ..policy.record import pack_settings
from ..spaces.features import Features
from ..spaces.states import plain
from ..support.checks import MAX_DEPTH, whole
from .planning import Model
from .store import Rows

_LARGEST = 1e250  # values are sums of rewards, and spreads are sums of their squares


def pack_table(table: Rows, slim: bool) -> dict[str, Any]:
    # A game may tick on another thread. Rows are only ever added, so whatever is taken here refers only
    # to rows that are taken after it.
    model = None if slim or table.model is None else _pack_model(table.model)
    keys, features = table.index.keys[1:], table.index.features
    return pack_settings("table", table, features) | {
        "initial": table.initial,
        "states": keys if features is None else raw(features.split(keys), _level_type(features)),
        "values": raw(table.matrix(table.q)[: len(keys)], "<f8"),
        "visits": raw(table.matrix(table.visits)[: len(keys)], "<i8"),
        "model": model,
    }


def unpack_rows(table: Rows, record: dict[str, Any]) -> None:
    features = table.index.features
    if features is None:
        keys = list(record["states"])
        _check_plain(keys)
    else:
        levels = array(record["states"], _level_type(features), -1, features.count)
        require(levels < [feature.size for feature in features.each], "a state is outside its features")
        keys = features.join(levels)
    values = array(record["values"], "<f8", len(keys), table.width)
    visits = array(record["visits"], "<i8", len(keys), table.width)
    require(within(values, -_LARGEST, _LARGEST), "a value is not finite")
    require(within(visits, 0, 2**62), "a visit count is out of range")
    table.fill(keys, values, visits)
    if record["model"] is not None:
        table.model = _unpack_model(table, record["model"])


def _check_plain(states: list[Any]) -> None:
    """`plain` for many states, a level of nesting at a time."""
    for _ in range(MAX_DEPTH + 1):
        kinds = set(map(type, states))
        for odd in kinds - {int, str, bool, bytes, tuple, type(None)}:
            plain([state for state in states if type(state) is odd])
        if tuple not in kinds:
            return
        states = [part for state in states if type(state) is tuple for part in state]
    raise ValueError("a state is nested too deep")


def _level_type(features: Features) -> str:
    most = max(feature.size for feature in features.each)
    return "<u1" if most <= 2**8 else "<u2" if most <= 2**16 else "<u4"


def _pack_model(model: Model) -> dict[str, Any]:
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


def _unpack_model(table: Rows, packed: dict[str, Any]) -> Model:
    rows, width = len(table.index.keys), table.width
    from_cells, next_rows = array(packed["outcomes"], "<i8", -1, 2).T.astype(np.int64, order="C")
    count = len(from_cells)
    weights, discounts = (array(packed[name], "<f8", count).astype(float) for name in ("weights", "discounts"))
    cells, cell_of_outcome = np.unique(from_cells, return_inverse=True)
    columns = array(packed["cells"], "<f8", len(cells), 7)
    order, queue = array(packed["order"], "<i8", -1).astype(np.int64), array(packed["queue"], "<i8", -1)
    urgency = array(packed["urgency"], "<f8", len(queue))
    masks = array(packed["legal"], f"V{width}", count).tolist()
    shared = {mask: table.actions.checked(mask) for mask in set(masks)}
    require(
        [
            within(from_cells, width, rows * width - 1),
            within(next_rows, 0, rows - 1),
            within(weights, 0, 2**62),
            within(discounts, 0, 1),
            within(columns, -_LARGEST, _LARGEST),
            within(columns[:, 2], 0, _LARGEST),
            within(columns[:, 6], 0, 1),
            within(order, 1, count),
            within(queue, 0, rows - 1),
            within(urgency, 0, _LARGEST),
        ],
        "its model has a number out of range",
    )
    model = Model(table)
    require(weights == np.floor(weights), "its model has a count that is not whole")
    # A save from another thread may catch an outcome before it is counted, so counts are summed afresh.
    weights[np.bincount(cell_of_outcome, weights)[cell_of_outcome] == 0] = 1
    model.fill(from_cells.data, next_rows.data, [shared[mask] for mask in masks], weights.data, discounts.data)
    model.cell_columns()[cells] = columns
    model.cell_columns()[cells, 0] = np.bincount(cell_of_outcome, weights, len(cells))
    model.relink(order.data)
    model.in_doubt = bool(packed["in_doubt"])
    model.cursor = whole(packed["cursor"], "the model's cursor", 0, count)
    for row, amount in zip(queue.tolist(), urgency.tolist(), strict=True):
        model.queue.push(row, amount)
    return model
