"""Giving the encoders and hidden layers of a blank network what those of an old one learned on other features."""

from dataclasses import dataclass

import numpy as np

from .layers import Linear
from .network import Trunk


@dataclass(frozen=True)
class TrunkMatch:
    """A *matrix* is a layer's weights, with its biases as a last row."""

    was: Trunk
    now: Trunk
    found: list[int]
    """Where each new block stood among the old, or -1."""
    extra: np.ndarray
    """The matrix from the new extra inputs, and 1, to the old."""
    sensed: int
    """How many of the new blocks are senses. The others are what was done, which is blank in the newest frame."""

    def fill(self, above: Linear) -> np.ndarray:
        """`was` has just been run on usual states. Returns the matrix of the layer above, as it should read `now`."""
        was, now = self.was, self.now
        for block, encoder, place in zip(now.blocks, now.encoders, self.found, strict=True):
            if place >= 0:
                block.inherit(was.blocks[place], was.encoders[place], encoder)
        first, *rest = *was.layers.linears, above
        *matrices, last = self.first_layer(_matrix(first), first.inputs.mean(axis=0)), *map(_matrix, rest)
        for layer, matrix in zip(now.layers.linears, matrices, strict=True):
            set_matrix(layer, matrix)
        return last

    def first_layer(self, matrix: np.ndarray, mean_inputs: np.ndarray) -> np.ndarray:
        """The matrix that has the same effect on the new inputs."""
        was, now = self.was, self.now
        *blocks, extras, biases = np.split(matrix, np.cumsum([*was.sizes, was.extra]))
        means = np.split(mean_inputs, np.cumsum(was.sizes))
        for place, weights in enumerate(blocks):
            if place not in self.found:  # a block that is gone counts as its mean
                biases = biases + means[place] @ weights
        rows = []
        for at, place in enumerate(self.found):
            if place < 0:
                rows.append(np.zeros((now.sizes[at], matrix.shape[1])))
                continue
            for frame, weights in enumerate(np.split(blocks[place], was.frames)):
                carried, lost = now.blocks[at].carry(was.blocks[place], weights)
                if frame == 0 and at >= self.sensed:
                    lost = _blank_inputs(was, place) @ weights - _blank_inputs(now, at) @ carried
                rows.append(carried)
                biases = biases + lost
        carried = self.extra.T @ extras
        return np.concatenate([*rows, carried[:-1], biases + carried[-1]])


def set_matrix(layer: Linear, matrix: np.ndarray) -> None:
    layer.weights.value[:], layer.biases.value[:] = matrix[:-1], matrix[-1]


def _matrix(layer: Linear) -> np.ndarray:
    return np.concatenate([layer.weights.value, layer.biases.value], dtype=np.float64)


def _blank_inputs(trunk: Trunk, place: int) -> np.ndarray:
    block = trunk.blocks[place]
    return trunk.encoders[place].forward(block.prepare([block.blank]))
