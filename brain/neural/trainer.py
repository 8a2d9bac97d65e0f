"""A network's values, and the gradient step that improves them."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..policy.values import Values
from ..support.buffers import filled, grown
from ..support.checks import fraction, positive, show, whole
from .inputs import Inputs
from .layers import Adam, Network, weight_count
from .replay import Replay

MAX_WEIGHTS = 50_000_000
_STEPS_PER_CROWD_TICK = 8
_RESCALE_EVERY = 64  # transitions
_BACKUP_EVERY = 256  # gradient steps


@dataclass(frozen=True)
class Settings:
    hidden: tuple[int, ...]
    learning_rate: float
    batch: int
    memory: int
    n_steps: int
    train_every: int
    tau: float

    def __post_init__(self) -> None:
        if not isinstance(self.hidden, tuple) or len(self.hidden) > 16:
            raise TypeError(f"hidden must be up to 16 layer sizes, as in (64, 64); got {show(self.hidden)}")
        for size in self.hidden:
            whole(size, "a hidden layer's size", 1, 4096)
        positive(fraction(self.learning_rate, "learning_rate"), "learning_rate")
        whole(self.batch, "batch", 1, 4096)
        whole(self.memory, "memory", _RESCALE_EVERY, 100_000_000)
        whole(self.n_steps, "n_steps", 1, 64)
        whole(self.train_every, "train_every", 1)
        positive(fraction(self.tau, "tau"), "tau")


class NetworkValues(Values):
    """Its rows are scratch: row 1 onwards hold the states that were last looked up."""

    def __init__(
        self, actions: Any, inputs: Inputs, gamma: float, interval: float, seed: int | None, settings: Settings
    ) -> None:
        super().__init__(actions, gamma, interval, seed)
        self.inputs, self.settings = inputs, settings
        sizes = inputs.size, *settings.hidden, self.width
        whole(weight_count(sizes), "the number of weights", 1, MAX_WEIGHTS)
        self.online, self.target, self._slope = Network(sizes), Network(sizes), Network(sizes)
        self.online.randomise(np.random.default_rng(self.dice.seed))
        self.target.flat[:] = self.online.flat
        self.backup = self.online.flat.copy()
        self.optimiser, self.replay = Adam(len(self.backup)), Replay(settings.memory, inputs.size, self.width)
        self.unit, self.rewards_seen = 0.0, 0  # the network counts in units of the mean size of a reward
        self.largest_reward, self.steps = 0.0, 0
        self.caution = 1.0  # halved by each divergence
        self._steps_allowed = 0
        self._vectors: Any = ()
        self.q = self._cells = filled(2 * self.width, np.float64)

    def find(self, state: Any) -> int:
        return self.find_key(self.inputs.encode(state))

    def find_key(self, key: Any) -> int:
        self._vectors, self._steps_allowed = (key,), 1
        # Plain floats from here on: for one row they are quicker than NumPy's conversions.
        q, unit = self._cells, self.unit
        for cell, value in enumerate(self._outputs(key).tolist(), self.width):
            q[cell] = value * unit
        return 1

    def find_many(self, states: Any, rows: Any, adding: bool) -> dict[int, Any]:
        self._vectors, self._steps_allowed = self.inputs.encode_many(states), _STEPS_PER_CROWD_TICK
        end = (len(states) + 1) * self.width
        self.q = self._cells = grown(self._cells, end)
        np.asarray(self._cells)[self.width : end] = self._outputs(self._vectors).ravel() * np.float64(self.unit)
        np.asarray(rows)[:] = np.arange(1, len(states) + 1)
        return {}

    def key(self, row: int) -> Any:
        return self._vectors[row - 1]

    def words(self, key: Any) -> str:
        return self.inputs.words(key)

    def row_visits(self, row: int) -> None:
        return None

    def set_gamma(self, gamma: float) -> None:
        if gamma != self.gamma:
            raise ValueError("a DQN's gamma is fixed, because its replay memory holds discounts; make a new one")

    def _outputs(self, vectors: np.ndarray) -> np.ndarray:
        # The target network plays: as an average of recent weights, it has no bad moments.
        return self.target.activations(self.inputs.scaled(vectors))[-1]

    def note_reward(self, reward: float) -> None:
        if reward:
            self.rewards_seen += 1
            self.largest_reward = max(self.largest_reward, abs(reward))
            self.unit += (abs(reward) - self.unit) / self.rewards_seen

    def practise(self) -> None:
        """Called after each transition is stored. The work is a gradient step at most, so no frame stalls."""
        replay = self.replay
        if replay.added % _RESCALE_EVERY == 0:
            self.inputs.observe(replay.state[np.arange(replay.added - _RESCALE_EVERY, replay.added) % replay.capacity])
        due = replay.added % self.settings.train_every == 0 and replay.added >= _RESCALE_EVERY
        if due and self.unit and self._steps_allowed:
            self._steps_allowed -= 1
            self.step()

    def step(self) -> None:
        settings, steps = self.settings, self.steps
        self.steps += 1
        with np.errstate(all="ignore"):
            largest = self.measure_slope(self.replay.pick(self.dice.rolls(settings.batch)))
            slope = self._slope.flat
            possible = self.largest_reward / self.unit / max(1 - self.gamma, 1e-4)
            # NaN fails these comparisons too.
            if not (largest < 100 * possible and slope.dot(slope) < 1e30):
                self._recover()
                return
            if steps % _BACKUP_EVERY == 0:
                self.backup[:] = self.target.flat
            # The rate falls, to a tenth at most, so that a good policy stays good and can still adapt.
            rate = settings.learning_rate * self.caution * max(0.1, 1 / (1 + steps / 4000))
            self.optimiser.step(self.online.flat, slope, rate)
        self.target.flat += settings.tau * (self.online.flat - self.target.flat)

    def measure_slope(self, first: np.ndarray) -> float:
        """Leave the squared error's slope for these transitions in `_slope`. Returns the largest value met."""
        replay, size = self.replay, len(first)
        each = np.arange(size)
        reward, discount, last = replay.follow(first, self.settings.n_steps)
        vectors = self.inputs.scaled(np.concatenate((replay.state[first], replay.next_state[last])))
        activations = self.online.activations(vectors)
        values = activations[-1]
        # Double Q-learning: the online network picks the next action, and the target network prices it.
        best = np.where(replay.legal[last], values[size:], -np.inf).argmax(axis=1)
        future_value = self.target.activations(vectors[size:])[-1][each, best]
        action = replay.action[first]
        td_error = reward / self.unit + discount * future_value - values[each, action]
        slope = np.zeros((size, self.width), values.dtype)
        slope[each, action] = td_error / -size
        self.online.backpropagate(activations, slope, self._slope)
        return float(np.abs(values).max())

    def _recover(self) -> None:
        self.online.flat[:] = self.target.flat[:] = self.backup
        self.optimiser, self.caution = Adam(len(self.backup)), self.caution / 2
        warnings.warn(
            "the DQN began to diverge, so it went back to its last good weights and halved its learning rate. "
            "If this repeats, lower learning_rate or gamma.",
            RuntimeWarning,
            stacklevel=2,
        )
