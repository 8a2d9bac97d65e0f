"""Carrying what a table learned over to other actions or features."""

from __future__ import annotations

import bisect

import numpy as np

from ..spaces.features import Feature
from ..spaces.matching import choice_places, places
from ..spaces.states import Plain
from ..support.checks import MAX_STATES
from .evidence import Evidence
from .store import Store


def inherit(source: Store, target: Store) -> None:
    keys, from_rows, to_rows = _match_states(source, target)
    from_columns, to_columns = _match_actions(source, target)
    values, visits, known = source.matrices()
    # Where old cells fall together, their values are averaged by visits. A split cell shares its visits out.
    pairs = np.ix_(from_rows, from_columns)
    splits = np.outer(np.bincount(from_rows)[from_rows], np.bincount(from_columns)[from_columns])
    cells = (to_rows[:, None] * target.width + to_columns).ravel()
    shares = (visits[pairs] / splits).ravel()

    def total(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(cells, amounts, len(keys) * target.width)

    new_visits = total(shares)
    weights = np.where(new_visits[cells] > 0, shares, known[pairs].ravel())  # given values count alike
    weight = total(weights)
    merged = total(values[pairs].ravel() * (weights / np.where(weight > 0, weight, 1)[cells]))
    matrices = np.where(weight > 0, merged, target.initial), np.ceil(new_visits - 1e-9), weight > 0
    target.fill(keys, *(matrix.reshape(len(keys), target.width) for matrix in matrices))
    target.noise, target.noise_count = source.noise, source.noise_count
    if source.evidence:
        _carry_evidence(source, target, np.column_stack([from_rows, to_rows]) + 1, from_columns, to_columns)


def _carry_evidence(
    source: Store, target: Store, rows: np.ndarray, from_columns: np.ndarray, to_columns: np.ndarray
) -> None:
    columns = dict(zip(from_columns.tolist()[::-1], to_columns.tolist()[::-1], strict=True))
    for from_row, to_row in rows.tolist():
        for old in source.evidence.get(from_row, ()):
            if old.suggestion not in columns:
                continue
            own = target.evidence.setdefault(to_row, [])
            new = next((each for each in own if each.suggestion == columns[old.suggestion]), None)
            if new is None:
                own.append(new := Evidence(columns[old.suggestion], target.width))
                new.runs, new.value, new.baseline = old.runs, old.value, old.baseline
                sums = np.asarray(old.sums).reshape(source.width, -1)
                np.asarray(new.sums).reshape(target.width, -1)[to_columns] = sums[from_columns]
            new.times += old.times


def _match_actions(source: Store, target: Store) -> tuple[np.ndarray, np.ndarray]:
    """The pairs (old column, new column) that agree on every part that both have."""
    old, new = source.core.actions, target.core.actions
    old_choices = np.unravel_index(np.arange(source.width), source.combinations.sizes)
    new_choices = np.unravel_index(np.arange(target.width), target.combinations.sizes)
    agree = np.ones((source.width, target.width), bool)
    for now, choices in zip(new.parts, new_choices, strict=True):
        if now.name in old.names:
            place = old.names.index(now.name)
            agree &= old_choices[place][:, None] == choice_places(old.parts[place], now)[choices]
    from_columns, to_columns = np.nonzero(agree)
    return from_columns, to_columns


def _level_pairs(was: Feature, now: Feature) -> list[tuple[int, int]]:
    """Each (old level, new level) that some value belongs to."""
    if was.binned and now.binned:
        points = [-np.inf, *was.bins.cuts, *now.bins.cuts]
        return sorted({(bisect.bisect(was.bins.cuts, x), bisect.bisect(now.bins.cuts, x)) for x in points})
    if now.binned:
        return [(level, now.level(x)) for level, x in enumerate(was.members) if isinstance(x, (int, float))]
    if was.binned:
        return sorted((was.level(x), level) for level, x in enumerate(now.members) if isinstance(x, (int, float)))
    return sorted((int(old), new) for new, old in enumerate(places(was.members, now.members)) if old >= 0)


def _match_states(source: Store, target: Store) -> tuple[list[Plain], np.ndarray, np.ndarray]:
    """The new table's keys, and the pairs (old row, new row) that share some state of the game."""
    keys, old, new = source.index.keys[1:], source.index.features, target.index.features
    from_rows = np.arange(len(keys))
    if old is None or new is None:
        return keys, from_rows, from_rows
    old_levels, levels = old.split(keys), np.empty((len(keys), 0), np.int64)
    for now in new.each:
        if now.name in old.names:
            place = old.names.index(now.name)
            had, pairs = old_levels[from_rows, place], _level_pairs(old.each[place], now)
        else:  # what was learned holds for every level of an added feature
            had, pairs = np.zeros(len(from_rows), np.int64), [(0, level) for level in range(now.size)]
        olds, news = np.array(pairs, np.int64).reshape(-1, 2).T
        first = np.searchsorted(olds, had)
        copies = np.searchsorted(olds, had, side="right") - first
        if copies.sum() > MAX_STATES:
            raise ValueError(f"fitting feature {now.name!r} would give over {MAX_STATES:,} states; use fewer levels")
        picks = np.repeat(first - np.cumsum(copies) + copies, copies) + np.arange(copies.sum())
        from_rows = np.repeat(from_rows, copies)
        levels = np.column_stack([np.repeat(levels, copies, axis=0), news[picks]])
    rows: dict[int, int] = {}
    to_rows = np.array([rows.setdefault(code, len(rows)) for code in new.join(levels)], np.int64)
    return list(rows), from_rows, to_rows
