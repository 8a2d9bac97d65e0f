"""What the networks learn towards, as pure functions. See `heads` for the outputs and `layout` for `starts`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np


def best_positions(outputs: np.ndarray, starts: Sequence[int], allowed: np.ndarray | None) -> np.ndarray:
    """A column per head: the position of its best allowed choice."""
    scores = outputs if allowed is None else np.where(allowed, outputs, -np.inf)
    best = np.empty((len(outputs), len(starts) - 1), np.intp)
    for head, (start, stop) in enumerate(pairwise(starts)):
        best[:, head] = scores[:, start:stop].argmax(axis=1)
    return best


def weights_of(positions: np.ndarray, starts: Sequence[int]) -> np.ndarray:
    """What each output counts for in the value of each row's action."""
    weights = np.zeros((len(positions), starts[-1]), np.float32)
    weights[:, 0] = 1
    if heads := positions.shape[1]:
        weights[np.arange(len(positions))[:, None], positions + starts[:-1]] = 1 / heads
    return weights


def value_of(outputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    values: np.ndarray = np.vecdot(outputs, weights)
    return values


def future_value(outputs: Sequence[np.ndarray], starts: Sequence[int], allowed: np.ndarray | None) -> np.ndarray:
    """Of the best allowed action. Of twin critics, the first picks it, and the lower value counts."""
    weights = weights_of(best_positions(outputs[0], starts, allowed), starts)
    values = [value_of(own, weights) for own in outputs]
    return values[0] if len(values) == 1 else np.minimum(*values)


def imitation_gradient(
    outputs: np.ndarray, starts: Sequence[int], positions: np.ndarray, allowed: np.ndarray | None
) -> np.ndarray:
    """Of the cross-entropy between each head's scores and the script's choice."""
    gradient, scores = np.zeros_like(outputs), outputs if allowed is None else np.where(allowed, outputs, -np.inf)
    for start, stop in pairwise(starts):
        odds = np.exp(scores[:, start:stop] - scores[:, start:stop].max(axis=1, keepdims=True))
        gradient[:, start:stop] = odds / odds.sum(axis=1, keepdims=True)
    if positions.size:
        gradient[np.arange(len(outputs))[:, None], positions + starts[:-1]] -= 1
    return gradient
