"""What a network tells the chooser. A choice is a position for each head, and a number for each continuous part."""

import numpy as np

from ..policy.chooser import Chooser
from ..policy.options import Options
from ..policy.values import ANY_LOSS, Values
from ..spaces.actions import Action
from ..support.random_stream import RandomStream
from .heads import Choice, Keys
from .losses import typical_losses
from .outlook import NOWHERE, Outlook
from .schooling import Schooling

_ANY_LOSS = ANY_LOSS  # as a C number
SURE, FEWEST = 1.75, 5  # standard errors of gain, and tries against the script, for own play to differ from it
_DECISIONS_PER_TRY = 100  # a network counts no visits, so careful exploring takes them to grow with its experience
_CANDIDATES = 8  # for a mistake in the continuous parts


class NetworkChooser(Chooser):
    def __init__(self, schooling: Schooling, options: Options, stream: RandomStream) -> None:
        Chooser.__init__(self, schooling.model.core, options, stream)
        self.schooling, self.model, self.heads = schooling, schooling.model, schooling.model.heads
        # The state looked at.
        self.outlook = NOWHERE
        self.index = 0
        self.keys: Keys = ()
        self.masks = self.heads.free  # each head's

    def turn_to(self, outlook: Outlook, index: int) -> None:
        self.outlook, self.index = outlook, index
        seen = outlook.observations[index]
        self.masks = self.heads.masks(seen.legal)
        if outlook.keys is not None:
            self.keys = outlook.keys[index]
            self.masks = self.masks + [b"\1" * len(offer) for offer in seen.offers]

    def encode(self, action: Action) -> Choice:
        return self.heads.encode(action, self.keys)

    def draw(self, allowance: float, roll: float) -> Choice:
        masks, heads, outlook = self.masks, self.heads, self.outlook
        if heads.untried and not self.learns and allowance != _ANY_LOSS:
            masks = heads.among_tried(masks)
        if allowance and allowance != _ANY_LOSS:  # from a loss of value to one of a head's output
            allowance /= (self.model.rewards.unit or 1.0) * heads.share
        choice = self.positions(masks, allowance, roll)
        if not heads.continuous:
            return choice
        best = choice + tuple(outlook.continuous[self.index])
        return self.strayed(best, allowance * heads.share) if allowance else best

    def positions(self, masks: list[bytes], allowance: float, roll: float) -> Choice:
        if not masks:
            return ()
        values, first, starts = self.outlook.valued(), self.outlook.first(self.index), self.outlook.starts(self.index)
        chosen = []
        for head in range(len(masks)):
            chosen.append(values.choose(first + starts[head], masks[head], allowance, roll))
            if roll and head + 1 < len(masks):
                roll = self.stream.roll()
        return tuple(chosen)

    def strayed(self, best: Choice, allowance: float) -> Choice:
        """With continuous parts drawn among random ones that lose no more than the allowance."""
        count, size = self.heads.count, self.heads.continuous
        if allowance == _ANY_LOSS:
            return best[:count] + tuple((2 * self.stream.rolls(size) - 1).tolist())
        # Each lies part of the way to a random action, so that a small allowance admits some too.
        way = (2 * self.stream.rolls(_CANDIDATES * size).reshape(-1, size) - 1 - best[count:]) * np.linspace(
            0, 1, _CANDIDATES
        )[:, None]
        candidates = [best[:count] + tuple(own) for own in (way + best[count:]).tolist()]
        row = Values(b"\1" * _CANDIDATES, _CANDIDATES)
        worth = self.model.values_of(self.outlook.observations[self.index], candidates)
        capped = np.minimum(worth, worth[0])
        np.asarray(row.q)[:] = capped
        return candidates[row.choose(0, row.everything, allowance, self.stream.roll())]

    def greedy(self) -> Choice:
        """The first of the best, as a target would pick it."""
        masks = self.heads.among_tried(self.masks) if self.heads.untried else self.masks
        choice = self.positions(masks, 0.0, 0.0)
        return choice + tuple(self.outlook.continuous[self.index]) if self.heads.continuous else choice

    def worth(self, choice: Choice) -> float:
        """In the critic's units."""
        heads, outlook = self.heads, self.outlook
        if heads.continuous and list(choice[heads.count :]) != outlook.continuous[self.index]:
            return float(self.model.values_of(outlook.observations[self.index], [choice])[0])
        values, first, starts = outlook.valued(), outlook.first(self.index), outlook.starts(self.index)
        value: float = values.q[first]
        for head in range(heads.count):
            value += values.q[first + starts[head] + choice[head]] * heads.share
        return value

    def regret(self, choice: Choice, usual: Choice | None) -> float:
        return (self.worth(self.greedy() if usual is None else usual) - self.worth(choice)) * self.model.rewards.unit

    def tries(self, choice: Choice) -> float:
        return float((self.core.decisions / _DECISIONS_PER_TRY) ** 0.5)

    def noise(self) -> float:
        return self.model.noise

    def losses(self) -> list[float]:
        return typical_losses(self.schooling)

    def habit(self) -> Choice | None:
        imitator = self.model.imitator
        return None if imitator is None or not imitator.has_learned() else self.outlook.habit(self.index)

    def improved(self, script: Choice) -> Choice:
        """Part by part, so that a script that dodges well and aims badly keeps its dodging."""
        heads, best, tries = self.heads, self.greedy(), self.model.tries
        choice = script
        if heads.continuous:
            counts = tries[len(tries) - heads.continuous :]
            numbers = zip(best[heads.count :], script[heads.count :], counts, strict=True)
            moved = script[: heads.count] + tuple([own if count >= FEWEST else its for own, its, count in numbers])
            if self.is_sure(self.worth(moved) - self.worth(script), max(counts)):
                choice = moved
        values, first, starts = self.outlook.valued(), self.outlook.first(self.index), self.outlook.starts(self.index)
        for head in range(heads.count):
            start = first + starts[head]
            gain = (values.q[start + best[head]] - values.q[start + script[head]]) * heads.share
            if gain > 0 and self.is_sure(gain, tries[heads.tally_of(head, best[head])]):
                choice = (*choice[:head], best[head], *choice[head + 1 :])
        return choice

    def is_sure(self, gain: float, tries: int) -> bool:
        return bool(tries >= FEWEST and gain * self.model.rewards.unit > SURE * (self.model.noise / tries) ** 0.5)

    def nearby(self, choice: Choice, roll: float) -> Choice:
        other = self.draw(_ANY_LOSS, roll)
        free = [head for head in range(len(choice)) if head >= self.heads.count or self.masks[head].count(1) > 1]
        head = free[int(self.stream.roll() * len(free))] if free else 0
        return (*choice[:head], other[head], *choice[head + 1 :])

    def distance(self, choice: Choice, other: Choice) -> float:
        return sum([min(1, abs(own - theirs)) for own, theirs in zip(choice, other, strict=True)]) / len(choice)

    def can_repeat(self, choice: Choice) -> bool:
        return not self.keys and all([self.masks[head][choice[head]] for head in range(self.heads.count)])

    def jittered(self, choice: Choice) -> Choice:
        actor, count = self.model.actor, self.heads.count
        if actor is None or list(choice[count:]) != self.outlook.continuous[self.index]:
            return choice
        return choice[:count] + tuple(actor.explore(self.outlook.actor_outputs[self.index], self.stream))
