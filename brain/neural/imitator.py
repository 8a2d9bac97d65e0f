"""The network that learns what the script would do, so that an NPC can later play without it."""

from collections.abc import Sequence

import numpy as np

from . import targets
from .experience import Observation, Step
from .heads import Choice
from .layout import Inputs, Layout
from .network import Network
from .optimiser import Trained
from .settings import Settings

_RATE, _DECAY, _HALVING, _LEAST_RATE = 1e-2, 0.02, 3000, 0.1


def imitator_network(layout: Layout, settings: Settings) -> Network:
    """A score in the place of each of the critic's outputs. The continuous parts follow the fixed heads."""
    return Network(layout, settings, layout.heads.width + layout.heads.continuous, 0, scored=True)


class Imitator:
    def __init__(self, layout: Layout, trained: Trained) -> None:
        self.layout, self.trained = layout, trained
        self._numbers = slice(layout.heads.width, layout.heads.width + layout.heads.continuous)

    def has_learned(self) -> bool:
        network = self.trained.average
        outputs = [network.output, *[scorer.output for scorer in network.scorers]]
        return any(output.weights.value.any() or output.biases.value.any() for output in outputs)

    def choices(self, observations: list[Observation]) -> list[Choice]:
        inputs = self.layout.inputs(observations)
        scores, numbers = self._forward(self.trained.average, inputs)
        best = targets.best_positions(scores, inputs.starts, self.layout.allowed(observations, inputs, False))
        return [(*own, *rest) for own, rest in zip(best.tolist(), numbers.clip(-1, 1).tolist(), strict=True)]

    def learn(self, steps: Sequence[Step], pace: float) -> bool:
        steps = [step for step in steps if step.suggestion is not None]
        if not steps:
            return True
        layout, observations, count = self.layout, [step.state for step in steps], self.layout.heads.count
        inputs, wanted = layout.inputs(observations), np.array([step.suggestion for step in steps], np.float32)
        scores, numbers = self._forward(self.trained.online, inputs)
        allowed = layout.allowed(observations, inputs, False)
        gradient = targets.imitation_gradient(scores, inputs.starts, wanted[:, :count].astype(np.intp), allowed)
        if numbers.size:
            # A smoothed absolute error settles on the usual number, where a squared one would aim between two.
            at = self._numbers.start
            gradient = np.concatenate(
                [gradient[:, :at], np.tanh(20 * (numbers - wanted[:, count:])), gradient[:, at:]], 1
            )
        self.trained.online.backward(gradient / len(steps), inputs)
        done = self.trained.steps
        rate = _RATE * pace * max(_LEAST_RATE, 1 / (1 + done / _HALVING))
        return self.trained.descend(rate, _DECAY, max(0.01, 1 / (1 + done / 10)))

    def _forward(self, network: Network, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        outputs = network.forward(inputs)
        numbers = outputs[:, self._numbers]
        return np.delete(outputs, self._numbers, axis=1) if numbers.size else outputs, numbers
