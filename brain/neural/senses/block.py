"""What each kind of feature provides."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..layers import Parameter, Sequential
from .scale import Scale

LARGEST = 1e15
"""Of an input. Its square still fits a float32."""


class Prepared:
    """A block's inputs for a batch, scaled. Every network of a policy reads the same ones."""

    def __init__(self, rows: np.ndarray, extra: Any = None) -> None:
        self.rows, self.extra = rows, extra  # whatever else its encoder needs


def positions(counts: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """For rows that come in runs of these lengths: each row's run, and its place there."""
    lengths = np.array(counts)
    owners = np.arange(len(counts)).repeat(lengths)
    return owners, np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]


def as_given(numbers: np.ndarray) -> list[float]:
    """Stored numbers with their shortest digits: 0.1, and not 0.10000000149."""
    return [float(str(each)) for each in numbers]


class Encoder:
    """The learned module of a block: from its inputs to `width` numbers for each example."""

    def __init__(self, width: int, layers: Sequential | None = None) -> None:
        self.width, self.layers = width, layers

    def parameters(self) -> list[Parameter]:
        return [] if self.layers is None else self.layers.parameters()

    def multiplications(self) -> int:
        return 0

    def forward(self, prepared: Prepared) -> np.ndarray:
        return prepared.rows

    def backward(self, gradient: np.ndarray) -> None:
        """Nothing before an encoder learns."""


class Block:
    """Some of a state's features. A state's values for them are read into a *piece*: a few bytes, which cannot
    change, cost little to keep, and are quick to join into a batch."""

    def __init__(self, name: str | None, scale: Scale, blank: bytes) -> None:
        self.name = name  # of its feature; None for the plain features, which share a block
        self.scale = scale
        self.blank = blank  # a piece that says nothing

    def read(self, values: tuple[object, ...]) -> bytes:
        """From an ordered state. A bad value raises an error that says where it stands."""
        raise NotImplementedError

    def rows(self, pieces: Sequence[bytes]) -> np.ndarray:
        """Raw, with a column for each of the scale's."""
        raise NotImplementedError

    def prepare(self, pieces: Sequence[bytes]) -> Prepared:
        raise NotImplementedError

    def decode(self, piece: bytes) -> dict[str, object]:
        """Its features' values again, by name."""
        raise NotImplementedError

    def words(self, piece: bytes) -> dict[str, str]:
        raise NotImplementedError

    def check(self, pieces: Sequence[bytes]) -> None:
        """For pieces from a file."""
        raise NotImplementedError

    def encoder(self) -> Encoder:
        raise NotImplementedError

    def inherit_scale(self, old: Block) -> None:
        """From the block of the same name and class, before a change of features."""
        raise NotImplementedError

    def inherit(self, old: Block, was: Encoder, now: Encoder) -> None:
        """Give a blank encoder what the old one learned."""

    def carry(self, old: Block, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For weights with a row per output of the old encoder: those that have the same effect on the new
        one's, and what to add to their biases."""
        raise NotImplementedError
