"""Carrying what a table learned over to other actions or features."""

import bisect
from collections.abc import Callable

import numpy as np

from ..spaces.features import Feature
from ..spaces.matching import choice_places, places
from ..spaces.parts import Part
from ..spaces.states import Plain
from ..support.checks import MAX_STATES
from .late_rewards import LateReward
from .pooling import ColumnPairs, carry_evidence
from .store import Store


def inherit(source: Store, target: Store) -> list[str]:
    """Says what was lost."""
    keys, from_rows, to_rows = _match_states(source, target)
    columns = _match_actions(source, target)
    values, visits, known = source.matrices()
    # Where old cells fall together, their values are averaged by visits. A split cell shares its visits out.
    pairs = np.ix_(from_rows, columns.old)
    splits = np.outer(np.bincount(from_rows)[from_rows], np.bincount(columns.old)[columns.old])
    cells = (to_rows[:, None] * target.width + columns.new).ravel()
    shares = (visits[pairs] / splits).ravel()

    def total(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(cells, amounts, len(keys) * target.width)

    new_visits = total(shares)
    weights = np.where(new_visits[cells] > 0, shares, known[pairs].ravel())  # given values count alike
    weight = total(weights)
    weights = weights / np.where(weight > 0, weight, 1)[cells]

    def mean(amounts: np.ndarray) -> np.ndarray:
        return total(amounts[pairs].ravel() * weights)

    # A Range's steps between the old ones start from a neighbour's value, but are not best until they are tried.
    tried = total(weights * np.tile(columns.closest, len(from_rows))) > 0
    new_visits = np.ceil(new_visits - 1e-9) * tried
    matrices = np.where(weight > 0, mean(values), target.initial), new_visits, tried
    target.fill(keys, *(matrix.reshape(len(keys), target.width) for matrix in matrices))
    target.earned, target.faded = source.earned, source.faded
    target.noise, target.noise_count = source.noise, source.noise_count
    if source.late:
        _carry_late_rewards(source, target, mean)
    lost = [] if source.model is None else ["its planning model starts afresh"]
    if source.evidence:
        lost += carry_evidence(source, target, (np.column_stack([from_rows, to_rows]) + 1).tolist(), columns)
    return lost


def _carry_late_rewards(source: Store, target: Store, mean: Callable[[np.ndarray], np.ndarray]) -> None:
    """The values include them, so they must still be expected. `mean` gives a number for each new cell."""
    old = np.zeros((3, len(source.index.keys), source.width))
    for cell, late in source.late.items():
        old[:, cell // source.width, cell % source.width] = late.mean, late.weight, late.delay
    means, weights, delays = (mean(numbers[1:]).tolist() for numbers in old)
    visits = target.matrices()[1].ravel()
    for at in np.flatnonzero(weights).tolist():
        cell = target.width + at  # after row 0
        target.late[cell] = LateReward(means[at], weights[at], int(visits[at]), delays[at])


def _match_actions(source: Store, target: Store) -> ColumnPairs:
    old, new = source.core.actions, target.core.actions
    old_choices = np.unravel_index(np.arange(source.width), source.combinations.sizes)
    new_choices = np.unravel_index(np.arange(target.width), target.combinations.sizes)
    agree = np.ones((source.width, target.width), bool)
    closest, added = np.ones(target.width, bool), np.zeros(target.width, np.int64)
    for now, choices in zip(new.parts, new_choices, strict=True):
        if now.name in old.names:
            place = old.names.index(now.name)
            found = choice_places(old.parts[place], now)
            agree &= old_choices[place][:, None] == found[choices]
            closest &= _closest(old.parts[place], now, found)[choices]
        else:
            added = added * now.count + choices
    from_columns, to_columns = np.nonzero(agree)
    return ColumnPairs(from_columns, to_columns, closest[to_columns], added[to_columns])


def _closest(was: Part, now: Part, found: np.ndarray) -> np.ndarray:
    """Whether each new choice is the closest of those that take after the same old one."""
    if was.span is None or now.span is None:
        return np.ones(now.count, bool)
    gaps = np.abs(np.array(now.members) - np.array(was.members)[found])
    return np.array([gap == gaps[found == place].min() for gap, place in zip(gaps, found, strict=True)])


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
