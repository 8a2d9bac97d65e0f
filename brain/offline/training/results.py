"""What training and scoring return."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

Curve = tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class History:
    """One entry per finished episode: its score, and the decisions made in it."""

    returns: list[float] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)


def extended_curve(curve: Curve, decisions_before: int, history: History) -> Curve:
    """With up to 100 points for this run, and thinned to stay small."""
    count = len(history.lengths)
    ends = decisions_before + np.cumsum(history.lengths)
    edges = np.linspace(0, count, min(count, 100) + 1).astype(int).tolist()
    for start, end in pairwise(edges):
        curve += ((int(ends[end - 1]), sum(history.returns[start:end]) / (end - start)),)
    return curve[:: 1 + len(curve) // 1000]


@dataclass(frozen=True)
class Score:
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float
    episodes: int
    cut_off: int = 0
    """How many episodes reached `max_steps` and were stopped."""
    script: Score | None = None
    """That of the script alone on the same seeds, if the game passed `suggest`."""

    @classmethod
    def of(cls, results: Sequence[float], cut_off: int = 0) -> Self:
        """The score of independent results. One result says nothing of the spread: its interval is endless."""
        count, mean = len(results), float(np.mean(results))
        if count < 2:
            return cls(mean, -math.inf, math.inf, count, cut_off)
        margin = _student(count - 1) * float(np.std(results, ddof=1)) / math.sqrt(count)
        return cls(mean, mean - margin, mean + margin, count, cut_off)

    def __str__(self) -> str:
        text = f"{self.mean:.4g} (95%: {self.low:.4g} to {self.high:.4g})"
        text += f", {self.cut_off} of {self.episodes} episodes cut off" if self.cut_off else ""
        return text + (f"; the script alone {self.script}" if self.script else "")


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t: exact up to 4 degrees of freedom, then a series good to 0.1%."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.95996 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3 + 1.59 / freedom**4
