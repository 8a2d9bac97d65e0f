"""All that a policy can do: one list of actions, one `Range`, or named parts.

A mask of what is legal is the parts' masks end to end.
"""

from collections import namedtuple
from collections.abc import Callable, KeysView, Mapping, Sequence
from enum import Enum
from functools import cache, partial
from itertools import accumulate, compress
from typing import Any

import numpy as np

from ..support.checks import options, show, whole
from .features import Features
from .parts import Offer, Part
from .ranges import Range
from .shapes import OneOf
from .states import Plain, is_sequence, label

Action = Any
"""What a tick returns: one of a list, a float, or a named tuple of parts."""
ActionsGiven = (
    int | Range | OneOf | Mapping[str, object] | Sequence[object] | type[Enum] | np.ndarray | KeysView[object]
)

MAX_PARTS = 256


class Terms:
    """What the game says of one decision, checked. `offers` has an entry for each `OneOf` part."""

    def __init__(self, legal: bytes, offers: tuple[Offer, ...], forced: Action, suggestion: Action) -> None:
        self.legal, self.offers, self.forced, self.suggestion = legal, offers, forced, suggestion

    def kept(self) -> Terms:
        """With the keys on offer alone: the game may change its own dicts later."""
        return Terms(self.legal, tuple([dict.fromkeys(offer) for offer in self.offers]), self.forced, self.suggestion)


