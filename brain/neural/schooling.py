"""A network's life as a learner: what it keeps of its NPCs' steps, when it measures its scales, and its live pace."""

from collections import deque

from ..policy.books import WARY
from .claims import Claim
from .clock import TrainingClock
from .experience import Step
from .gamma import part_way, suited_gamma
from .learner import Learner, Pace
from .memory import SETTLED, Memory, discount_after
from .model import Model
from .settings import WARM_UP

_USUAL_MEMORY, _USUAL_BYTES = 100_000, 2**27
_LIGHT = 40_000  # multiplications for one example, up to which a network trains at the full pace
_NOISE_MEMORY = 1000  # steps
_SAMPLE, _GROWTH = 512, 1.5  # scales are measured on so many steps, each time that experience has grown so much
_YOUTH = 20_000  # steps, during which gamma and the scales follow the game closely
# The learning rate falls, or an old policy would go on jumping about as a young one must; but not so far that it
# could no longer follow a change.
RATE_HALVING, LEAST_RATE = 6000, 0.1  # gradient steps, and a share of the first learning rate
REFILL, _MOST_REFILL = 1000, 10_000  # steps that a memory must regain after a slim save: to move a scale, and at most
# A sense that has left its first range needs a new scale, but each new scale upsets what was learned.
CLOSE, FAR = 1.5, 10.0  # factors by which a scale may be off, in youth and after


