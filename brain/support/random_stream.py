"""Random numbers from a NumPy Generator, drawn in blocks because one call costs more than a whole tick."""

import numpy as np

from .buffers import filled
from .checks import Record, whole

_BLOCK = 1024
_EMPTY = filled(0, np.float64)


class RandomStream:
    def __init__(self, seed: int | None) -> None:
        self.seed = None if seed is None else whole(seed, "seed", 0, 2**128)
        self.generator: np.random.Generator | None = (
            None  # made on first use: a frozen NPC may never need a random number
        )
        self.block_start: object = None
        self.block = _EMPTY
        self.used = 0

    def roll(self) -> float:
        """A number in [0, 1)."""
        if self.used == len(self.block):
            self.refill()
        self.used += 1
        return float(self.block[self.used - 1])

    def rolls(self, count: int) -> np.ndarray:
        if self.used == len(self.block):
            self.refill()
        first = np.asarray(self.block)[self.used : self.used + count]
        self.used += len(first)
        return first if len(first) == count else np.concatenate([first, self.rolls(count - len(first))])

    def normals(self, count: int) -> np.ndarray:
        """Standard normal numbers, by Box and Muller."""
        radius, angle = self.rolls(2 * count).astype(np.float32).reshape(2, count)
        normals: np.ndarray = np.sqrt(-2 * np.log(np.maximum(radius, 1e-12))) * np.cos(2 * np.pi * angle)
        return normals

    def refill(self) -> None:
        if self.generator is None:
            self.generator = np.random.Generator(np.random.PCG64(self.seed))
        self.block_start = self.generator.bit_generator.state
        self.block = self.generator.random(_BLOCK).data
        self.used = 0

    def pack(self) -> Record:
        return {"seed": self.seed, "block_start": self.block_start, "used": self.used}

    def restore(self, packed: Record) -> None:
        self.seed = None if packed["seed"] is None else whole(packed["seed"], "seed", 0, 2**128)
        self.generator = self.block_start = None
        self.block, self.used = _EMPTY, 0
        if packed["block_start"] is not None:
            self.generator = np.random.Generator(np.random.PCG64(0))
            self.generator.bit_generator.state = packed["block_start"]
            self.refill()
            self.used = whole(packed["used"], "the random numbers used", 0, _BLOCK)
