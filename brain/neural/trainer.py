"""A neural policy's networks and memory, and the gradient step that improves them."""

from __future__ import annotations

import warnings

import numpy as np

from ..policy.core import Core
from ..policy.transition import Transition
from . import scaling, targets
from .actor import Actor, with_amounts
from .clock import TrainingClock
from .heads import Heads
from .inputs import Inputs
from .replay import Replay
from .settings import WARM_UP, Settings
from .student import Student

_SCALE_SAMPLE, _SCALE_GROWTH = 1024, 1.25  # inputs are measured again each time experience has grown so much
_LARGEST_STRETCH = 4.0  # beyond this the old scale was no good, and what was learned on it is not worth keeping
MOST_MISSED = 20_000  # transitions that a memory must regain before training is back at about half speed
_DIVERGED = 10  # times what rewards of the largest size allowed could add up to
_ACTOR_EVERY = 2  # critic steps
_MIMIC_RATE, _MIMIC_DECAY, _MIMIC_HALVING = 1e-2, 0.02, 3000
_NOISE_MEMORY = 1000  # transitions
_RATE_HALVING, _LEAST_RATE = 6000, 0.1  # steps, and a share of the first learning rate
_ERRORS_KEPT = 0.99  # of the running means of errors and targets, at each step
# A noisy game needs strong weight decay, or replaying it only learns the noise by heart; a precise one needs weak.
# So the decay follows the share of the targets that the critic cannot fit, and fades as experience grows.
_LEAST_DECAY, _MOST_DECAY, _DECAY_PER_MISFIT, _DECAY_HALVING = 0.03, 4.0, 22.0, 6000
_ACTOR_QUICKER = 4  # times tau: the actor's average sets the targets' amounts, and should not lag the critic


def shapes(inputs: int, heads: Heads, settings: Settings) -> dict[str, tuple[tuple[int, ...], int]]:
    """Each network's layer sizes and copies. The mimic learns what the script would do."""
    amounts, hidden = len(heads.smooth), settings.hidden
    twins = 2 if amounts and settings.algorithm != "ddpg" else 1
    actor = ((inputs, *hidden, amounts * (2 if settings.algorithm == "sac" else 1)), 1)
    critic, mimic = ((inputs + amounts, *hidden, heads.width), twins), ((inputs, *hidden, heads.width + amounts), 1)
    return {"critic": critic, "mimic": mimic} | ({"actor": actor} if amounts else {})


