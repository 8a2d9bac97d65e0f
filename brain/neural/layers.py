"""A ReLU network and Adam. All weights lie in one flat array, so that a step is a few array operations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

_ZERO = np.zeros((), np.float32)


def weight_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


class Network:
    def __init__(self, sizes: Sequence[int], dtype: type = np.float32) -> None:
        self.flat: np.ndarray = np.zeros(weight_count(sizes), dtype)
        self.layers: list[tuple[np.ndarray, np.ndarray]] = []
        start = 0
        for inputs, outputs in pairwise(sizes):
            block = self.flat[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            self.layers.append((block[:-1], block[-1]))
            start += block.size

    def randomise(self, generator: np.random.Generator) -> None:
        """The last layer stays 0, so a new policy values every action alike, as a new table does."""
        for weights, _ in self.layers[:-1]:
            weights[:] = generator.normal(0, (2 / len(weights)) ** 0.5, weights.shape)

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The inputs, each hidden layer, and last the values."""
        found = [inputs]
        for weights, biases in self.layers:
            layer = found[-1].dot(weights)
            layer += biases
            found.append(layer if weights is self.layers[-1][0] else np.maximum(layer, _ZERO, out=layer))
        return found

    def backpropagate(self, activations: list[np.ndarray], slope: np.ndarray, into: Network) -> None:
        """From the loss's slope at the values of the first rows of a batch, its slope at each weight."""
        for depth in reversed(range(len(self.layers))):
            below = activations[depth][: len(slope)]
            np.dot(below.T, slope, out=into.layers[depth][0])
            np.add.reduce(slope, out=into.layers[depth][1])
            if depth:
                slope = slope.dot(self.layers[depth][0].T)
                slope *= below > _ZERO


class Adam:
    def __init__(self, size: int) -> None:
        self.mean, self.square = np.zeros((2, size), np.float32)
        self.steps = 0

    def step(self, weights: np.ndarray, slope: np.ndarray, learning_rate: float) -> None:
        self.steps += 1
        # The tiny additions keep the averages of dead units out of the subnormal floats, which are slow.
        self.mean += 0.1 * (slope - self.mean) + 1e-20
        self.square += 0.001 * (slope * slope - self.square) + 1e-20
        correction = (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        weights -= learning_rate * correction * self.mean / (np.sqrt(self.square) + 1e-6)
