"""All of a state's features, or of a choice's description, as blocks."""

import math
from collections.abc import Sequence

import numpy as np

from ...policy.agent import States, located
from ...spaces.features import Features
from ...spaces.shapes import Grid, Many
from .block import Block
from .grid import Tiles
from .many import Things
from .row import Row, width_of

Pieces = tuple[bytes, ...]
"""One state: a piece for each block."""

BLOCKS = {Grid: Tiles, Many: Things}
"""A new kind of feature is a file in this folder, and an entry here."""

_ARRAY = np.ndarray
_WIDE = 24  # numbers, from which NumPy reads an array faster than a loop does


class Senses:
    def __init__(self, features: Features) -> None:
        self.features, self.row = features, Row(features)
        shaped = [(place, each) for place, each in enumerate(features.each) if type(each.kind) in BLOCKS]
        self.blocks: list[Block] = [self.row] if self.row.width or not shaped else []
        self.blocks += [BLOCKS[type(feature.kind)](feature, place) for place, feature in shaped]
        self._flat = not shaped and self.row.width > 0
        self._wide = self._flat and self.row.width >= _WIDE

    def read(self, state: object) -> Pieces:
        if self._wide and isinstance(state, _ARRAY):
            rows = self.row.read_array(state.reshape(1, -1))
            if rows is not None:
                return (rows.tobytes(),)
        values = self.features.ordered(state)
        return (self.row.read(values),) if self._flat else tuple([block.read(values) for block in self.blocks])

    def read_many(self, states: States, places: np.ndarray | None) -> list[Pieces]:
        if self._flat and isinstance(states, np.ndarray):
            rows = self.row.read_array(states if places is None else states[places])
            if rows is not None:
                return list(zip(rows.view(f"V{len(self.row.blank)}")[:, 0].tolist(), strict=True))
        read = []
        for npc in range(len(states)) if places is None else places.tolist():
            try:
                read.append(self.read(states[npc]))
            except (TypeError, ValueError) as error:
                raise located(error, "states", npc) from None
        return read

    def decode(self, pieces: Sequence[bytes]) -> dict[str, object]:
        """Pieces beyond its own blocks are left out."""
        found: dict[str, object] = {}
        for block, piece in zip(self.blocks, pieces, strict=False):
            found |= block.decode(piece)
        return {name: found[name] for name in self.features.names}

    def labels(self, pieces: Sequence[bytes]) -> dict[str, object]:
        """As a log holds them."""
        return self.features.senses(list(self.decode(pieces).values()), True)

    def words(self, pieces: Sequence[bytes]) -> str:
        found: dict[str, str] = {}
        for block, piece in zip(self.blocks, pieces, strict=False):
            found |= block.words(piece)
        return ", ".join([f"{name}: {found[name]}" for name in self.features.names])


def size_of(features: Features) -> int:
    """The numbers in one state, with one thing in each list. It allocates nothing."""
    size = 0
    for feature in features.each:
        if isinstance(feature.kind, Grid):
            size += math.prod(feature.kind.shape) * width_of(feature.kind.tile)
        else:
            size += size_of(feature.kind.each) if isinstance(feature.kind, Many) else width_of(feature)
    return size
