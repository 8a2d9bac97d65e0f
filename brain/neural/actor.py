"""The network that picks the continuous parts, and the few lines by which SAC, TD3 and DDPG differ."""

from __future__ import annotations

import numpy as np

from ..support.random_stream import RandomStream
from . import targets
from .heads import Heads
from .settings import Algorithm
from .student import Student

_FIRST_TEMPERATURE, _TEMPERATURE_RATE = 0.05, 0.01  # SAC's price of entropy, in the critic's units
_COLDEST, _HOTTEST = 1e-5, 1.0
_SMOOTHING, _SMOOTHING_LIMIT = 0.2, 0.5  # TD3's noise on the next action
_NOISE = 0.2  # that TD3 and DDPG explore with
_CENTRING = 1e-3  # their pull on the outputs, which keeps tanh from saturating


class Actor:
    def __init__(self, algorithm: Algorithm, student: Student, heads: Heads, stream: RandomStream) -> None:
        self.algorithm, self.student, self.heads, self.stream = algorithm, student, heads, stream
        self.size = len(heads.smooth)
        self.temperature = _FIRST_TEMPERATURE

    def explore(self, outputs: list[float], stream: RandomStream) -> list[float]:
        noise, means = stream.normals(self.size), np.array(outputs[: self.size])
        if self.algorithm == "sac":
            return list(np.tanh(means + np.exp(targets.log_spread(np.array(outputs[self.size :]))) * noise).tolist())
        return list(np.clip(np.tanh(means) + _NOISE * noise, -1, 1).tolist())

    def next_amounts(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        """For a target: the amounts taken next, and what their entropy adds to the value."""
        outputs = self.student.average.forward(inputs).outputs[0]
        if self.algorithm == "ddpg":
            return np.tanh(outputs), 0.0
        noise = self._noise(inputs)
        if self.algorithm == "td3":
            return np.clip(
                np.tanh(outputs) + np.clip(_SMOOTHING * noise, -_SMOOTHING_LIMIT, _SMOOTHING_LIMIT), -1, 1
            ), 0.0
        amounts, density, _ = targets.squashed_sample(outputs, noise)
        # Counted from the entropy aimed at, so that values stay the rewards' and a long life earns no bonus.
        return amounts, self.temperature * (self.size - density)

    def learn(self, inputs: np.ndarray, critic: Student, rate: float, decay: float, tau: float) -> bool:
        done = self.student.online.forward(inputs)
        outputs = done.outputs[0]
        if self.algorithm == "sac":
            noise = self._noise(inputs)
            amounts, density, spreads = targets.squashed_sample(outputs, noise)
            slope = targets.sac_slope(
                amounts, spreads, noise, self.value_slope(inputs, amounts, critic), self.temperature
            )
            excess = min(1.0, max(-1.0, float(density.mean()) / self.size - 1))  # the aim is an entropy of -1 each
            self.temperature = min(_HOTTEST, max(_COLDEST, self.temperature * (1 + _TEMPERATURE_RATE * excess)))
        else:
            amounts = np.tanh(outputs)
            slope = _CENTRING * outputs - self.value_slope(inputs, amounts, critic) * (1 - amounts * amounts)
        return self.student.learn(done, slope[None] / inputs.shape[-1], rate, decay, tau)

    def value_slope(self, inputs: np.ndarray, amounts: np.ndarray, critic: Student) -> np.ndarray:
        """How the critics' mean value rises with each amount, when the discrete parts are at their best."""
        network = critic.online
        done = network.forward(with_amounts(inputs, amounts))
        weights = self.heads.weights(self.heads.best(done.outputs[0], None))
        first = network.backward(done, weights, None)
        slope: np.ndarray = (network.layers[0][:, -1 - self.size : -1] @ first).sum(axis=0) / network.copies
        return slope

    def _noise(self, inputs: np.ndarray) -> np.ndarray:
        return self.stream.normals(self.size * inputs.shape[-1]).reshape(self.size, -1)


def with_amounts(inputs: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """A critic's inputs: the amounts go before the row of ones."""
    return np.concatenate([inputs[..., :-1, :], amounts, inputs[..., -1:, :]], axis=-2, dtype=inputs.dtype)
