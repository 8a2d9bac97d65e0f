"""`Many`: every thing goes through the same layers, and the results are pooled, so that order does not matter."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...files.envelope import require
from ...policy.agent import located
from ...spaces.features import Feature
from ...spaces.shapes import Many
from ...support.checks import MAX_THINGS, show
from ..layers import Sequential, hidden_layers
from .block import Block, Encoder, Prepared, positions
from .row import Row

WIDTHS = 32, 32
# Without the norm, a thing's code grows with its numbers, and far things drown the near one that matters.
ACTIVATION = "norm", "relu"
_LARGEST = np.maximum.reduce
_SUM_COUNTS = 0.25  # so that the sum of a handful of things is about as large as one


class Things(Block):
    """A piece is the things' rows, end to end."""

    name: str

    def __init__(self, feature: Feature, place: int) -> None:
        assert isinstance(feature.kind, Many)
        self._title, self._place = feature.title, place
        self._features = feature.kind.each
        self.row = Row(self._features)
        super().__init__(feature.name, self.row.scale, b"")

    def read(self, values: tuple[object, ...]) -> bytes:
        things = values[self._place]
        if isinstance(things, np.ndarray) and not things.ndim:
            things = things.item()
        if type(things) is not list and (not isinstance(things, Iterable) or isinstance(things, (str, bytes, Mapping))):
            raise TypeError(
                f"{self._title} needs a list of things, each with {show(self._features.names)}; got {show(things)}"
            )
        listed = things if isinstance(things, (list, np.ndarray)) else list(things)
        if len(listed) > MAX_THINGS:
            raise ValueError(
                f"{self._title} has {len(listed):,} things, and takes at most {MAX_THINGS:,}; pass the nearest"
            )
        if isinstance(listed, np.ndarray) and (rows := self.row.read_array(listed)) is not None:
            return rows.tobytes()
        pieces: list[bytes] = []
        read, ordered = self.row.read, self._features.ordered
        try:
            for thing in listed:
                pieces.append(read(ordered(thing)))
        except (TypeError, ValueError) as error:
            raise located(error, self._title, len(pieces)) from None
        return b"".join(pieces)

    def rows(self, pieces: Sequence[bytes]) -> np.ndarray:
        return self.row.rows(pieces)

    def prepare(self, pieces: Sequence[bytes]) -> Prepared:
        size = len(self.row.blank)
        return Prepared(self.scale.apply(self.rows(pieces)), [len(piece) // size for piece in pieces])

    def decode(self, piece: bytes) -> dict[str, object]:
        size = len(self.row.blank)
        return {self.name: tuple([self.row.decode(piece[at : at + size]) for at in range(0, len(piece), size)])}

    def words(self, piece: bytes) -> dict[str, str]:
        return {self.name: f"{len(piece) // len(self.row.blank)} of them"}

    def check(self, pieces: Sequence[bytes]) -> None:
        size = len(self.row.blank)
        require([len(piece) % size == 0 and len(piece) <= MAX_THINGS * size for piece in pieces], "a list is torn")
        self.row.check_numbers(self.rows(pieces))

    def encoder(self) -> Encoder:
        return Pooling(self.row.width)

    def inherit_scale(self, old: Block) -> None:
        assert isinstance(old, Things)
        self.row.inherit_scale(old.row)

    def inherit(self, old: Block, was: Encoder, now: Encoder) -> None:
        assert isinstance(old, Things)
        (weights, biases, *rest), (new_weights, new_biases, *new_rest) = was.parameters(), now.parameters()
        new_weights.value[:], lost = self.row.carry(old.row, weights.value)
        new_biases.value[:] = biases.value + lost
        for source, target in zip(rest, new_rest, strict=True):
            target.value[:] = source.value

    def carry(self, old: Block, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return weights, np.zeros(weights.shape[1])


class Pooling(Encoder):
    """The sum counts things, and the maximum picks out the one that matters most."""

    layers: Sequential

    def __init__(self, inputs: int) -> None:
        super().__init__(
            2 * WIDTHS[-1], Sequential(hidden_layers(inputs, WIDTHS, [ACTIVATION] * len(WIDTHS), needed=0))
        )

    def multiplications(self) -> int:
        return 8 * self.layers.multiplications()  # for a usual number of things

    def forward(self, prepared: Prepared) -> np.ndarray:
        self._counts = counts = prepared.extra
        self._codes = codes = self.layers.forward(prepared.rows)
        stacked = codes
        if len(counts) > 1:  # side by side; a code is never negative, so zeros fill the gaps for both poolings
            owners, slots = positions(counts)
            stacked = np.zeros((max(counts), len(counts), codes.shape[1]), codes.dtype)
            stacked[slots, owners] = codes
            stacked = stacked.reshape(len(stacked), len(counts) * codes.shape[1])
        self._largest = _LARGEST(stacked, 0, initial=0).reshape(len(counts), -1)
        return np.concatenate([_shares(len(stacked)).dot(stacked).reshape(len(counts), -1), self._largest], 1)

    def backward(self, gradient: np.ndarray) -> None:
        own, half = gradient.repeat(self._counts, 0), self.width // 2
        is_largest = self._codes == self._largest.repeat(self._counts, 0)
        self.layers.backward(own[:, :half] * _SUM_COUNTS + own[:, half:] * is_largest, True)


@lru_cache(maxsize=256)
def _shares(count: int) -> np.ndarray:
    return np.full(count, _SUM_COUNTS, np.float32)
