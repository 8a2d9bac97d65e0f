# cython: wraparound=True
"""Bringing raw numbers to about the size that a network likes, whatever their units."""

import math

import numpy as np

from ...files.envelope import array, raw, require, within
from ...support.checks import Record

UNCHANGED = math.sinh(1)
"""The factor under which a bool is still 0 or 1."""

_MOST_ROWS = 2048
# A value that comes n times counts n ** this. So neither a sentinel in most rows, nor rare values that all
# differ, can pass for the ordinary ones.
_REPEATS_COUNT = 0.4
_CLIP = 3.0
_ARCSINH, _FLOAT = np.arcsinh, np.dtype(np.float32)


class Scale:
    """A column becomes `asinh((x - centre) * factor)`: a straight line for ordinary values, and a logarithm for far
    ones, which so stay distinct and do no harm. Networks from before format 3 are `clipped` instead."""

    def __init__(self, numeric: np.ndarray) -> None:
        self.numeric = numeric
        self.clipped = False
        self.centre = np.zeros((1, len(numeric)), np.float32)
        self.factor = np.where(numeric, 1, UNCHANGED).astype(np.float32)[None]
        self.varied = ~numeric  # whether its factor was measured on more than one value
        self.usual = np.zeros(len(numeric))  # the mean of each scaled column, which stands in for one that is removed

    def apply(self, rows: np.ndarray) -> np.ndarray:
        if rows.itemsize == 1:  # bools and categories alone
            return rows.astype(_FLOAT)
        scaled: np.ndarray = rows - self.centre
        scaled *= self.factor
        return scaled.clip(-_CLIP, _CLIP) if self.clipped else _ARCSINH(scaled, scaled)

    def measure(self, rows: np.ndarray, tolerance: float) -> None:
        """Learned weights rely on the scale, so it moves only where it is off by a factor of `tolerance`."""
        rows = rows[:: 1 + len(rows) // _MOST_ROWS]
        if not len(rows):
            return
        if self.numeric.any():
            centre, spread = _middle_and_spread(rows.astype(np.float64))
            factor = 0.5 / np.where(spread > 1e-15, spread, np.maximum(abs(centre), 1))
            stretch, shift = factor / self.factor[0], abs(centre - self.centre[0]) * self.factor[0]
            off = np.maximum(np.maximum(stretch, 1 / stretch), 1 + 2 * shift) > tolerance
            moves = self.numeric & np.where(spread > 1e-15, off | ~self.varied, ~self.varied & (tolerance <= 2))
            self.centre[0, moves], self.factor[0, moves] = centre[moves], factor[moves]
            self.varied = self.varied | (spread > 1e-15)
        self.usual = self.apply(rows).mean(axis=0, dtype=np.float64)

    def pack(self) -> Record:
        return {
            "columns": raw([self.centre[0], self.factor[0], self.varied, self.usual], "<f8"),
            "clipped": self.clipped,
        }

    def restore(self, record: Record) -> None:
        centre, factor, varied, usual = columns = array(record["columns"], "<f8", 4, len(self.numeric))
        require(within(columns, -1e16, 1e16) and within(factor, 1e-17, 1e16), "a scale is out of range")
        self.centre[0], self.factor[0], self.varied, self.usual = centre, factor, varied != 0, usual.clip(-99, 99)
        self.clipped = bool(record["clipped"])


def _middle_and_spread(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's median, and its median distance from that, as a standard deviation."""
    ordered = np.sort(rows.T)
    runs = np.cumsum(np.diff(ordered, prepend=-np.inf) > 0).reshape(ordered.shape)
    weights = np.bincount(runs.ravel())[runs] ** (_REPEATS_COUNT - 1)
    middle = _median(ordered, weights)
    distances = abs(ordered - middle[:, None])
    order = distances.argsort()
    distances, weights = np.take_along_axis(distances, order, 1), np.take_along_axis(weights, order, 1)
    return middle, 1.48 * _median(distances, weights * (distances > 0))


def _median(ordered: np.ndarray, weights: np.ndarray) -> np.ndarray:
    below = weights.cumsum(axis=1)
    medians: np.ndarray = ordered[np.arange(len(ordered)), (below >= below[:, -1:] * 0.4999).argmax(axis=1)]
    return medians
