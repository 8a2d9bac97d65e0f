"""`Grid`: the same small filters look at the neighbourhood of every tile."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...files.envelope import require
from ...spaces.features import Feature
from ...spaces.matching import places
from ...spaces.shapes import Grid
from ..layers import Linear, ReLU, Sequential
from .block import LARGEST, Block, Encoder, Prepared, as_given
from .scale import Scale
from .tiles import TileReader

FILTERS = 16
_MOST_PLACES = 160  # that the layer after the filters tells apart; a larger grid is pooled down to so many


class Tiles(Block):
    """A tile has a *channel* for each layer, or with categories for each layer and category."""

    name: str

    def __init__(self, feature: Feature, place: int) -> None:
        assert isinstance(feature.kind, Grid)
        self._place, self._reader = place, TileReader(feature.title, feature.kind)
        self._kind, self._tile = feature.kind, feature.kind.tile
        self.height, self.length, self.layers = (*feature.kind.shape, 1)[:3]
        self.kinds = 1 if self._tile.binned or self._tile.flag else self._tile.size
        self.channels = self.layers * self.kinds
        self._one_hot: np.ndarray | None = None
        nothing = bytes(self._reader.dtype.itemsize)
        if not self._tile.binned and not self._tile.flag:
            # A blank tile is of no category, so that it means the same when the categories are edited.
            self._one_hot, nothing = np.eye(self.kinds + 1, self.kinds, dtype=np.uint8), bytes([self.kinds % 256])
        blank = nothing * (self.height * self.length * self.layers)
        super().__init__(feature.name, Scale(np.full(self.channels, self._tile.binned)), blank)

    def read(self, values: tuple[object, ...]) -> bytes:
        return self._reader.read(values[self._place])

    def rows(self, pieces: Sequence[bytes]) -> np.ndarray:
        cells = np.frombuffer(b"".join(pieces), self._reader.dtype)
        return (cells if self._one_hot is None else self._one_hot.take(cells, 0)).reshape(-1, self.channels)

    def prepare(self, pieces: Sequence[bytes]) -> Prepared:
        """Each tile's three by three neighbourhood, with zeros beyond the edge; and the tiles themselves."""
        count, height, length, channels = len(pieces), self.height, self.length, self.channels
        tiles = self.scale.apply(self.rows(pieces)).reshape(count, height, length, channels)
        padded = np.zeros((count, height + 2, length + 2, channels), tiles.dtype)
        padded[:, 1:-1, 1:-1] = tiles
        example, row, column, channel = padded.strides
        # Three tiles of a row lie side by side in memory, so each is copied as one item.
        threes = np.ndarray((count, height, length, 3), f"V{3 * column}", padded, 0, (example, row, column, row))
        patches = threes.copy().view(tiles.dtype).reshape(-1, 9 * column // channel)
        return Prepared(patches, tiles.reshape(count, -1))

    def decode(self, piece: bytes) -> dict[str, object]:
        cells = np.frombuffer(piece, self._reader.dtype)
        if self._tile.binned:
            values = np.array(as_given(cells))
        else:
            values = np.fromiter(self._tile.members, object).take(cells, mode="clip")
        return {self.name: self._kind.sense(values.reshape(self._kind.shape), False)}

    def words(self, piece: bytes) -> dict[str, str]:
        return {self.name: " by ".join(map(str, self._kind.shape))}

    def check(self, pieces: Sequence[bytes]) -> None:
        require(set(map(len, pieces)) <= {len(self.blank)}, "a state does not fit its features")
        cells = np.frombuffer(b"".join(pieces), self._reader.dtype)
        require(abs(cells) <= (1.1 * LARGEST if self._tile.binned else self.kinds), "a tile is out of range")

    def encoder(self) -> Convolution:
        return Convolution(self.height, self.length, self.channels)

    def inherit_scale(self, old: Block) -> None:
        assert isinstance(old, Tiles)
        found = self._old_channels(old)
        kept = found >= 0
        self.scale.usual[kept] = old.scale.usual[found[kept]]
        if self._tile.binned and old._tile.binned:
            for name in "centre", "factor":
                getattr(self.scale, name)[0, kept] = getattr(old.scale, name)[0, found[kept]]
            varied = old.scale.varied[found[kept]]
            self.scale.varied[kept] = varied
        elif self._tile.binned:  # bools that have become numbers are still 0 and 1
            self.scale.factor[0, kept], self.scale.varied[kept] = old.scale.factor[0, found[kept]], True

    def inherit(self, old: Block, was: Encoder, now: Encoder) -> None:
        assert isinstance(old, Tiles)
        (weights, biases), (new_weights, new_biases) = was.parameters(), now.parameters()
        carried, lost = self._by_channel(old, weights.value.reshape(9, old.channels, -1))
        new_weights.value[:], new_biases.value[:] = carried.reshape(new_weights.shape), biases.value + lost

    def carry(self, old: Block, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A grid that has changed size keeps its middle."""
        assert isinstance(old, Tiles)
        was, now = old.encoder(), self.encoder()
        anywhere, placed, tiles = np.split(weights, [FILTERS, FILTERS * (1 + was.places)])
        parts, lost = [anywhere, _centred(placed, was.pooled, now.pooled)], np.zeros(weights.shape[1])
        if now.pool == 1 and was.pool == 1:
            tiles, lost = self._by_channel(old, tiles.reshape(was.places, old.channels, -1))
            parts.append(_centred(tiles.reshape(-1, weights.shape[1]), was.pooled, now.pooled))
        elif now.pool == 1:
            parts.append(np.zeros((now.places * self.channels, weights.shape[1])))
        return np.concatenate(parts), lost

    def _old_channels(self, old: Tiles) -> np.ndarray:
        """Layers are matched in order, and categories by name; -1 for a channel that is new."""
        if self._one_hot is not None and old._one_hot is not None:
            kinds = places(old._tile.members, self._tile.members)
        else:
            kinds = np.full(self.kinds, 0 if self._one_hot is None and old._one_hot is None else -1)
        layers = np.arange(self.layers)[:, None]
        channels: np.ndarray = np.where((layers < old.layers) & (kinds >= 0), layers * old.kinds + kinds, -1)
        return channels.ravel()

    def _by_channel(self, old: Tiles, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For weights by place and channel. A new kind of tile counts as the average tile, and so does a lost layer."""
        found = self._old_channels(old)
        usual = (weights * old.scale.usual[:, None]).reshape(len(weights), old.layers, old.kinds, -1).sum(axis=2)
        carried = np.where(found[:, None] >= 0, weights[:, found], 0)
        kept_layers = found.reshape(self.layers, -1).max(axis=1) >= 0
        for channel in np.flatnonzero((found < 0) & kept_layers.repeat(self.kinds)):
            carried[:, channel] = usual[:, channel // self.kinds]
        gone = [layer for layer in range(old.layers) if layer >= self.layers or not kept_layers[layer]]
        return carried, usual[:, gone].sum(axis=(0, 1))


def _centred(weights: np.ndarray, was: tuple[int, int], now: tuple[int, int]) -> np.ndarray:
    """For weights with the same number of rows for each place."""
    old = weights.reshape(*was, -1, weights.shape[1])
    new = np.zeros((*now, *old.shape[2:]))
    shared = min(was[0], now[0]), min(was[1], now[1])

    def middle(sizes: tuple[int, int]) -> tuple[slice, ...]:
        return tuple([slice((size - part) // 2, (size + part) // 2) for size, part in zip(sizes, shared, strict=True)])

    new[middle(now)] = old[middle(was)]
    return new.reshape(-1, weights.shape[1])


@lru_cache(maxsize=16)
def _corners(count: int, places: int) -> np.ndarray:
    """Where each example's first match of each filter stands among all the matches."""
    return np.arange(count)[:, None] * (places * FILTERS) + np.arange(FILTERS)


class Convolution(Encoder):
    """Gives each filter's best match anywhere, its match at each place, and for a small grid the tiles as they are."""

    layers: Sequential

    def __init__(self, height: int, length: int, channels: int) -> None:
        self.height, self.length, self.pool = height, length, 1
        while -(-height // self.pool) * -(-length // self.pool) > _MOST_PLACES:
            self.pool += 1
        self.pooled = -(-height // self.pool), -(-length // self.pool)
        self.places = self.pooled[0] * self.pooled[1]
        width = FILTERS * (1 + self.places) + (self.places * channels if self.pool == 1 else 0)
        super().__init__(width, Sequential([Linear(9 * channels, FILTERS, needed=0), ReLU(FILTERS)]))

    def multiplications(self) -> int:
        return self.height * self.length * self.layers.multiplications()

    def forward(self, prepared: Prepared) -> np.ndarray:
        assert prepared.extra is not None
        count = len(prepared.extra)
        matches = self.layers.forward(prepared.rows).reshape(count, self.height, self.length, FILTERS)
        if self.pool > 1:
            self._squares = self._in_squares(matches)
            matches = self._squares.max(axis=(2, 4))
        self._placed = placed = matches.reshape(count, self.places, FILTERS)
        self._picks = placed.argmax(1)
        self._picks *= FILTERS
        self._picks += _corners(count, self.places)
        parts = [placed.take(self._picks), placed.reshape(count, -1)]
        return np.concatenate([*parts, prepared.extra] if self.pool == 1 else parts, axis=1)

    def backward(self, gradient: np.ndarray) -> None:
        placed = gradient[:, FILTERS : FILTERS * (1 + self.places)].copy().reshape(self._placed.shape)
        placed.ravel()[self._picks] += gradient[:, :FILTERS]
        if self.pool > 1:
            shape = len(placed), self.pooled[0], 1, self.pooled[1], 1, FILTERS
            best = self._squares == self._placed.reshape(shape)
            spread = placed.reshape(shape) * best / best.sum(axis=(2, 4), keepdims=True, dtype=placed.dtype)
            placed = spread.reshape(len(placed), self.pooled[0] * self.pool, -1, FILTERS)[
                :, : self.height, : self.length
            ]
        self.layers.backward(placed.reshape(-1, FILTERS), True)

    def _in_squares(self, matches: np.ndarray) -> np.ndarray:
        rows, columns = self.pooled
        gaps = (0, 0), (0, rows * self.pool - self.height), (0, columns * self.pool - self.length), (0, 0)
        return np.pad(matches, gaps).reshape(len(matches), rows, self.pool, columns, self.pool, FILTERS)
