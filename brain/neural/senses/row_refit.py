"""Matching the columns of two rows by name, for weights that were learned on the older."""

from typing import Any

import numpy as np

from ...spaces.features import Feature
from ...spaces.matching import places
from .scale import UNCHANGED, Scale

Columns = Any
"""A `Row`, which imports this module."""


def inherit_row_scale(old: Columns, new: Columns) -> None:
    scale: Scale = new.scale
    scale.clipped = old.scale.clipped
    scale.factor[0, ~scale.numeric] = 1 if scale.clipped else UNCHANGED
    before = {feature.name: feature for feature in old.columns}
    for now, columns in new.columns.items():
        was = before.get(now.name)
        if was is None:
            continue
        if _is_numeric(was) and _is_numeric(now):
            had, kept = _overlap(old.columns[was], columns)
            scale.centre[0, kept], scale.factor[0, kept] = old.scale.centre[0, had], old.scale.factor[0, had]
            scale.varied[kept], scale.usual[kept] = old.scale.varied[had], old.scale.usual[had]
        elif values := _shared_values(was, now):
            if now.binned:  # the old categories are numbers, and set its scale
                low, high = float(min(values)), float(max(values))
                scale.centre[0, columns], scale.factor[0, columns] = low, 1 / ((high - low) or 1)
                scale.varied[columns] = True
            scale.usual[columns] = _shares(old, was, values) @ _scaled(new, now, values)


def carry_row(old: Columns, new: Columns, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A new column starts with no say. One that is gone counts as its mean, and so does a new category."""
    carried, lost = np.zeros((new.width, weights.shape[1])), old.scale.usual @ weights
    before = {feature.name: feature for feature in old.columns}
    for now, columns in new.columns.items():
        was = before.get(now.name)
        if was is None:
            continue
        own, usual = weights[old.columns[was]], old.scale.usual[old.columns[was]]
        if _is_numeric(was) and _is_numeric(now):
            had, kept = _overlap(old.columns[was], columns)
            carried[kept] = weights[had]
            lost -= old.scale.usual[had] @ weights[had]
        elif values := _shared_values(was, now):
            # The weights that give each value the effect that it had, counted from the old mean effect.
            effects, inputs = (_scaled(old, was, values) - usual) @ own, _scaled(new, now, values)
            if now.flag or now.binned:
                fit = np.linalg.lstsq(np.column_stack([inputs, np.ones(len(values))]), effects)[0]
                carried[columns], lost = fit[:-1], lost + fit[-1]
            else:  # with the mean in each column, and not in the biases, so that a blank piece still says nothing
                carried[columns], lost = inputs.T @ effects + usual @ own, lost - usual @ own
    return carried, lost


def _is_numeric(feature: Feature) -> bool:
    return feature.binned or feature.shaped


def _overlap(old: slice, new: slice) -> tuple[slice, slice]:
    count = min(old.stop - old.start, new.stop - new.start)
    return slice(old.start, old.start + count), slice(new.start, new.start + count)


def _shared_values(was: Feature, now: Feature) -> list[Any]:
    """Those that both take."""
    if was.shaped or now.shaped:
        return []
    if was.binned or now.binned:
        return [value for value in (now if was.binned else was).members if isinstance(value, (int, float))]
    return [value for value, place in zip(now.members, places(was.members, now.members), strict=True) if place >= 0]


def _levels(feature: Feature, values: list[Any]) -> np.ndarray:
    return places(feature.members, values)


def _scaled(row: Columns, feature: Feature, values: list[Any]) -> np.ndarray:
    """The feature's inputs, with a row for each value."""
    columns = row.columns[feature]
    if feature.binned:
        rows = np.broadcast_to(np.array(values, np.float32)[:, None], (len(values), row.width))
        return np.array(row.scale.apply(rows)[:, columns], np.float64)
    levels = _levels(feature, values)[:, None]
    return np.array(levels if feature.flag else levels == np.arange(feature.size), np.float64)


def _shares(row: Columns, feature: Feature, values: list[Any]) -> np.ndarray:
    """How often each value came."""
    usual = row.scale.usual[row.columns[feature]]
    if not feature.binned:
        shares: np.ndarray = (np.array([1 - usual[0], usual[0]]) if feature.flag else usual)[_levels(feature, values)]
        return shares
    inputs = _scaled(row, feature, values)[:, 0]
    return np.array(np.linalg.lstsq(np.array([inputs, np.ones(len(values))]), [usual[0], 1])[0])
