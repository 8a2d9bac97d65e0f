"""A network's outputs, as the `Values` that the chooser draws from."""

import numpy as np

from ..policy.values import Values
from .heads import Heads

_FEW = 32  # outputs, up to which a loop copies them faster than NumPy does


class Scratch(Values):
    """Single NPCs all use their policy's: each has chosen before the next one looks."""

    def __init__(self, heads: Heads) -> None:
        Values.__init__(self, heads.actions.everything, _FEW)

    def show(self, chunks: list[np.ndarray], size: int) -> None:
        """`size` is that of all the chunks together."""
        if size > _FEW:
            self.q = np.concatenate(chunks, None, dtype=np.float64).data
            return
        at = 0
        for row in chunks[0].tolist():
            for output in row:
                self.q[at] = output
                at += 1
