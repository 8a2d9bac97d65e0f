"""Cutting a number into a few levels."""

import math
from decimal import Decimal
from itertools import pairwise
from typing import Self

from ..support.checks import MAX_LEVELS, finite, show, whole


class Bins:
    """`count` equal bins from `low` to `high`.

    A value on a cut belongs to the bin above. Values outside the range fall in the end bins.
    """

    def __init__(self, low: float, high: float, count: int) -> None:
        low, high = finite(low, "low"), finite(high, "high")
        count = whole(count, "the number of bins", 1, MAX_LEVELS)
        if low >= high:
            raise ValueError(f"Bins needs low < high, got low={low:g} and high={high:g}")
        # Exact decimal arithmetic, or 0.3 would fall just under the cut that people think of as 0.3.
        (a, b), (c, d) = (Decimal(repr(end)).as_integer_ratio() for end in (low, high))
        self._cut([(a * d * (count - i) + c * b * i) / (b * d * count) for i in range(1, count)], low, high)

    @classmethod
    def at(cls, *cuts: float) -> Self:
        """Bins cut at the given points: `Bins.at(10, 50)` is under 10, 10 to 50, and 50 or more."""
        whole(len(cuts), "the number of cuts", 1, MAX_LEVELS - 1)
        points = [finite(cut, "a cut") for cut in cuts]
        margin = (points[-1] - points[0]) / (len(points) - 1) if len(points) > 1 else abs(points[0]) or 1.0
        return cls.between(points[0] - margin, points, points[-1] + margin)

    @classmethod
    def between(cls, low: float, cuts: list[float], high: float) -> Self:
        """Bins as a file holds them."""
        return cls.__new__(cls)._cut(cuts, low, high)

    def _cut(self, cuts: list[float], low: float, high: float) -> Self:
        if not all(below < above for below, above in pairwise([low, *cuts, high])):
            raise ValueError(f"the cuts of Bins must rise, got {show(cuts)}")
        self.cuts: tuple[float, ...] = tuple(cuts)
        self.low: float = low
        self.high: float = high
        return self

    def __len__(self) -> int:
        return len(self.cuts) + 1

    def middles(self) -> tuple[float, ...]:
        """One value from each bin."""
        edges = pairwise([self.low, *self.cuts, self.high])
        return tuple(min((low + high) / 2, math.nextafter(high, low)) for low, high in edges)

    def words(self, level: int) -> str:
        if not self.cuts:
            return "any"
        if level == 0:
            return f"under {self.cuts[0]:g}"
        if level == len(self.cuts):
            return f"{self.cuts[-1]:g} or more"
        return f"{self.cuts[level - 1]:g} to {self.cuts[level]:g}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bins) and self.cuts == other.cuts

    def __hash__(self) -> int:
        return hash(self.cuts)

    def __repr__(self) -> str:
        if self == Bins(self.low, self.high, len(self)):
            return f"Bins({self.low:g}, {self.high:g}, {len(self)})"
        return f"Bins.at({', '.join(f'{cut:g}' for cut in self.cuts)})"