class Trainer:
    def __init__(self, core: Core, inputs: Inputs, settings: Settings) -> None:
        self.core, self.inputs, self.settings = core, inputs, settings
        self.heads = heads = Heads(core.actions)
        self.students: dict[str, Student] = {}
        generator = np.random.default_rng(core.stream.seed)
        self.critic = self.enrol("critic", generator)
        self.mimic: Student | None = None  # made at the first suggestion
        self.actor = None
        if heads.smooth and settings.algorithm:
            self.actor = Actor(settings.algorithm, self.enrol("actor", generator), heads, core.stream)
        self.replay = Replay(settings.memory, inputs.size, heads)
        self.rewards, self.clock = scaling.RewardScale(), TrainingClock(1 / settings.train_every)
        self.steps = 0
        self.missed = 0  # transitions learned from, but left behind by a slim file or a change of shape
        self.measure_at = WARM_UP
        self.caution = 1.0  # halved by each divergence
        self.masked = False  # whether any action has been illegal
        self.untried = set(range(1, heads.width))  # outputs
        self.ventures = [0] * (heads.width + len(heads.smooth))  # tries against the script, by output and amount
        self.noise = 0.0  # the mean squared TD error of new transitions
        self.fit = 0.0  # that of replayed ones
        self.signal = 0.0  # the mean square of their targets
        # Values add up over about 1 / (1 - gamma) rewards, which mostly cancel.
        self._horizon = 0.5 / max(1 - core.gamma, 1e-3) ** 0.5 if settings.normalised else 1.0

    @property
    def unit(self) -> float:
        """What the critic's outputs are multiplied by to give values."""
        return float(self.rewards.mean * self._horizon)

    def enrol(self, name: str, generator: np.random.Generator) -> Student:
        sizes, copies = shapes(self.inputs.size, self.heads, self.settings)[name]
        student = self.students[name] = Student(sizes, copies, self.settings.normalised or name == "mimic", generator)
        return student

    def remember(self, transition: Transition, before: int) -> int:
        """As `Replay.add`."""
        if transition.suggestion is not None and self.mimic is None:
            self.mimic = self.enrol("mimic", np.random.default_rng(int(self.core.stream.roll() * 2**53)))
        number = self.replay.add(transition, before)
        self.rewards.note(transition.reward, transition.reward)
        self.masked = self.masked or 0 in (transition.next_legal or b"")
        if self.untried:
            self.untried.difference_update(transition.action[0])
        if number + 1 >= WARM_UP:
            self.clock.earn()
        return number

    def note_error(self, td_error: float) -> None:
        size = min(abs(td_error), self.rewards.cap)
        self.noise += (size * size - self.noise) / min(self.missed + self.replay.added, _NOISE_MEMORY)

    def credit(self, number: int, amount: float) -> None:
        if not self.replay.holds(number):
            warnings.warn(
                f"a late reward came after its decision had left the replay memory of {self.replay.capacity:,}, "
                "and was dropped. Give the policy a larger memory=.",
                stacklevel=2,
            )
        elif amount:
            self.rewards.note(amount, self.replay.credit(number, amount))

    def measure_inputs(self) -> None:
        inputs, held = self.inputs, len(self.replay)
        self.measure_at = int(self.replay.added * _SCALE_GROWTH) + WARM_UP
        sample = self.replay.records["states"][: held : 1 + held // _SCALE_SAMPLE, 0]
        measured = scaling.moments(sample, inputs.moments)
        if held < self.missed:  # too little to judge by, except for an input that is new
            measured = np.where(inputs.moments[1] == 0, measured, inputs.moments)
        centre, scale = inputs.centre, inputs.scale
        inputs.moments[:] = measured
        inputs.rescale()
        stretch, shift = scale / inputs.scale, (inputs.centre - centre) * scale
        kept = (stretch < _LARGEST_STRETCH) & (stretch > 1 / _LARGEST_STRETCH) & (abs(shift) < _LARGEST_STRETCH)
        if self.steps:
            for student in self.students.values():
                student.follow_inputs(np.where(kept, stretch, 1), np.where(kept, shift, 0))

    def step(self) -> None:
        if self.replay.added >= self.measure_at:
            self.measure_inputs()
        if not self.unit and self.mimic is None:
            return
        places = self.replay.pick(self.core.stream.rolls(self.settings.batch))
        batch = self.replay.records.take(places)
        with np.errstate(all="ignore"):
            sound = not self.unit or self.learn_values(places, batch)
            if self.mimic is not None and batch["suggested"].any():
                sound &= self.learn_script(self.mimic, batch)
        if not sound:
            self.recover()

    def missed_without_memory(self) -> int:
        return min(self.missed + len(self.replay), MOST_MISSED)

    def pace(self) -> float:
        """A memory that holds little of what was learned would soon overwrite the rest."""
        held = len(self.replay)
        return self.caution * (held / (held + self.missed)) ** 2

    def learn_values(self, places: np.ndarray, batch: np.ndarray) -> bool:
        settings, unit, size = self.settings, self.unit, len(places)
        reward, discount, last = self.replay.follow(places, settings.n_steps, self.rewards.cap)
        after = batch if last is places else self.replay.records.take(last)
        inputs, next_inputs = self.inputs.scaled(np.array([batch["states"][:, 0], after["states"][:, 1]]))
        target = (reward / unit).astype(np.float32) + discount * self.future_value(next_inputs, after["legal"])

        done = self.critic.online.forward(inputs if self.actor is None else with_amounts(inputs, batch["amounts"].T))
        weights = self.heads.weights(batch["chosen"].T)
        error = targets.value_of(done.outputs, weights) - target
        if not abs(done.outputs).max() < _DIVERGED * self.rewards.cap / unit / max(1 - self.core.gamma, 1e-4):
            return False
        self.fit += (float(error[0].dot(error[0])) / size * unit * unit - self.fit) * (1 - _ERRORS_KEPT)
        self.signal += (float(target.dot(target)) / size * unit * unit - self.signal) * (1 - _ERRORS_KEPT)

        self.steps += 1
        rate = settings.learning_rate * self.pace() * max(_LEAST_RATE, 1 / (1 + self.steps / _RATE_HALVING))
        slope = self.heads.shared(weights) * (error / size)[:, None]
        sound = self.critic.learn(done, slope, rate, self.decay(), settings.tau)
        if self.actor is not None and self.steps % _ACTOR_EVERY == 0:
            sound &= self.actor.learn(inputs, self.critic, rate, _LEAST_DECAY, min(1, settings.tau * _ACTOR_QUICKER))
        return sound

    def decay(self) -> float:
        if not self.settings.normalised:
            return 0.0
        misfit = min(1, self.fit / (self.signal + 1e-30))
        return _LEAST_DECAY + min(_MOST_DECAY, _DECAY_PER_MISFIT * misfit / (1 + self.steps / _DECAY_HALVING))

    def future_value(self, inputs: np.ndarray, legal: np.ndarray) -> np.ndarray:
        allowed = legal.T[self.heads.mask_bytes] if self.masked or self.untried else None
        if allowed is not None and self.untried:  # an untried choice's value is only a guess
            known = allowed.copy()
            known[[output - 1 for output in self.untried]] = 0
            for start, part in zip(self.heads.starts, self.heads.parts, strict=True):
                head = slice(start - 1, start - 1 + part.count)
                allowed[head] = np.where(known[head].any(axis=0), known[head], allowed[head])
        if self.actor is None:
            picking, pricing = self.critic.online.forward(inputs), self.critic.average.forward(inputs)
            return targets.future_value(self.heads, picking.outputs[0], pricing.outputs, allowed)
        amounts, bonus = self.actor.next_amounts(inputs)
        outputs = self.critic.average.forward(with_amounts(inputs, amounts)).outputs
        future_value = targets.future_value(self.heads, outputs[0], outputs, allowed)
        future_value += bonus
        return future_value

    def learn_script(self, mimic: Student, batch: np.ndarray) -> bool:
        done = mimic.online.forward(self.inputs.scaled(batch["states"][:, 0]))
        chosen, amounts = batch["suggested_chosen"].T, batch["suggested_amounts"].T
        slope = targets.imitation_slope(self.heads, done.outputs[0], chosen, amounts)
        slope *= batch["suggested"] / np.float32(len(batch))
        rate = _MIMIC_RATE * self.pace() * max(_LEAST_RATE, 1 / (1 + mimic.steps / _MIMIC_HALVING))
        return mimic.learn(done, slope[None], rate, _MIMIC_DECAY, max(0.01, 1 / (1 + mimic.steps / 10)))

    def recover(self) -> None:
        for student in self.students.values():
            student.adopt(student.backup)
        self.caution /= 2
        warnings.warn(
            "the network began to diverge, so it went back to its last good weights and halved its learning rate. "
            "If this repeats, lower learning_rate or gamma.",
            RuntimeWarning,
            stacklevel=2,
        )
