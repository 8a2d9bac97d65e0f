"""The replay memory: the newest steps in order, and a random sample of all before them."""

from math import ceil

import numpy as np

from ..support.buffers import Buffer
from ..support.random_stream import RandomStream
from .experience import Observation, Step

SINCE_CHANGE = 0.85  # the least share of a batch that is from after the game last changed
ARCHIVE_SHARE = 4  # the archive holds one step for so many of the memory's
_MOST_AWAITED = 2_000_000  # steps that are kept beyond the capacity, for late rewards
_FEWEST = 32  # steps that a batch favours after a change
LOOKS = 24  # for a step that left the script
SETTLED = 2000  # steps, before which surprises are only those of a beginner
# See `watch`. One bad episode disappoints for dozens of steps on end, and must not set off the alarm.
ALARM, ALLOWANCE, _LARGEST_SURPRISE = 120.0, 0.3, 2.0
DELAY_FALLS = 0.05  # with each step
_GONE = Step.__new__(Step)  # in the place of one that has been let go


class Memory:
    """A step's number is how many came before it."""

    def __init__(self, capacity: int, stream: RandomStream) -> None:
        self.capacity, self.stream = capacity, stream
        self.steps: list[Step] = []  # the first is number `offset`; those before `oldest` have been let go
        self.offset = self.oldest = self.added = 0
        self.archive: list[Step] = []
        self.archived = 0  # the steps that it is a sample of
        self.changed_at = self.doubted_at = 0
        self.disappointment = 0.0
        self.delay = 0.0  # how many of the newest steps may still be owed a late reward

    def __len__(self) -> int:
        return self.added - self.oldest

    def get(self, number: int) -> Step | None:
        return self.steps[number - self.offset] if self.oldest <= number < self.added else None

    def add(self, step: Step, before: int) -> int:
        """Returns its number. before: that of the same NPC's step that led to it, or -1."""
        earlier = self.get(before)
        if earlier is not None:
            earlier.successor = self.added - before
        self.steps.append(step)
        self.added += 1
        self.delay = max(0.0, self.delay - DELAY_FALLS)
        while self.added - self.oldest > max(self.capacity, min(2 * self.delay, _MOST_AWAITED)):
            self.retire()
        return self.added - 1

    def retire(self) -> None:
        """Reservoir sampling: every step that has left has the same chance of being in the archive."""
        step, self.steps[self.oldest - self.offset] = self.steps[self.oldest - self.offset], _GONE
        self.oldest += 1
        self.archived += 1
        if len(self.archive) < self.capacity // ARCHIVE_SHARE:
            self.archive.append(step)
        elif (place := int(self.stream.roll() * self.archived)) < len(self.archive):
            self.archive[place] = step
        if 2 * (self.oldest - self.offset) > len(self.steps):
            self.steps, self.offset = self.steps[self.oldest - self.offset :], self.oldest

    def note_delay(self, number: int) -> None:
        """One stray reward only doubles it, or nothing new would be replayed for a long time."""
        self.delay = max(self.delay, min(float(self.added - number), 2 * self.delay + 64))

    def paid_up(self) -> int:
        """The number of the first step that may still be owed a reward, and so would teach too little."""
        return self.added - min(ceil(self.delay), (self.added - self.oldest) * 7 // 8)

    def sample(self, count: int) -> tuple[list[Step], list[int]]:
        """Steps and their numbers; -1 for those from the archive."""
        end = self.paid_up()
        held = end - self.oldest
        life = held + (self.archived if self.archive else 0)
        since = min(max(end - self.changed_at, _FEWEST), life)
        favoured = int(SINCE_CHANGE * count)
        steps, numbers = [], []
        for at in range(count):
            # A script's own moves say nothing of the others, so half of a batch looks for those that left it.
            for _ in range(LOOKS if at % 2 else 1):
                age = int(self.stream.roll() * (since if at < favoured else life))
                number = end - 1 - age if age < held else -1
                if age < held:
                    step = self.steps[number - self.offset]
                else:
                    step = self.archive[int(self.stream.roll() * len(self.archive))]
                if step.suggestion is None or step.choice != step.suggestion:
                    break
            steps.append(step)
            numbers.append(number)
        return steps, numbers

    def watch(self, surprise: float) -> None:
        """A CUSUM test on each new step's TD error, in standard deviations. Play that keeps earning less than
        expected means that the game has changed, and that older steps would teach what is no longer true."""
        if not self.disappointment:
            self.doubted_at = self.paid_up()
        self.disappointment = max(
            0.0, self.disappointment - max(-_LARGEST_SURPRISE, min(surprise, _LARGEST_SURPRISE)) - ALLOWANCE
        )
        if self.disappointment > ALARM:
            self.changed_at, self.disappointment = self.doubted_at, 0.0

    def spread(self, count: int) -> list[Step]:
        """About so many, from all of the policy's life. It draws no random number."""
        paid = self.steps[self.oldest - self.offset : self.paid_up() - self.offset]
        old = count * self.archived // (self.archived + len(paid)) if self.archive else 0
        return _scattered(self.archive, old) + _scattered(paid, count - old)

    def follow(
        self, steps: list[Step], numbers: list[int], length: int, gamma: float, offset: float, cap: float
    ) -> tuple[np.ndarray, np.ndarray, list[Observation]]:
        """Go on from each step for up to `length` in all. Returns the discounted rewards, the discount on what
        comes after, and the state where that begins. See `RewardScale` for `offset` and `cap`."""
        totals, discounts, reached, end = np.empty(len(steps)), np.empty(len(steps)), [], self.paid_up()
        total_of: Buffer = totals.data
        discount_of: Buffer = discounts.data
        for at in range(len(steps)):
            step, number, total, discount = steps[at], numbers[at], 0.0, 1.0
            for taken in range(1, length + 1):
                own = discount_after(step, gamma)
                total += discount * max(-cap, min(cap, step.reward - offset * (1 - own)))
                discount *= own
                if taken == length or number < 0 or not step.successor or number + step.successor >= end:
                    break
                number += step.successor
                following = self.steps[number - self.offset]
                if following.explored:  # Watkins's cut: what follows such a move says nothing about best play
                    break
                step = following
            total_of[at], discount_of[at] = total, discount
            reached.append(step.state if step.next_state is None else step.next_state)
        return totals, discounts, reached

    def lambda_returns(self, first: int, end: int, mix: float, gamma: float, offset: float, cap: float) -> np.ndarray:
        """For steps so new that the values seen in play are still good: each one's return, less the offset. It is
        `mix` parts the next step's return, and the rest the next state's value; and is cut as in `follow`."""
        returns = np.empty(end - first)
        return_of: Buffer = returns.data
        for at in range(end - first - 1, -1, -1):
            step = self.steps[first + at - self.offset]
            discount, future = discount_after(step, gamma), step.next_value - offset
            if step.successor and at + step.successor < end - first:
                following = self.steps[first + at + step.successor - self.offset]
                if not following.explored:
                    future += mix * (return_of[at + step.successor] - future)
            return_of[at] = max(-cap, min(cap, step.reward - offset * (1 - discount))) + discount * future
        return returns

    def everything(self) -> list[Step]:
        return self.archive + self.between(self.oldest, self.added)

    def between(self, first: int, end: int) -> list[Step]:
        offset, steps = self.offset, self.steps  # a game may tick on another thread
        return [step for step in steps[max(first - offset, 0) : end - offset] if step is not _GONE]


def discount_after(step: Step, gamma: float) -> float:
    if step.next_state is None:
        return 0.0
    return gamma if step.intervals == 1 else float(gamma**step.intervals)


def _scattered(steps: list[Step], count: int) -> list[Step]:
    """Multiples of the golden ratio, as a fixed stride could fall in step with the game."""
    if len(steps) <= count:
        return list(steps)
    return [steps[int(at * 0.6180339887498949 % 1 * len(steps))] for at in range(count)]
