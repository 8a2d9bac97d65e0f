"""What the networks learn towards, as pure functions. Outputs have a column per example; see `heads`."""

from __future__ import annotations

import numpy as np

from .heads import Heads

_LEAST_LOG_SPREAD, _MOST_LOG_SPREAD = -5.0, 1.0
_HALF_RANGE = (_MOST_LOG_SPREAD - _LEAST_LOG_SPREAD) / 2
_LOG_ROOT_TWO_PI = 0.9189385


def value_of(outputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    values: np.ndarray = (outputs * weights).sum(axis=-2)
    return values


def future_value(heads: Heads, picking: np.ndarray, pricing: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
    """Double Q-learning: one network picks the next action, and another prices it. Of twins, the lower counts."""
    values: np.ndarray = value_of(pricing, heads.weights(heads.best(picking, allowed))).min(axis=0)
    return values


def log_spread(outputs: np.ndarray) -> np.ndarray:
    """Of SAC's Gaussian. An output of 0 gives a spread of about 1."""
    spread: np.ndarray = _LEAST_LOG_SPREAD + _HALF_RANGE * (1 + np.tanh(outputs + 0.8))
    return spread


def squashed_sample(outputs: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """SAC's amounts for outputs that are means and then spreads; their log density; and the log spreads."""
    means, spreads = outputs[: len(noise)], log_spread(outputs[len(noise) :])
    amounts = np.tanh(means + np.exp(spreads) * noise)
    density = -0.5 * noise * noise - spreads - np.log(1 + 1e-6 - amounts * amounts) - _LOG_ROOT_TWO_PI
    return amounts, density.sum(axis=0), spreads


def sac_slope(
    amounts: np.ndarray, spreads: np.ndarray, noise: np.ndarray, value_slope: np.ndarray, temperature: float
) -> np.ndarray:
    """Of `temperature * log density - value` at the actor's outputs, given the value's slope at the amounts."""
    at_means = 2 * temperature * amounts - value_slope * (1 - amounts * amounts)
    at_spreads = at_means * np.exp(spreads) * noise - temperature
    squash = (spreads - _LEAST_LOG_SPREAD) / _HALF_RANGE - 1
    return np.concatenate([at_means, at_spreads * _HALF_RANGE * (1 - squash * squash)])


def imitation_slope(heads: Heads, outputs: np.ndarray, chosen: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """Cross-entropy for each head. For the amounts that follow the heads, a smoothed absolute error: it
    settles on the usual amount, where a squared error would aim between a script's two sides."""
    slope = np.zeros_like(outputs)
    for start, part in zip(heads.starts, heads.parts, strict=True):
        scores = outputs[start : start + part.count]
        odds = np.exp(scores - scores.max(axis=0))
        slope[start : start + part.count] = odds / odds.sum(axis=0)
    slope[chosen, np.arange(outputs.shape[1])] -= 1
    slope[heads.width :] = np.tanh(20 * (outputs[heads.width :] - amounts))
    return slope
