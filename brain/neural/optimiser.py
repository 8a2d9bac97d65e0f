"""A network in training: AdamW on its weights, and their running average."""

from collections.abc import Callable

import numpy as np

from ..files.envelope import array, raw, require, within
from ..support.checks import Record, whole
from .network import Network

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-6
_NORMAL = 1e-15  # keeps the averages of unused weights out of the subnormal floats, which are slow
_LARGEST_WEIGHT = 1e6
WIDE = 128  # inputs, beyond which a layer's are centred; a narrow layer learns better without
# The state's value fits most of a target without a scorer. Strong decay would then kill the scorer's units, and every
# choice would be worth the same from then on.
MOST_SCORER_DECAY = 0.03


class Trained:
    """`online` takes the gradient steps. `average` plays and prices targets: it has none of the other's bad moments."""

    def __init__(self, make: Callable[[], Network], generator: np.random.Generator) -> None:
        self.online, self.average = make(), make()
        weights, averaged, gradient, self.mean, self.square, self._scratch = np.zeros((6, self.online.size), np.float32)
        self.online.allocate(weights, gradient)
        self.average.allocate(averaged, gradient)
        self.online.randomise(generator)
        self.wide = [layer for layer in self.online.linears if layer.weights.shape[0] > WIDE]
        before = [*self.online.body.linears(), self.online.output] if self.online.scorers else self.online.linears
        self.scorers_start = sum(layer.weights.size + layer.biases.size for layer in before)
        self.adopt(weights)

    def adopt(self, weights: np.ndarray) -> None:
        """Start afresh from these."""
        self.online.flat[:] = self.average.flat[:] = weights
        self.mean[:] = self.square[:] = self.steps = 0

    def descend(self, rate: float, decay: float, tau: float) -> bool:
        """Follow the gradient that `online.backward` left. If it is not finite, go back to the average instead."""
        weights, gradient, scratch = self.online.flat, self.online.gradient, self._scratch
        if not gradient.dot(gradient) < 1e30:  # NaN fails this too
            self.adopt(self.average.flat)
            return False
        self.steps += 1
        means = [layer.centre_gradient() for layer in self.wide]
        gradient += _NORMAL
        _move(self.mean, gradient, 1 - _BETA_1, scratch)
        _move(self.square, np.square(gradient, out=gradient), 1 - _BETA_2, scratch)
        root = (1 - _BETA_2**self.steps) ** 0.5
        np.sqrt(self.square, out=scratch)
        scratch += _EPSILON * root
        step = np.divide(self.mean, scratch, out=gradient)
        step *= rate * root / (1 - _BETA_1**self.steps)
        for layer, mean in zip(self.wide, means, strict=True):
            layer.uncentre_step(mean)
        if decay:
            weights[: self.scorers_start] *= 1 - min(rate * decay, 0.5)
            weights[self.scorers_start :] *= 1 - rate * min(decay, MOST_SCORER_DECAY)
        weights -= step
        _move(self.average.flat, weights, tau, scratch)
        return True

    def pack(self, slim: bool) -> Record:
        vectors = None if slim else raw([self.online.flat, self.mean, self.square], "<f4")
        return {"weights": raw(self.average.flat.copy(), "<f4"), "vectors": vectors, "steps": 0 if slim else self.steps}

    def restore(self, record: Record) -> None:
        weights = array(record["weights"], "<f4", self.online.size)
        require(within(weights, -_LARGEST_WEIGHT, _LARGEST_WEIGHT), "a weight is not finite")
        self.adopt(weights)
        if record["vectors"] is not None:
            online, mean, square = array(record["vectors"], "<f4", 3, len(weights))
            sound = (
                within(online, -_LARGEST_WEIGHT, _LARGEST_WEIGHT),
                within(mean, -1e17, 1e17),
                within(square, 0, 1e34),
            )
            require(sound, "its optimiser is out of range")
            self.online.flat[:], self.mean[:], self.square[:] = online, mean, square
            self.steps = whole(record["steps"], "steps")


def _move(average: np.ndarray, towards: np.ndarray, share: float, scratch: np.ndarray) -> None:
    np.subtract(towards, average, out=scratch)
    scratch *= share
    average += scratch
