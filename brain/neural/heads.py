"""Where each part of an action stands among a network's outputs and inputs.

Output 0 is the state's value. Each discrete part has a head after it, with an output per choice; those of `OneOf`
come last. An action is worth output 0 plus the mean of its choices' outputs, so the best action is each head's
best. A continuous part is an input instead, from -1 to 1.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..spaces.actions import Action, Actions
from ..spaces.states import Plain
from ..support.checks import number, whole

Choice = tuple[Any, ...]
"""An action as a network has it: a position for each head, and then a number for each continuous part."""
Keys = tuple[tuple[object, ...], ...]
"""Those on offer, for each `OneOf` part."""


class Heads:
    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        fixed = [place for place, part in enumerate(actions.parts) if not part.smooth and not part.offered]
        smooth = [place for place, part in enumerate(actions.parts) if part.smooth]
        self.places = [*fixed, *actions.offered, *smooth]  # among the action's parts, in the order of a choice
        self.parts = [actions.parts[place] for place in self.places]
        self.fixed, self.count = len(fixed), len(fixed) + len(actions.offered)
        self.continuous = len(smooth)
        self.share = 1 / max(self.count, 1)
        *self.starts, self.width = accumulate([part.count for part in self.parts[: self.fixed]], initial=1)
        self.free = [part.everything for part in self.parts[: self.fixed]]
        # For each output of a fixed head, its byte in a mask of what is legal.
        self.mask_bytes = [at for place in fixed for at in range(actions.starts[place], actions.starts[place + 1])]
        self.untried = set(range(1, self.width))  # outputs that have never been chosen

    def masks(self, legal: bytes) -> list[bytes]:
        """Each fixed head's."""
        if legal is self.actions.everything:
            return self.free
        masks = self.actions.masks(legal)
        return [masks[place] for place in self.places[: self.fixed]]

    def among_tried(self, masks: list[bytes]) -> list[bytes]:
        """An untried choice's value is only a guess, so it is left out wherever another is legal."""
        tried = list(masks)
        for head, start in enumerate(self.starts):
            own = bytes([free and start + at not in self.untried for at, free in enumerate(masks[head])])
            tried[head] = own if 1 in own else masks[head]
        return tried

    def has_untried(self, choice: Choice) -> bool:
        return any([start + position in self.untried for start, position in zip(self.starts, choice, strict=False)])

    def tally_of(self, head: int, position: int) -> int:
        """The place in `Model.tries`."""
        return self.starts[head] + position if head < self.fixed else self.width + head - self.fixed

    def encode(self, action: Action, keys: Keys) -> Choice:
        values, choice = self.actions.split(action), []
        for head, part in enumerate(self.parts):
            value = values[self.places[head]]
            if head < self.fixed:
                choice.append(part.index(value))
            elif head < self.count:
                choice.append(keys[head - self.fixed].index(value))
            else:
                low, high = part.members[0], part.members[part.count - 1]
                choice.append(2 * (value - low) / (high - low) - 1)
        return tuple(choice)

    def decode(self, choice: Choice, keys: Keys) -> Action:
        values: list[object] = [None] * len(choice)
        for head in range(len(choice)):
            if self.fixed <= head < self.count:
                values[self.places[head]] = keys[head - self.fixed][choice[head]]
            else:
                values[self.places[head]] = self.value_of(head, choice[head])
        return self.actions.join(values)

    def value_of(self, head: int, own: Any) -> Plain:
        """The game's own value for an entry of a choice, unless that is one on offer."""
        part = self.parts[head]
        if head < self.fixed:
            return part.members[own]
        low, high = part.members[0], part.members[part.count - 1]
        return min(high, max(low, low + (high - low) * (own + 1) / 2))

    def checked(self, choice: Sequence[object], offers: Sequence[Sequence[object]]) -> Choice:
        """For one from a snapshot."""
        counts = [part.count for part in self.parts[: self.fixed]] + [len(offer) for offer in offers]
        if len(choice) != len(self.parts):
            raise ValueError("an action does not fit its parts")
        positions = [whole(choice[head], "a choice", 0, counts[head] - 1) for head in range(self.count)]
        return *positions, *[max(-1.0, min(1.0, number(each, "a number"))) for each in choice[self.count :]]
