"""The network that picks the continuous parts, and the few lines by which SAC, TD3 and DDPG differ."""

import numpy as np

from ..support.random_stream import RandomStream
from . import targets
from .layout import Inputs, Layout
from .network import Network
from .optimiser import Trained
from .settings import Algorithm, Settings

FIRST_TEMPERATURE, TEMPERATURE_RATE = 0.05, 0.01  # SAC's price of entropy, in the critic's units
ENTROPY = -1.5  # that the temperature steers each part towards
_COLDEST, _HOTTEST = 1e-5, 1.0
_LEAST_LOG_SPREAD, _HALF_RANGE = -5.0, 3.0
_LOG_ROOT_TWO_PI = 0.9189385
_SMOOTHING, _SMOOTHING_LIMIT = 0.2, 0.5  # TD3's noise on the next action
_NOISE = 0.2  # that TD3 and DDPG explore with
_CENTRING = 1e-3  # their pull on the outputs, which keeps tanh from saturating


def actor_network(layout: Layout, settings: Settings) -> Network:
    """Its outputs are the parts before tanh; with SAC, their spreads follow."""
    return Network(layout, settings, layout.heads.continuous * (2 if settings.algorithm == "sac" else 1), 0, False)


class Actor:
    def __init__(self, algorithm: Algorithm, trained: Trained, size: int, stream: RandomStream) -> None:
        self.algorithm, self.trained, self.size, self.stream = algorithm, trained, size, stream
        self.temperature = FIRST_TEMPERATURE

    def explore(self, outputs: np.ndarray, stream: RandomStream) -> list[float]:
        """For one row of outputs."""
        noise = stream.normals(self.size)
        if self.algorithm == "sac":
            return list(np.tanh(outputs[: self.size] + np.exp(log_spread(outputs[self.size :])) * noise).tolist())
        return list(np.clip(np.tanh(outputs) + _NOISE * noise, -1, 1).tolist())

    def next_action(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray | float]:
        """For a target: the continuous parts taken next, and what their entropy adds to the value."""
        outputs = self.trained.average.forward(inputs)
        if self.algorithm == "ddpg":
            return np.tanh(outputs), 0.0
        noise = self._noise(inputs)
        if self.algorithm == "td3":
            smoothing = np.clip(_SMOOTHING * noise, -_SMOOTHING_LIMIT, _SMOOTHING_LIMIT)
            return np.clip(np.tanh(outputs) + smoothing, -1, 1), 0.0
        action, density, _ = squashed_sample(outputs, noise)
        # Counted from the entropy aimed at, so that values stay the rewards' and a long life earns no bonus.
        return action, self.temperature * (-ENTROPY * self.size - density)

    def backward(self, inputs: Inputs, critic: Network, allowed: np.ndarray | None) -> None:
        """Leave the gradient that moves the actor up the critic's values."""
        outputs = self.trained.online.forward(inputs)
        if self.algorithm == "sac":
            noise = self._noise(inputs)
            action, density, spreads = squashed_sample(outputs, noise)
            rise = value_gradient(critic, inputs, action, allowed)
            gradient = sac_gradient(action, spreads, noise, rise, self.temperature)
            too_narrow = min(1.0, max(-1.0, float(density.sum()) / action.size + ENTROPY))
            self.temperature = min(_HOTTEST, max(_COLDEST, self.temperature * (1 + TEMPERATURE_RATE * too_narrow)))
        else:
            action = np.tanh(outputs)
            gradient = _CENTRING * outputs - value_gradient(critic, inputs, action, allowed) * (1 - action * action)
        self.trained.online.backward(gradient / inputs.count, inputs)

    def _noise(self, inputs: Inputs) -> np.ndarray:
        return self.stream.normals(self.size * inputs.count).reshape(-1, self.size)


def value_gradient(critic: Network, inputs: Inputs, action: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
    """How the value rises with each continuous part, when the discrete parts are at their best."""
    best = targets.best_positions(critic.forward(inputs, action), inputs.starts, allowed)
    return critic.backward(targets.weights_of(best, inputs.starts), inputs, False)


def log_spread(outputs: np.ndarray) -> np.ndarray:
    """Of SAC's Gaussian, from -5 to 1. An output of 0 gives a spread of about 1."""
    spread: np.ndarray = _LEAST_LOG_SPREAD + _HALF_RANGE * (1 + np.tanh(outputs + 0.8))
    return spread


def squashed_sample(outputs: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """SAC's action for outputs that are means and then spreads; its log density; and the log spreads."""
    size = noise.shape[1]
    spreads = log_spread(outputs[:, size:])
    action = np.tanh(outputs[:, :size] + np.exp(spreads) * noise)
    density = -0.5 * noise * noise - spreads - np.log(1 + 1e-6 - action * action) - _LOG_ROOT_TWO_PI
    return action, density.sum(axis=1), spreads


def sac_gradient(
    action: np.ndarray, spreads: np.ndarray, noise: np.ndarray, rise: np.ndarray, temperature: float
) -> np.ndarray:
    """Of `temperature * log density - value` at the actor's outputs, given how the value rises with the action."""
    at_means = 2 * temperature * action - rise * (1 - action * action)
    at_spreads = at_means * np.exp(spreads) * noise - temperature
    squash = (spreads - _LEAST_LOG_SPREAD) / _HALF_RANGE - 1
    return np.concatenate([at_means, at_spreads * _HALF_RANGE * (1 - squash * squash)], axis=1)