class Actions:
    def __init__(self, given: object, smooth: bool = False) -> None:
        self.named = isinstance(given, Mapping)
        if isinstance(given, Mapping):
            whole(len(given), "the number of parts", 1, MAX_PARTS)
            if not all([isinstance(name, str) for name in given]):
                raise TypeError(f"the parts of an action need strings as names, got {show(list(given))}")
            self.parts = tuple([Part(name, kind, smooth) for name, kind in given.items()])
        else:
            self.parts = (Part(None, given, smooth),)
        self.first = self.parts[0]
        self.listed = not self.named and self.first.span is None and not self.first.offered
        self.offered = tuple([place for place, part in enumerate(self.parts) if part.offered])
        self.names = tuple([part.name for part in self.parts])
        self.starts = tuple(accumulate([part.count for part in self.parts], initial=0))  # of each part's mask
        self.everything = b"".join([part.everything for part in self.parts]) if self.named else self.first.everything
        self.free = Terms(self.everything, (), None, None)  # of a call that says nothing
        self.make = _maker(self.names) if self.named else None

    def kinds(self) -> object:
        """What would make these actions again."""
        if self.named:
            return {part.name: part.kind for part in self.parts}
        return self.first.members if self.listed else self.first.kind

    def described(self) -> list[Features]:
        """What describes a choice, for each `OneOf` part."""
        return [part.kind.each for part in self.parts if isinstance(part.kind, OneOf)]

    def split(self, action: Action) -> tuple[Plain, ...]:
        """A checked action's value for each part."""
        return tuple(action) if self.named else (action,)

    def join(self, values: Sequence[Plain]) -> Action:
        return values[0] if self.make is None else self.make(values)

    def labels(self, action: Action) -> Plain:
        """The action as files hold it."""
        if not self.named:
            return action if self.offered else label(action)
        return tuple([own if part.offered else label(own) for part, own in zip(self.parts, action, strict=True)])

    def from_labels(self, labels: Plain) -> Action:
        """`checked`, for an action as files hold it."""
        if not self.named:
            return self.first.from_label(labels)
        if not isinstance(labels, (tuple, list)) or len(labels) != len(self.parts):
            raise ValueError(f"an action needs a value for each part of {show(self.names)}, got {show(labels)}")
        return self.join([part.from_label(own) for part, own in zip(self.parts, labels, strict=True)])

    def words(self, action: Action) -> str:
        return ", ".join(self.part_words(action))

    def part_words(self, action: Action) -> list[str]:
        texts = [_words(value) for value in self.split(action)]
        return [f"{name}={text}" for name, text in zip(self.names, texts, strict=True)] if self.named else texts

    def checked(self, action: object) -> Action:
        """The action as the policy itself would give it."""
        if not self.named:
            return self.first.member(action)
        if isinstance(action, (np.ndarray, np.void)):
            action = action.tolist()
        if type(action) is not tuple and isinstance(action, Mapping):
            self.check_names(action)
            missing = [name for name in self.names if name not in action]
            if missing:
                raise ValueError(f"the action {show(action)} lacks part {missing[0]!r}")
            action = [action[name] for name in self.names]
        if not (isinstance(action, tuple) or is_sequence(action)) or len(action) != len(self.parts):
            raise ValueError(f"an action needs a value for each part of {show(self.names)}, got {show(action)}")
        return self.join([part.member(value) for part, value in zip(self.parts, action, strict=True)])

    def check_names(self, given: Mapping[object, object]) -> None:
        for name in given:
            if name not in self.names:
                raise ValueError(f"{show(name)} is not a part; the parts are {options(name, self.names)}")

    def terms(self, legal: object, force: object = None, suggest: object = None) -> Terms:
        return self.completed(self.mask(legal), self.offers(legal) if self.offered else (), force, suggest)

    def completed(self, mask: bytes, offers: tuple[Offer, ...], force: object, suggest: object) -> Terms:
        terms = Terms.__new__(Terms)  # calling the class would cost as much as a table's tick
        terms.legal, terms.offers = mask, offers
        terms.forced = None if force is None else self.forced(force, terms)
        terms.suggestion = None if suggest is None else self.suggested(suggest, terms)
        return terms

    def offers(self, legal: object) -> tuple[Offer, ...]:
        if not self.named:
            return (self.first.offer(legal),)
        by_part = legal if isinstance(legal, Mapping) else {}
        return tuple([self.parts[place].offer(by_part.get(self.names[place])) for place in self.offered])

    def mask(self, legal: object) -> bytes:
        if legal is None:
            return self.everything
        if not self.named:
            return self.first.mask(legal)
        if not isinstance(legal, Mapping):
            raise TypeError(f"legal must map parts among {show(self.names)} to their legal choices, got {show(legal)}")
        self.check_names(legal)
        return b"".join([part.mask(legal.get(part.name)) for part in self.parts])

    def masks(self, mask: bytes) -> list[bytes]:
        """Each part's own."""
        return [mask[self.starts[place] : self.starts[place + 1]] for place in range(len(self.parts))]

    def legal_of(self, mask: bytes) -> object:
        """What `mask` would turn into this mask."""
        own = zip(self.parts, self.masks(mask), strict=True)
        legal = {part.name: np.frombuffer(flags, np.int8) for part, flags in own if part.count and not part.smooth}
        return legal if self.named else legal.get(None)

    def checked_mask(self, mask: bytes) -> bytes:
        """For a mask from a file."""
        if not isinstance(mask, bytes) or len(mask) != len(self.everything):
            raise ValueError("a mask does not fit the actions")
        return b"".join([part.checked(own) for part, own in zip(self.parts, self.masks(mask), strict=True) if own])

    def forbidden(self, terms: Terms, action: Action) -> int:
        """The place of the first part whose choice is not legal, or not on offer; or -1."""
        if terms.legal is self.everything and not terms.offers:
            return -1
        for place in range(len(self.parts)):
            part = self.parts[place]
            start = self.starts[place]
            choice = action[place] if self.named else action
            if part.offered:
                if not _is_offered(choice, terms.offers[self.offered.index(place)]):
                    return place
            elif not part.smooth and not terms.legal[start + part.index(choice)]:
                return place
        return -1

    def allowed(self, terms: Terms, place: int) -> list[Plain]:
        """The legal choices of one part."""
        if self.parts[place].offered:
            return list(terms.offers[self.offered.index(place)])
        return list(compress(self.parts[place].members, self.masks(terms.legal)[place]))

    def forced(self, force: object, terms: Terms) -> Action:
        action = self.checked(force)
        place = self.forbidden(terms, action)
        if place >= 0:
            legal = show(self.allowed(terms, place))
            raise ValueError(
                f"force={show(force)} is not among the legal choices for {self.parts[place].title}, {legal}"
            )
        return action

    def suggested(self, suggestion: object, terms: Terms) -> Action:
        """None if it is not legal. But a part with one legal choice just takes that: a script that
        holds the trigger while reloading still knows where to go."""
        action = self.checked(suggestion)
        while (place := self.forbidden(terms, action)) >= 0:
            legal = self.allowed(terms, place)
            if len(self.parts) == 1 or len(legal) > 1:
                return None
            action = self.varied(action, place, legal[0])
        return action

    def differ_in_a_choice(self, action: Action, other: Action) -> bool:
        """Whether they differ in more than a continuous part."""
        if not self.named:
            return not self.first.smooth and action != other
        for place in range(len(self.parts)):
            part = self.parts[place]
            if not part.smooth and action[place] != other[place]:
                return True
        return False

    def varied(self, action: Action, place: int, value: Plain) -> Action:
        values = list(self.split(action))
        values[place] = value
        return self.join(values)

    def around(self, action: Action, keys: Sequence[Sequence[Plain]] = ()) -> tuple[Action, ...]:
        """For each choice of each part, the action with just that changed. `keys` has those on offer."""
        if not self.named:
            return tuple(keys[0]) if keys else self.first.members
        offered = dict(zip(self.offered, keys, strict=False))
        choices = [offered.get(at, part.members) for at, part in enumerate(self.parts)]
        return tuple([self.varied(action, at, choice) for at, own in enumerate(choices) for choice in own])


def _is_offered(key: object, offer: Offer) -> bool:
    try:
        return key in offer
    except TypeError:  # it cannot be hashed
        return False


def _words(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return str(tuple(value) if isinstance(value, tuple) else label(value))


@cache
def _maker(names: tuple[str, ...]) -> Callable[[Sequence[Plain]], Action]:
    make_class: Any = namedtuple  # a checker cannot follow fields that are named at run time
    kind = make_class("Action", names, rename=True)
    kind.__reduce__ = lambda action: (_remake, (names, tuple(action)))
    return partial(tuple.__new__, kind)


def _remake(names: tuple[str, ...], values: tuple[Plain, ...]) -> Action:
    """Unpickle an action, whose class has no name to import it by."""
    return _maker(names)(values)
