"""A table's latest decisions. It learns nothing from them; `inspect` looks there for what values cannot show."""

import numpy as np

from ..files.envelope import array, raw, require, within
from ..support.buffers import filled

_KEPT = 512  # a power of two


class Recent:
    def __init__(self) -> None:
        self.cells, self.rewards = filled(_KEPT, np.float64), filled(_KEPT, np.float64)
        self.at = 0

    def note(self, cell: int, reward: float) -> None:
        self.cells[self.at], self.rewards[self.at] = cell, reward
        self.at = (self.at + 1) & (_KEPT - 1)

    def rows(self) -> np.ndarray:
        """A cell and a reward for each, oldest first. No decision is made in cell 0."""
        rows = np.roll(np.column_stack([np.array(self.cells), np.array(self.rewards)]), -self.at, axis=0)
        used: np.ndarray = rows[rows[:, 0] > 0]
        return used

    def pack(self) -> memoryview:
        return raw(self.rows().clip(-1e30, 1e30), "<f4")

    def restore(self, packed: bytes, cells: int) -> None:
        rows = array(packed, "<f4", -1, 2)
        require(within(rows, -1.1e30, 1.1e30) and len(rows) <= _KEPT, "its latest decisions are out of range")
        for cell, reward in rows.tolist():
            self.note(int(min(max(cell, 1), cells)), reward)
