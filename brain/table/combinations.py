"""A table's columns: every combination of the parts, the last part changing fastest."""

import math
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from ..spaces.actions import Action, Actions
from ..support.checks import MAX_ACTIONS


class Combinations:
    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        self.sizes = [part.count for part in actions.parts]
        if math.prod(self.sizes) > MAX_ACTIONS:
            raise ValueError(
                f"a table keeps a value for each action, or combination of parts, and holds at most {MAX_ACTIONS:,}; "
                f"got {math.prod(self.sizes):,}. Use fewer choices, or a DQN, whose cost is the parts' sum."
            )
        self.members: tuple[Action, ...] = tuple(map(actions.join, product(*(part.members for part in actions.parts))))
        self.columns = {action: column for column, action in enumerate(self.members)}
        self.everything = b"\1" * len(self.members) if actions.named else actions.everything
        self.mask = lru_cache(maxsize=256)(self._mask)
        self.neighbours = lru_cache(maxsize=256)(self._neighbours)

    def _mask(self, by_part: bytes) -> bytes:
        """A byte per column."""
        if 0 not in by_part:
            return self.everything
        parts = [np.frombuffer(own, np.uint8) for own in self.actions.masks(by_part)]
        return reduce(np.multiply.outer, parts).tobytes()

    def _neighbours(self, column: int, legal: bytes) -> bytes:
        """A mask of the legal columns that are at most one part away."""
        mask = bytearray(len(legal))
        for action in self.actions.around(self.members[column]):
            mask[self.columns[action]] = legal[self.columns[action]]
        return bytes(mask)
