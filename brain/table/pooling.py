"""Carrying a table's evidence against its script to other states and actions. What falls together is pooled."""

from dataclasses import dataclass

import numpy as np

from .evidence import Evidence
from .store import Store

_TRIES, _GAIN, _GAIN_SQUARED, _LATE, _LATE_SQUARED = range(5)  # the columns of an `Evidence`'s sums
_TOTALS, _SQUARES = [_GAIN, _LATE], [_GAIN_SQUARED, _LATE_SQUARED]
_UNTRIED = 1e-9
_MOST_SUMS = 5_000_000  # actions' worth, in all the copies made for suggestions that split: 200 MB


@dataclass(frozen=True)
class ColumnPairs:
    """Each old and new column that agree on every part that both tables have. All have an entry per pair."""

    old: np.ndarray
    new: np.ndarray
    closest: np.ndarray
    """False where a `Range` has another new step that is closer to the old one."""
    added: np.ndarray
    """A number for the new column's choices in the added parts."""


def carry_evidence(source: Store, target: Store, rows: list[tuple[int, int]], pairs: ColumnPairs) -> list[str]:
    """`rows` pairs old rows with new ones. Says what was lost.

    A suggestion that splits, as when a part is added, gets a copy for each that the script may now make.
    """
    olds = [(old, to_row) for from_row, to_row in rows for old in source.evidence.get(from_row, ())]
    most_copies = max(1, _MOST_SUMS // max(1, len(olds) * target.width))
    closest_first = np.argsort(~pairs.closest, kind="stable")  # of equally usual suggestions, `best` takes the first
    pieces: dict[tuple[int, int], list[tuple[Evidence, np.ndarray]]] = {}
    lost = False
    for old, row in olds:
        verdict = old.verdict(source.everything, source.noise)
        copies = closest_first[pairs.old[closest_first] == old.suggestion].tolist()
        lost |= len(copies) > most_copies
        for pair in copies[:most_copies]:
            sums = _moved(old, verdict, pairs, pair, target.width)
            pieces.setdefault((row, int(pairs.new[pair])), []).append((old, sums))
    for (row, suggestion), own in pieces.items():
        target.evidence.setdefault(row, []).append(_pooled(own, suggestion))
    return ["it has no room for evidence on every new suggestion, and follows its script on the rest"] * lost


def _moved(old: Evidence, verdict: int, pairs: ColumnPairs, suggested: int, width: int) -> np.ndarray:
    """The sums by new column, for the suggestion in one of the pairs."""
    # Nothing is known of an added part, so there the NPC keeps to the script.
    used = pairs.closest & (pairs.added == pairs.added[suggested])
    used[suggested] = True
    # The two columns that the verdict compared stay unmixed: a removed part may have had a cost of its own.
    for column in verdict, old.suggestion:
        own = used & (pairs.old == column)
        used &= own | ~np.isin(pairs.new, pairs.new[own])
    sums = np.zeros((width, 5))
    np.add.at(sums, pairs.new[used], np.asarray(old.sums).reshape(old.width, -1)[pairs.old[used]])
    return sums


def _pooled(pieces: list[tuple[Evidence, np.ndarray]], suggestion: int) -> Evidence:
    olds, sums = [old for old, _ in pieces], np.array([own for _, own in pieces])
    new = Evidence(suggestion, sums.shape[1])
    np.asarray(new.sums)[:] = (sums[0] if len(sums) == 1 else _pooled_sums(sums, suggestion)).ravel()
    new.times, new.runs = sum(old.times for old in olds), sum(old.runs for old in olds)
    for old in olds:
        share = old.runs / new.runs if new.runs else 1 / len(olds)
        new.value += share * old.value
        new.baseline += share * old.baseline
    return new


def _pooled_sums(sums: np.ndarray, suggestion: int) -> np.ndarray:
    """From sums by piece and action. Only an action's lead over the script within a piece counts: that one old
    state paid more than another is neither evidence nor noise."""
    tries, totals = sums[..., [_TRIES]], sums[..., _TOTALS]
    means = totals / np.maximum(tries, _UNTRIED)
    spread = np.maximum(sums[..., _SQUARES] - means * totals, 0).sum(axis=0)
    all_tries = np.maximum(tries.sum(axis=0), _UNTRIED)
    level = totals[:, suggestion].sum(axis=0) / all_tries[suggestion]
    shifts = np.where(tries[:, [suggestion]] > _UNTRIED, level - means[:, [suggestion]], 0)
    pooled: np.ndarray = sums.sum(axis=0)
    pooled[:, _TOTALS] += (tries * shifts).sum(axis=0)
    pooled[:, _SQUARES] = spread + pooled[:, _TOTALS] ** 2 / all_tries
    return pooled
