"""One gradient step, from top to bottom: sample, target, loss, step."""

import warnings
from dataclasses import dataclass

import numpy as np

from . import targets
from .experience import Observation, Step
from .memory import Memory
from .model import Model

# A hard rule looks like noise until it is learned, and a stronger decay than the most would keep it from being found.
LEAST_DECAY, MOST_DECAY, DECAY_PER_MISFIT, DECAY_HALVING = 0.03, 1.5, 150.0, 6000
_ERRORS_KEPT = 0.99
_WILD = 1e5  # times the targets' squares: errors that only a diverging network makes


@dataclass(slots=True)
class Pace:
    """How a gradient step is taken."""

    batch: int
    rate: float
    tau: float
    """How far the network that plays moves towards the one in training."""
    decay: float | None = None
    """Of the weights; None to suit it to the game's noise."""


class Learner:
    def __init__(self, model: Model, memory: Memory) -> None:
        self.model, self.memory = model, memory
        self.steps = 0
        self.fit = self.signal = 0.0  # the mean squares of the critic's errors, and of its targets

    def replay(self, pace: Pace) -> None:
        """A gradient step on a sample of the memory, towards n-step returns."""
        model, scale = self.model, self.model.rewards
        steps, numbers = self.memory.sample(pace.batch)
        returns = None
        with np.errstate(all="ignore"):
            if scale.unit:
                length, gamma = model.settings.n_steps, model.core.gamma
                rewards, discounts, reached = self.memory.follow(steps, numbers, length, gamma, scale.offset, scale.cap)
                returns = rewards / scale.unit + discounts * self.future_values(reached)
            self.descend(steps, returns, pace)

    def future_values(self, states: list[Observation]) -> np.ndarray:
        model = self.model
        inputs = model.layout.inputs(states)
        allowed = model.layout.allowed(states, inputs, True)
        continuous, entropy = (None, 0.0) if model.actor is None else model.actor.next_action(inputs)
        outputs = [critic.average.forward(inputs, continuous) for critic in model.critics]
        values: np.ndarray = targets.future_value(outputs, inputs.starts, allowed) + entropy
        return values

    def descend(self, steps: list[Step], returns: np.ndarray | None, pace: Pace) -> None:
        """`returns` are in the critic's units; None while there has been no reward."""
        model = self.model
        sound = returns is None or self.learn_values(steps, returns.astype(np.float32), pace)
        if model.imitator is not None:
            sound &= model.imitator.learn(steps, 1.0)
        if not sound:
            warnings.warn(
                "the network began to diverge, so it went back to the average of its recent weights. "
                "If this repeats, lower learning_rate or gamma.",
                RuntimeWarning,
                stacklevel=2,
            )

    def learn_values(self, steps: list[Step], returns: np.ndarray, pace: Pace) -> bool:
        model, sound = self.model, True
        states, choices = [step.state for step in steps], [step.choice for step in steps]
        inputs = model.layout.inputs(states, choices)
        positions, continuous = model.split(choices)
        weights = targets.weights_of(positions, inputs.starts)
        self.steps += 1
        for critic in model.critics:
            errors = targets.value_of(critic.online.forward(inputs, continuous), weights) - returns
            if not errors.dot(errors) < _WILD * (returns.dot(returns) + len(steps)):
                critic.adopt(critic.average.flat)
                return False
            critic.online.backward(weights * (errors / len(steps))[:, None], inputs)  # of half the mean squared error
            sound &= critic.descend(
                pace.rate, self.decay(errors, returns) if pace.decay is None else pace.decay, pace.tau
            )

        if model.actor is not None:
            inputs = model.layout.inputs(states) if inputs.offers else inputs
            model.actor.backward(inputs, model.critics[0].online, model.layout.allowed(states, inputs, True))
            sound &= model.actor.trained.descend(pace.rate, LEAST_DECAY, pace.tau)
        return sound

    def decay(self, errors: np.ndarray, returns: np.ndarray) -> float:
        """A noisy game needs strong weight decay, or replaying it only learns the noise by heart; a precise one needs
        weak. So the decay follows the share of the targets that the critic cannot fit, and fades with experience.
        That share is squared: where it is small, the differences between actions are often smaller still."""
        self.fit += (min(float(errors.dot(errors)), 1e30) - self.fit) * (1 - _ERRORS_KEPT)
        self.signal += (min(float(returns.dot(returns)), 1e30) - self.signal) * (1 - _ERRORS_KEPT)
        misfit = min(1, self.fit / (self.signal + 1e-30))
        decay = LEAST_DECAY + min(MOST_DECAY, DECAY_PER_MISFIT * misfit**2 / (1 + self.steps / DECAY_HALVING))
        # After a slim save it would wear away what the memory can no longer teach again.
        return decay * (len(self.memory) + self.memory.archived + 1) / (self.memory.added + 1)
