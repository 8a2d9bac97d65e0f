"""ReLU layers with RMS normalisation. All weights lie in one flat array, and a batch has a column per example.

A layer's input ends in a row that its biases multiply. Normalising would divide the layer by its RMS and put
1 in that row. Putting the RMS there instead scales the next layer by the same amount, which that layer's own
normalisation undoes, so only the few outputs are ever divided.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

import numpy as np

_ZERO = np.zeros((), np.float32)
_TINY = 1e-20
# Multiplications in one product. OpenBLAS starts a second thread at 2 ** 19, which then spins beside the game.
_ONE_THREAD = 2**19 - 1


def product(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`left @ right`, in pieces small enough to stay on this thread."""
    rows, per_row = left.shape[-2], left.shape[-1] * right.shape[-1]
    if rows * per_row <= _ONE_THREAD:
        return np.matmul(left, right, out)
    if out is None:
        out = np.empty((*np.broadcast_shapes(left.shape[:-2], right.shape[:-2]), rows, right.shape[-1]), left.dtype)
    step = max(2, _ONE_THREAD // per_row)
    for start in range(0, rows, step):
        np.matmul(left[..., start : start + step, :], right, out[..., start : start + step, :])
    return out


def weight_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


@dataclass(slots=True)
class Pass:
    """What going forward leaves for going back: each layer's input, and the hidden layers before their ReLU."""

    inputs: list[np.ndarray]
    sums: list[np.ndarray]
    outputs: np.ndarray


class Network:
    """`copies` networks of one shape side by side. Arrays have an axis for them before their rows."""

    def __init__(
        self, sizes: Sequence[int], copies: int = 1, normalised: bool = True, dtype: type = np.float32
    ) -> None:
        self.sizes, self.copies, self.normalised = tuple(sizes), copies, normalised
        self.flat: np.ndarray = np.zeros(copies * weight_count(sizes), dtype)
        self.layers: list[np.ndarray] = []  # copies x (inputs + 1) x outputs
        start = 0
        for inputs, outputs in pairwise(sizes):
            size = copies * (inputs + 1) * outputs
            self.layers.append(self.flat[start : start + size].reshape(copies, inputs + 1, outputs))
            start += size
        self._turned = [layer.swapaxes(1, 2) for layer in self.layers]
        self._means: list[np.ndarray] = [np.full((1, size), 1 / size, dtype) for size in sizes[1:-1]]
        self._last = self.layers[-1][0]
        self._hidden = []  # for `one`
        for layer in self.layers[:-1]:
            above = np.ones(layer.shape[2] + 1, dtype)
            self._hidden.append((layer[0], above[:-1], above, above.data, layer.shape[2]))

    def randomise(self, generator: np.random.Generator) -> None:
        """The last layer stays 0, so a new policy values every action alike, as a new table does."""
        for layer in self.layers[:-1]:
            layer[:] = generator.normal(0, (1 / layer.shape[1]) ** 0.5, layer.shape)

    def one(self, inputs: np.ndarray) -> list[float]:
        """The first copy's outputs for one example, in as few NumPy calls as can be."""
        size = 1.0
        for weights, sums, above, cells, count in self._hidden:
            inputs.dot(weights, sums)
            if self.normalised:
                size = cells[count] = sqrt(float(sums.dot(sums)) / count + _TINY)  # type: ignore[call-overload]
            np.maximum(sums, _ZERO, out=sums)
            inputs = above
        return [output / size for output in inputs.dot(self._last).tolist()]

    def forward(self, inputs: np.ndarray) -> Pass:
        below, sums = [inputs], []
        for turned, means in zip(self._turned, self._means, strict=False):
            layer = product(turned, below[-1])
            above = np.empty((*layer.shape[:-2], layer.shape[-2] + 1, layer.shape[-1]), layer.dtype)
            np.maximum(layer, _ZERO, out=above[..., :-1, :])
            if self.normalised:
                squares = means @ np.square(layer)
                squares += _TINY
                np.sqrt(squares, out=above[..., -1:, :])
            else:
                above[..., -1, :] = 1
            below.append(above)
            sums.append(layer)
        outputs = product(self._turned[-1], below[-1])
        outputs /= below[-1][..., -1:, :]
        return Pass(below, sums, outputs)

    def backward(self, done: Pass, slope: np.ndarray, into: Network | None) -> np.ndarray:
        """From a loss's slope at the outputs, write its slope at each weight. Returns that at the first layer."""
        last = len(self.layers) - 1
        slope = slope / done.inputs[last][..., -1:, :]
        for depth in range(last, -1, -1):
            below = done.inputs[depth]
            if into is not None:
                product(below, slope.swapaxes(-1, -2), into.layers[depth])
            if depth == 0:
                break
            sums, back = done.sums[depth - 1], product(self.layers[depth], slope)
            through_size = back[..., -1:, :]
            if depth == last:
                through_size -= (slope * done.outputs).sum(axis=-2, keepdims=True)
            slope = back[..., :-1, :] * (sums > _ZERO)
            if self.normalised:
                slope += sums * (through_size / (below[..., -1:, :] * sums.shape[-2]))
        return np.asarray(slope)
