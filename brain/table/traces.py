"""Eligibility traces: one NPC's recent decisions, each of which shares in the next TD error."""

import numpy as np

from ..policy.rates import Rate
from ..support.buffers import filled, grown
from .store import Store

# These two keep the cost of a decision independent of the size of the table.
_FAINTEST = 1e-4
_LONGEST = 1024


class Traces:
    def __init__(self, decay: float) -> None:
        self.decay = decay
        self.length = 0
        self.cells = filled(8, np.int64)
        self.strength = filled(8, np.float64)

    def spread(self, table: Store, cell: int, td_error: float, discount: float, alpha: Rate) -> None:
        """Pass the TD error of `cell` on to the earlier decisions, then fade them and add `cell`."""
        fade = discount * self.decay
        kept = 0
        for at in range(self.length):
            earlier, strength = self.cells[at], self.strength[at]
            if earlier == cell:
                continue  # replacing traces: a repeated decision counts once
            table.q[earlier] += alpha.at(table.core.decisions, table.visits[earlier]) * strength * td_error
            if strength * fade >= _FAINTEST and self.length - at < _LONGEST:
                self.cells[kept], self.strength[kept] = earlier, strength * fade
                kept += 1
        if kept == len(self.cells):
            self.cells, self.strength = grown(self.cells, kept + 1), grown(self.strength, kept + 1)
        self.cells[kept], self.strength[kept] = cell, fade
        self.length = kept + 1

    def entries(self) -> list[tuple[int, float]]:
        return [(self.cells[at], self.strength[at]) for at in range(self.length)]

    def refill(self, entries: list[tuple[int, float]]) -> None:
        self.cells, self.strength = grown(self.cells, len(entries)), grown(self.strength, len(entries))
        self.length = len(entries)
        for at, (cell, strength) in enumerate(entries):
            self.cells[at], self.strength[at] = cell, strength
