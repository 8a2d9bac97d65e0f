"""From a state to a network's inputs: numbers as they are, categories one-hot, and all of them scaled."""

from __future__ import annotations

from collections.abc import Mapping
from math import hypot
from numbers import Integral
from typing import Any

import numpy as np

from ..spaces.bins import Bins
from ..spaces.features import Features
from ..spaces.states import label
from ..support.checks import number, whole

MAX_INPUTS = 65_536
_LARGEST = 1e15
_ARRAY, _FLOAT = np.ndarray, np.dtype(np.float32)
_ANY_NUMBER = Bins(0, 1, 1)
_CLIP = np.array(3, np.float32), np.array(-3, np.float32)  # six standard deviations


class Inputs:
    def __init__(self, kinds: Any) -> None:
        if isinstance(kinds, Integral):
            kinds = {f"state[{at}]": float for at in range(whole(kinds, "the vector length", 1, MAX_INPUTS))}
        if isinstance(kinds, Mapping):
            kinds = {name: _ANY_NUMBER if kind is float else kind for name, kind in kinds.items()}
        self.features = Features(kinds)
        self.names: list[tuple[Any, ...]] = []
        self._starts = []
        for feature in self.features.each:
            self._starts.append(len(self.names))
            single = feature.binned or feature.flag
            self.names += [(feature.name,)] if single else [(feature.name, label(each)) for each in feature.members]
        self.size = whole(len(self.names), "the number of inputs", 1, MAX_INPUTS)
        numbers = {(feature.name,) for feature in self.features.each if feature.binned}
        self._numeric = np.array([name in numbers for name in self.names])
        self._shape = (self.size,) if self._numeric.all() else None  # of a state that needs no encoding
        self.moments = np.zeros((2, self.size))  # the mean and the variance of what has been met
        self.seen = 0
        self.rescale()

    def kinds(self) -> dict[str, Any]:
        return {name: float if kind == _ANY_NUMBER else kind for name, kind in self.features.kinds().items()}

    def encode(self, state: Any) -> np.ndarray:
        # For one state, hypot is the quickest check that every number is finite and in range.
        if (
            type(state) is _ARRAY
            and state.shape == self._shape
            and state.dtype.kind in "biuf"
            and hypot(*state.tolist()) <= _LARGEST
        ):
            return state.astype(_FLOAT)
        vector = [0.0] * self.size
        for feature, start, value in zip(self.features.each, self._starts, self.features.ordered(state), strict=True):
            if feature.binned:
                vector[start] = number(value, feature.title)
                if abs(vector[start]) > _LARGEST:
                    raise ValueError(f"{feature.title} must be finite (at most 1e15 in size), got {vector[start]}")
            elif feature.flag:
                vector[start] = feature.level(value)
            else:
                vector[start + feature.level(value)] = 1.0
        return np.array(vector, np.float32)

    def encode_many(self, states: Any) -> np.ndarray:
        numbers = isinstance(states, _ARRAY) and states.shape[1:] == self._shape and states.dtype.kind in "biuf"
        if numbers and np.abs(states).max(initial=0) <= _LARGEST:
            return np.array(states, _FLOAT)
        vectors = np.empty((len(states), self.size), np.float32)
        for npc, state in enumerate(states.tolist() if isinstance(states, np.ndarray) else states):
            try:
                vectors[npc] = self.encode(state)
            except (TypeError, ValueError) as error:
                raise type(error)(f"states[{npc}]: {error}") from None
        return vectors

    def words(self, vector: np.ndarray) -> str:
        parts = []
        for feature, start in zip(self.features.each, self._starts, strict=True):
            level = int(vector[start] if feature.flag else vector[start : start + feature.size].argmax())
            parts.append(f"{feature.name}: " + (f"{vector[start]:.4g}" if feature.binned else feature.words(level)))
        return ", ".join(parts)

    def scaled(self, vectors: np.ndarray) -> np.ndarray:
        scaled: np.ndarray = vectors - self._centre
        scaled *= self._scale
        clipped: np.ndarray = np.maximum(np.minimum(scaled, _CLIP[0]), _CLIP[1])
        return clipped

    def observe(self, vectors: np.ndarray) -> None:
        """Take these into the means and variances."""
        self.seen += len(vectors)
        share, (mean, variance) = len(vectors) / self.seen, self.moments
        shift = vectors.mean(axis=0, dtype=np.float64) - mean
        variance += share * (vectors.var(axis=0, dtype=np.float64) - variance + (1 - share) * shift**2)
        mean += share * shift
        self.rescale()

    def rescale(self) -> None:
        mean, variance = self.moments
        spread = np.where(variance > 1e-30, np.sqrt(variance), np.maximum(np.abs(mean), 1))
        self._centre = np.where(self._numeric, mean, 0).astype(np.float32)
        self._scale = np.where(self._numeric, 0.5 / spread, 1).astype(np.float32)
