"""A network in training: its weights, their running average, the last good ones, and Adam."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..files.envelope import array, raw, require, within
from ..support.checks import Record, whole
from .layers import Network, Pass, weight_count

MAX_WEIGHTS = 50_000_000
_LARGEST_WEIGHT = 1e6
_MEAN_KEPT, _SQUARE_KEPT, _ADAM_FLOOR = 0.9, 0.999, 1e-6
_NORMAL = 1e-20  # keeps the averages of dead units out of the subnormal floats, which are slow
_TIDY_EVERY = 256  # steps


class Student:
    """`average` is the one that plays and prices targets: as a mean of recent weights, it has no bad moments."""

    def __init__(self, sizes: Sequence[int], copies: int, normalised: bool, generator: np.random.Generator) -> None:
        whole(copies * weight_count(sizes), "the number of weights", 1, MAX_WEIGHTS)
        self.online, self.average, self.slope = (Network(sizes, copies, normalised) for _ in range(3))
        self.online.randomise(generator)
        self.backup, self.mean, self.square, self._scratch = np.zeros((4, len(self.online.flat)), np.float32)
        self.adopt(self.online.flat)

    def adopt(self, weights: np.ndarray) -> None:
        """Start afresh from these."""
        self.online.flat[:] = self.average.flat[:] = self.backup[:] = weights
        self.mean[:] = self.square[:] = self.steps = 0

    def learn(self, done: Pass, slope: np.ndarray, rate: float, decay: float, tau: float) -> bool:
        """One step of AdamW down a loss with this slope at the outputs. False if the step was not finite."""
        self.online.backward(done, slope, self.slope)
        weights, gradient, scratch = self.online.flat, self.slope.flat, self._scratch
        np.square(gradient, out=scratch)
        if not scratch.max() < 1e30:  # NaN fails this too
            return False
        if self.steps % _TIDY_EVERY == 0:
            self.backup[:] = self.average.flat
            self.square += _NORMAL
            weights[abs(weights) < _NORMAL] = _NORMAL
        self.steps += 1
        # Adam's averages are kept as sums, and their shares go into the step's size: fewer passes over memory.
        self.square *= _SQUARE_KEPT
        self.square += scratch
        self.mean *= _MEAN_KEPT
        gradient += _NORMAL
        self.mean += gradient
        root = ((1 - _SQUARE_KEPT**self.steps) / (1 - _SQUARE_KEPT)) ** 0.5
        np.sqrt(self.square, out=scratch)
        scratch += _ADAM_FLOOR * root
        np.divide(self.mean, scratch, out=scratch)
        scratch *= rate * root * (1 - _MEAN_KEPT) / (1 - _MEAN_KEPT**self.steps)
        weights *= 1 - min(rate * decay, 0.5)
        weights -= scratch
        np.subtract(weights, self.average.flat, out=scratch)
        scratch *= tau
        self.average.flat += scratch
        return True

    def follow_inputs(self, stretch: np.ndarray, shift: np.ndarray) -> None:
        """Give the same outputs, now that each old input is `stretch * new + shift`."""
        backup = Network(self.online.sizes, self.online.copies)
        backup.flat[:] = self.backup
        for network in self.online, self.average, backup:
            first = network.layers[0]
            first[:, -1] += (first[:, : len(shift)] * shift[:, None]).sum(axis=1)
            first[:, : len(shift)] *= stretch[:, None]
        self.backup[:] = backup.flat

    def pack(self, slim: bool) -> Record:
        vectors = None if slim else raw([self.online.flat, self.backup, self.mean, self.square], "<f4")
        return {"weights": raw(self.average.flat.copy(), "<f4"), "vectors": vectors, "steps": 0 if slim else self.steps}

    def restore(self, record: Record) -> None:
        weights = array(record["weights"], "<f4", len(self.backup))
        require(within(weights, -_LARGEST_WEIGHT, _LARGEST_WEIGHT), "a weight is not finite")
        self.adopt(weights)
        if record["vectors"] is not None:
            vectors = array(record["vectors"], "<f4", 4, len(weights))
            limits = (-_LARGEST_WEIGHT, _LARGEST_WEIGHT), (-_LARGEST_WEIGHT, _LARGEST_WEIGHT), (-1e17, 1e17), (0, 1e34)
            require(
                [within(vector, *limit) for vector, limit in zip(vectors, limits, strict=True)],
                "its optimiser is out of range",
            )
            self.online.flat[:], self.backup[:], self.mean[:], self.square[:] = vectors
            self.steps = whole(record["steps"], "steps")
