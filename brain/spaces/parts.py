"""One part of an action, and the reading of what is legal for it into a mask: a byte per choice."""

from collections.abc import Hashable, Iterable, Mapping
from enum import Enum
from numbers import Integral

import numpy as np

from ..support.checks import MAX_CHOICES, MAX_THINGS, number, options, show, whole
from .ranges import Range
from .shapes import Many, OneOf
from .states import Plain, distinct, plain

Offer = Mapping[Hashable, object]
"""The game's own key for each choice on offer, and its description."""

_MASK_TYPES = (np.dtype(np.int8), np.dtype(np.bool_))
_ARRAY, _TRUE, _FALSE = np.ndarray, np.True_, np.False_
_ROUNDING = 1e-6  # of a Range's size: an end that has been a float32 is still inside


class Part:
    """A plain list of actions is one part with no name. A `smooth` part's members are only samples of it.

    An `offered` part has no members, and so no bytes in a mask: its choices come with each call.
    """

    def __init__(self, name: str | None, kind: object, smooth: bool) -> None:
        self.name = name
        self.title = "actions" if name is None else f"part {name!r}"
        self.flag = kind is bool and name is not None
        self.span = kind if isinstance(kind, Range) else None
        self.smooth = smooth and self.span is not None
        self.offered = isinstance(kind, OneOf)
        self.members = () if self.offered else (False, True) if self.flag else self.read_members(kind)
        self.kind = kind if isinstance(kind, (Range, OneOf, type)) else self.members
        self.count = len(self.members)
        self.indexes = {member: index for index, member in enumerate(self.members)}
        self.everything = b"\1" * self.count
        self.scratch = bytearray(self.count)  # a new one for each mask would cost as much as the rest of the tick

    def read_members(self, kind: object) -> tuple[Plain, ...]:
        noun = "actions" if self.name is None else f"choices of {self.title}"
        if isinstance(kind, Many):
            raise TypeError(f"{self.title} got a Many, which is a sense; to choose one of some things, use OneOf")
        if isinstance(kind, Integral):
            kind = range(whole(kind, f"the number of {noun}", 1, MAX_CHOICES))
        members = distinct(list(kind) if isinstance(kind, Range) else kind, noun, MAX_CHOICES)
        if {type(member) for member in members} & {bool, type(None)}:
            raise TypeError(
                f"{noun} must be names or numbers, got {show(kind)}: None would read as no forced action, and "
                "booleans as a mask. Name them, as in ['glide', 'flap'], or use a part of kind bool."
            )
        return members

    def index(self, choice: Plain) -> int:
        try:
            return self.indexes[choice]
        except (KeyError, TypeError):
            return self.index_of_other(choice)

    def index_of_other(self, choice: object) -> int:
        span = self.span
        if span is not None:
            return round((self.amount(choice) - span.low) / (span.high - span.low) * (self.count - 1))
        if isinstance(choice, Enum) and choice.name in self.indexes:  # a file holds only the names
            return self.indexes[choice.name]
        known = options(choice, self.members)
        if self.name is None:
            raise ValueError(f"{show(choice)} is not an action; the actions are {known}") from None
        raise ValueError(f"{self.title} got {show(choice)}; its choices are {known}") from None

    def amount(self, choice: object) -> float:
        low, high = self.members[0], self.members[self.count - 1]
        amount, slack = number(choice, self.title), _ROUNDING * max(high, -low)
        if not low - slack <= amount <= high + slack:
            raise ValueError(f"{self.title} got {show(choice)}, outside its Range from {low:g} to {high:g}") from None
        return float(min(max(amount, low), high))

    def member(self, choice: object) -> Plain:
        """The choice as the policy itself would give it."""
        if self.offered:
            return choice
        return self.amount(choice) if self.smooth else self.members[self.index(choice)]

    def from_label(self, value: Plain) -> Plain:
        """`member`, for a file or a log, which holds an enum member by name and a tuple as a list."""
        if self.offered:
            return value
        if isinstance(value, str):
            value = next((each for each in self.members if isinstance(each, Enum) and each.name == value), value)
        return self.member(plain(value) if isinstance(value, list) else value)

    def offer(self, legal: object) -> Offer:
        """The choices on offer. Their descriptions are read only if the NPC decides."""
        if type(legal) is not dict and not isinstance(legal, Mapping):
            raise TypeError(f"{self.noun()} must map each choice on offer to its description, got {show(legal)}")
        if not legal:
            raise ValueError(f"{self.noun()} is empty: at least one choice must be on offer. If none is, call end().")
        if None in legal:
            raise ValueError(
                f"{self.noun()} has the key None, which would read as no action; use a name such as 'pass'"
            )
        if len(legal) > MAX_THINGS:
            raise ValueError(f"{self.noun()} offers {len(legal):,} choices, and at most {MAX_THINGS:,} can be valued")
        return legal

    def mask(self, legal: object) -> bytes:
        if legal is None or self.offered:
            return self.everything
        if self.smooth:
            raise ValueError(f"{self.title} is continuous, so legal cannot limit it; clamp the action in the game")
        if type(legal) is not list and isinstance(legal, _ARRAY):
            if legal.dtype in _MASK_TYPES and legal.ndim == 1 and not (self.flag and legal.dtype == np.bool_):
                return self.checked(legal.tobytes())
            if legal.dtype == np.uint8 and legal.shape == (self.count,) and legal.max() <= 1:
                return self.checked(legal.tobytes())
            legal = legal.tolist()
        if type(legal) is list:
            return self.checked(self.from_list(legal))
        if isinstance(legal, Range) and self.span is not None:
            self.amount(legal.low)
            self.amount(legal.high)
            return self.checked(bytes([legal.low <= step <= legal.high for step in self.members]))
        if type(legal) is tuple or (isinstance(legal, Iterable) and not isinstance(legal, (str, bytes, Mapping))):
            return self.checked(self.from_list(list(legal)))
        raise TypeError(f"{self.noun()} must be a collection of choices or a mask, got {show(legal)}")

    def from_list(self, legal: list[Plain]) -> bytes:
        if self.flag and len(legal) == 2 and legal[0] == legal[1]:
            raise ValueError(f"{self.noun()} lists the legal values, [False] or [False, True]; got {show(legal)}")
        booleans = 0
        for entry in legal:
            booleans += entry is True or entry is False or entry is _TRUE or entry is _FALSE
        if booleans == len(legal) > 0 and not self.flag:
            return bytes([1 if entry else 0 for entry in legal])
        if not self.flag and (booleans or (len(legal) == self.count and self.is_mask_of_numbers(legal))):
            raise ValueError(
                f"{self.noun()}={show(legal)} looks like a mask, but 0 and 1 could be actions. "
                "Pass booleans, as in [True, False], or list the legal actions themselves."
            )
        for at in range(self.count):
            self.scratch[at] = 0
        for entry in legal:
            self.scratch[self.index(entry)] = 1
        return bytes(self.scratch)

    def is_mask_of_numbers(self, legal: list[Plain]) -> bool:
        for entry in legal:
            if entry != 0 and entry != 1:
                return False
        return len(set(legal).intersection(self.indexes)) < len(legal)

    def checked(self, mask: bytes) -> bytes:
        if len(mask) != self.count:
            raise ValueError(f"{self.noun()} as a mask needs {self.count} entries, one per choice; got {len(mask)}")
        seen = 0
        for action in range(self.count):
            seen |= mask[action]
        if seen == 0:
            raise ValueError(f"{self.noun()} is empty: at least one choice must be legal. If none is, call end().")
        if seen != 1:
            raise ValueError(
                f"{self.noun()}: an int8 array is a mask of 0s and 1s, got {show(list(mask))}. Pass actions as a list."
            )
        return mask

    def noun(self) -> str:
        return "legal" if self.name is None else f"legal[{self.name!r}]"
