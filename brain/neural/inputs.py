# cython: wraparound=True
"""From a state to a network's inputs: numbers as they are, categories one-hot, and all of them scaled."""

from __future__ import annotations

import numpy as np

from ..policy.agent import States, located
from ..spaces.features import Features
from ..spaces.states import Plain, label
from ..support.buffers import Buffer
from ..support.checks import whole

MAX_INPUTS = 65_536
_LARGEST = 1e15
_CLIP = 3.0  # six standard deviations
_ARRAY, _FLOAT = np.ndarray, np.dtype(np.float32)


class Inputs:
    """A vector is a state's raw inputs."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.names: list[tuple[Plain, ...]] = []
        self.starts = []
        for feature in features.each:
            self.starts.append(len(self.names))
            single = feature.binned or feature.flag
            self.names += [(feature.name,)] if single else [(feature.name, label(each)) for each in feature.members]
        self.size = whole(len(self.names), "the number of inputs", 1, MAX_INPUTS)
        numbers = {(feature.name,) for feature in features.each if feature.binned}
        self.numeric = np.array([name in numbers for name in self.names])
        self.flags = np.array([feature.flag for feature in features.each])
        self.direct = self.size == features.count == self.numeric.sum() + self.flags.sum()  # no one-hots
        self.moments = np.zeros((2, self.size))  # the mean and the variance of each number
        self.rescale()

    def rescale(self) -> None:
        mean, variance = self.moments
        spread = np.where(variance > 1e-30, np.sqrt(variance), np.maximum(np.abs(mean), 1))
        self.centre = np.where(self.numeric, mean, 0).astype(np.float32)
        self.scale = np.where(self.numeric, 0.5 / spread, 1).astype(np.float32)
        self.centres: Buffer = self.centre.data
        self.scales: Buffer = self.scale.data

    def encode(self, state: object) -> list[float]:
        """A vector as a list, which for one state is quicker."""
        values = self.features.ordered(state)
        vector = [0.0] * self.size
        for place in range(self.features.count):
            feature, start = self.features.each[place], self.starts[place]
            if feature.binned:
                amount = feature.amount(values[place])
                if abs(amount) > _LARGEST:
                    raise ValueError(f"{feature.title} must be finite (at most 1e15 in size), got {amount}")
                vector[start] = amount
            elif feature.flag:
                vector[start] = float(feature.level(values[place]))
            else:
                vector[start + feature.level(values[place])] = 1.0
        return vector

    def encode_many(self, states: States, places: np.ndarray | None) -> np.ndarray:
        if (
            isinstance(states, _ARRAY)
            and self.direct
            and states.shape[1:] == (self.size,)
            and states.dtype.kind in "biuf"
        ):
            rows = states if places is None else states[places]
            if float(np.abs(rows).max(initial=0)) <= _LARGEST and np.isin(rows[:, self.flags], (0, 1)).all():
                return np.array(rows, np.float64)
        encoded = []
        for npc in range(len(states)) if places is None else places.tolist():
            try:
                encoded.append(self.encode(states[npc]))
            except (TypeError, ValueError) as error:
                raise located(error, "states", npc) from None
        return np.array(encoded, np.float64).reshape(len(encoded), self.size)

    def decode(self, vector: list[float]) -> dict[str, Plain]:
        senses: dict[str, Plain] = {}
        for feature, start in zip(self.features.each, self.starts, strict=True):
            if feature.binned:
                senses[feature.name] = vector[start]
            else:
                level = int(vector[start]) if feature.flag else vector.index(1.0, start) - start
                senses[feature.name] = feature.members[level]
        return senses

    def words(self, vector: list[float]) -> str:
        senses = self.decode(vector).items()
        return ", ".join([f"{name}: {x:.4g}" if isinstance(x, float) else f"{name}: {label(x)}" for name, x in senses])

    def scale_into(self, vector: list[float], inputs: Buffer) -> None:
        """`scaled` for one vector, where NumPy's calls would cost more than the arithmetic."""
        for at in range(self.size):
            amount = vector[at]
            inputs[at] = max(-_CLIP, min(_CLIP, (amount - self.centres[at]) * self.scales[at]))

    def scaled(self, vectors: np.ndarray) -> np.ndarray:
        """From a row per example to a column per example, with a last row of ones for the biases."""
        scaled = vectors - self.centre
        scaled *= self.scale
        np.minimum(scaled, _CLIP, out=scaled)
        inputs = np.empty((*vectors.shape[:-2], self.size + 1, vectors.shape[-2]), _FLOAT)
        np.maximum(scaled.swapaxes(-1, -2), -_CLIP, out=inputs[..., : self.size, :])
        inputs[..., self.size, :] = 1
        return inputs