class Schooling:
    def __init__(self, model: Model, chooses_gamma: bool) -> None:
        self.model, self.chooses_gamma = model, chooses_gamma
        settings, layout = model.settings, model.layout
        size = sum(len(block.blank) for block in layout.senses.blocks)
        size += sum(8 * len(block.blank) for senses in layout.described for block in senses.blocks)
        self.memory = Memory(
            settings.memory or max(2048, min(_USUAL_MEMORY, _USUAL_BYTES // max(size, 1))), model.core.stream
        )
        self.learner = Learner(model, self.memory)
        light = model.critic.multiplications() <= _LIGHT
        self.batch = settings.batch or (64 if light else 32)
        usual = 2.0 if light and model.actor is None else 1.0
        self.clock = TrainingClock(1 / settings.train_every if settings.train_every else usual, 2 if light else 1)
        self.measure_at = WARM_UP
        self.saved_losses: list[float] = []  # for `skill`, from before the memory was left behind
        self.patience = 1.0  # see `suited_gamma`
        self.suited = model.core.gamma  # the gamma that the game asks for
        self.unpaid: deque[tuple[int, float]] = deque()  # a step's number, and its TD error less its reward
        self.coached = False  # whether a training run takes the gradient steps
        self.credits: list[tuple[int, float]] | None = None  # a worker's late rewards, for its parent

    def remember(self, step: Step, before: int) -> int:
        """As `Memory.add`."""
        model = self.model
        if step.suggestion is not None and model.imitator is None:
            model.add_imitator(int(model.core.stream.roll() * 2**53))
        if step.reward or model.rewards.offset:
            centred = self.centred(step)
            model.rewards.note(centred, centred)
        if model.heads.untried:
            model.heads.untried.difference_update(
                [start + at for start, at in zip(model.heads.starts, step.choice, strict=False)]
            )
        number = self.memory.add(step, before)
        if not self.coached and len(self.memory) >= WARM_UP:
            self.clock.earn()
        return number

    def centred(self, step: Step) -> float:
        return step.reward - self.model.rewards.offset * (1 - discount_after(step, self.model.core.gamma))

    def note_error(self, number: int, error_less_reward: float) -> None:
        """A TD error counts once its step's late rewards are in, or every step of such a game would disappoint."""
        model, memory, unpaid = self.model, self.memory, self.unpaid
        unpaid.append((number, error_less_reward))
        while len(unpaid) > memory.added - memory.paid_up():
            number, rest = unpaid.popleft()
            if (step := memory.get(number)) is None:
                continue
            error = rest + step.reward
            if model.noise and memory.added > SETTLED:
                memory.watch(error / model.noise**0.5)
            size = min(abs(error), model.rewards.cap)
            model.noise += (size * size - model.noise) / min(memory.added, _NOISE_MEMORY)

    def credit(self, claim: Claim, amount: float) -> None:
        """A late reward. A step that the memory no longer holds is taken in again."""
        step, held = claim.step, self.memory.get(claim.number)
        if self.credits is not None:
            self.credits.append((claim.number, amount))
            return
        self.memory.note_delay(claim.number)
        if step is None:
            return
        if held is not None and (held.state.pieces, held.choice) == (step.state.pieces, step.choice):
            step = claim.step = held
        elif amount:
            step.successor = 0
            claim.number = self.remember(step, -1)
        step.reward += amount
        self.model.rewards.note(amount, self.centred(step))

    def credit_number(self, number: int, amount: float) -> None:
        """A worker's late reward."""
        self.credit(Claim(self.memory.get(number), number), amount)

    def teach(self, step: Step) -> float:
        """A step that no NPC took. Returns its TD error."""
        model, scale, heads = self.model, self.model.rewards, self.model.heads
        future = 0.0 if step.next_state is None else float(self.learner.future_values([step.next_state])[0])
        step.next_value = scale.offset + scale.unit * future
        value = scale.offset + scale.unit * float(model.values_of(step.state, [step.choice])[0])
        td_error = step.reward + discount_after(step, model.core.gamma) * step.next_value - value
        self.note_error(self.remember(step, -1), td_error - step.reward)
        for head, position in enumerate(step.choice):
            model.tries[heads.tally_of(head, position)] += 1
        model.core.edits += 1
        model.core.ledger.presumed = WARY
        if self.clock.now == 0:  # in a game with a clock, the next ticks take the gradient steps
            self.practise(self.clock.take(timed=False))
        return td_error

    def practise(self, steps: int) -> None:
        for _ in range(steps):
            self.measure_when_due()
            settings = self.model.settings
            self.learner.replay(Pace(self.batch, settings.learning_rate * self.slowing(), settings.tau))

    def slowing(self) -> float:
        """A share of the learning rate, which falls with age.

        After a slim save the memory holds little of what was learned, and would soon overwrite the rest. But what
        was learned before the game last changed is not worth that care.
        """
        memory, aged = self.memory, max(LEAST_RATE, 1 / (1 + self.learner.steps / RATE_HALVING))
        experience = min(memory.added - memory.changed_at, memory.capacity, _MOST_REFILL)
        return aged * min(1.0, len(memory) / max(experience, 1)) ** 2

    def measure_when_due(self) -> None:
        memory = self.memory
        if memory.added >= self.measure_at:
            self.measure(memory.added < _YOUTH and 2 * (len(memory) + memory.archived) > memory.added)

    def measure(self, young: bool) -> None:
        """young: whether so little rests on the scales, and on gamma, that they may still move freely."""
        model, memory = self.model, self.memory
        known, steps = len(memory) + memory.archived, memory.spread(_SAMPLE)
        self.measure_at = memory.added + int(known * (_GROWTH - 1)) + WARM_UP // 2
        tolerance = CLOSE if young else FAR if known > REFILL else float("inf")
        for block, pieces in model.layout.pieces_by_block([step.state for step in steps], 1).items():
            block.scale.measure(block.rows(pieces), tolerance)
        if young and self.chooses_gamma:
            end = memory.paid_up()
            first = max(memory.oldest, end - 4 * _SAMPLE)
            recent = memory.between(first, end)
            following = [
                memory.get(at + step.successor) if step.successor else None for at, step in enumerate(recent, first)
            ]
            self.set_gamma(suited_gamma(recent, following, self.patience))
        if young:
            model.rewards.centre(steps, model.core.gamma)
        if young and (self.chooses_gamma or self.coached):
            paid = [step.reward != 0 and step.next_state is not None for step in steps]
            model.rewards.reach(model.core.gamma, sum(paid) / max(len(paid), 1))

    def set_gamma(self, gamma: float) -> None:
        rewards, core = self.model.rewards, self.model.core
        if rewards.offset:
            rewards.offset = 0.0
            rewards.centre(self.memory.spread(_SAMPLE), gamma)
        core.gamma = self.suited = gamma
        rewards.reach(gamma)

    def look_ahead(self, share: float) -> None:
        """Take gamma part of the way to the one that suits.

        At a long horizon, good and bad moves differ so little that a young network mixes them up. A constant that
        has been taken out of the rewards is tied to one gamma, so then it stays.
        """
        if self.chooses_gamma and not self.model.rewards.offset:
            self.model.core.gamma = part_way(self.suited, share)
