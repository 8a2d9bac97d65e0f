"""Reading the tiles of a `Grid` into a piece: a float32 for each number, or else a byte for each cell."""

import math

import numpy as np

from ...spaces.shapes import Grid
from ...spaces.states import is_sequence
from ...support.checks import show
from .block import LARGEST

_LARGEST = LARGEST  # as a C number
_ARRAY = np.ndarray


class TileReader:
    def __init__(self, title: str, grid: Grid) -> None:
        self.title, self.shape, self.tile = title, grid.shape, grid.tile
        self.dtype = np.dtype(np.float32 if self.tile.binned else np.uint8)
        self.scratch = bytearray(math.prod(self.shape) * self.dtype.itemsize)
        self.numbers = memoryview(self.scratch if self.tile.binned else bytearray(4)).cast("f")
        self.filled = 0  # cells so far
        # Whether a whole number is its own level, as with bools and with range(n) for categories.
        self.counted = all([isinstance(each, int) and each == at for at, each in enumerate(self.tile.members)])
        self.levels = bytes(range(self.tile.size if self.counted else 0))

    def read(self, grid: object) -> bytes:
        if isinstance(grid, _ARRAY):
            if grid.shape != self.shape and grid.dtype.kind not in "UO":  # which may hold whole rows
                raise ValueError(f"{self.title} needs the shape {self.shape}, got an array of shape {grid.shape}")
            if self.is_plain(grid):
                return grid.astype(self.dtype, copy=False).tobytes()
            grid = grid.tolist()
        self.filled = 0
        self.walk(grid, 0)
        return bytes(self.scratch)

    def is_plain(self, grid: np.ndarray) -> bool:
        kind = grid.dtype.kind
        if self.tile.binned:
            if kind == "f":
                return float(np.abs(grid).max()) <= _LARGEST
            return kind in "biu" and (grid.itemsize < 8 or max(int(grid.max()), -int(grid.min())) <= _LARGEST)
        if not self.counted or self.tile.size < 2:
            return False
        if grid.dtype == self.dtype:  # deleting the known bytes is far quicker than finding the least and the most
            return not grid.tobytes().translate(None, self.levels)
        return kind == "b" or (kind in "iu" and int(grid.min()) >= 0 and int(grid.max()) < self.tile.size)

    def walk(self, part: object, axis: int) -> None:
        size = self.shape[axis]
        if type(part) is not list and type(part) is not tuple:
            if isinstance(part, _ARRAY):
                part = part.tolist()
            if isinstance(part, str) or is_sequence(part):
                part = list(part)
        if not isinstance(part, (list, tuple)) or len(part) != size:
            got = f"{len(part)}: {show(part)}" if isinstance(part, (list, tuple)) else show(part)
            raise ValueError(f"{self.where(axis)} needs {size} entries, as the shape is {self.shape}; got {got}")
        if axis + 1 < len(self.shape):
            for inner in part:
                self.walk(inner, axis + 1)
            return
        try:
            for cell in part:
                self.put(cell)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{self.where(axis + 1)}: {str(error).replace(self.tile.title, 'the cell')}") from None

    def put(self, cell: object) -> None:
        if self.tile.binned:
            amount = self.tile.amount(cell)
            if abs(amount) > _LARGEST:
                raise ValueError(f"the cell must be finite (at most 1e15 in size), got {amount}")
            self.numbers[self.filled] = amount
        else:
            self.scratch[self.filled] = self.tile.level(cell)
        self.filled += 1

    def where(self, axes: int) -> str:
        return self.title + "".join([f"[{at}]" for at in np.unravel_index(self.filled, self.shape)[:axes]])
