"""Named features: from what an NPC senses to a level per feature, and from those to one number."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import accumulate

import numpy as np

from ..support.buffers import Buffer
from ..support.checks import MAX_LEVELS, number, options, show
from .bins import Bins
from .states import Plain, distinct, is_sequence, label, leaves, plain

Kinds = Mapping[str, object]
"""By name: `Bins`, `bool`, categories or an Enum class; for a network also `float` and the shapes."""

_ARRAY = np.ndarray
_ANY_NUMBER = Bins(0, 1, 1)


class Shaped:
    """The base of the kinds in `shapes`. Two are equal if they were made with equal arguments."""

    offered = False  # whether it describes choices, and not a sense

    def arguments(self) -> tuple[object, ...]:
        raise NotImplementedError

    def sense(self, value: object, labelled: bool) -> object:
        """A value that is known to be good, as plain numbers and categories, or their labels, in tuples and dicts."""
        raise NotImplementedError

    def is_bare(self, only: object) -> bool:
        """For a lone feature, whose state came as `[only]`: whether that list is itself the value."""
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.arguments() == self.arguments()

    def __hash__(self) -> int:
        return hash(type(self))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self.arguments()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(kind_words, self.arguments()))})"


def kind_words(kind: object) -> str:
    """A kind as a game would write it."""
    if isinstance(kind, Mapping):
        return "{" + ", ".join([f"{name!r}: {kind_words(own)}" for name, own in kind.items()]) + "}"
    return repr(kind) if isinstance(kind, Shaped) else getattr(kind, "__name__", None) or show(kind)


class Feature:
    """One sense. `members` holds a value for each of its levels."""

    def __init__(self, name: str, kind: object) -> None:
        self.name, self.title = name, f"feature {name!r}"
        self.binned = isinstance(kind, Bins) or kind is float
        self.bins = kind if isinstance(kind, Bins) else _ANY_NUMBER
        self.flag = kind is bool
        self.shaped = isinstance(kind, Shaped) and not kind.offered
        self.members: tuple[Plain, ...]
        if self.shaped:
            self.members = (None,)
        elif self.binned:
            self.members = self.bins.middles()
        elif self.flag:
            self.members = (False, True)
        elif isinstance(kind, (Sequence, _ARRAY)) or (isinstance(kind, type) and issubclass(kind, Enum)):
            try:
                self.members = distinct(kind, f"the categories of {name!r}", MAX_LEVELS)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{error}{_shape_meant(kind)}") from None
        elif isinstance(kind, Shaped):
            raise TypeError(f"feature {name!r} is a OneOf, which belongs among the actions; to sense things, use Many")
        else:
            raise TypeError(
                f"feature {name!r} must be Bins(low, high, count), bool, a list of categories or an Enum "
                f"class, or for a network float, Vector, Grid or Many; got {show(kind)}"
            )
        self.kind = kind if self.binned or self.shaped or isinstance(kind, type) else self.members
        self.size = len(self.members)
        self.cuts: Buffer = np.array(self.bins.cuts, np.float64).data
        self.levels = {} if self.binned else {member: level for level, member in enumerate(self.members)}
        if not self.binned:  # files and logs hold enum members by name
            self.levels = {label(member): level for level, member in enumerate(self.members)} | self.levels

    def amount(self, value: object) -> float:
        if type(value) is float and value == value:
            return value
        return number(value if type(value) is int else _unwrapped(value), self.title)

    def sense(self, value: object, labelled: bool = False) -> Plain:
        if isinstance(self.kind, Shaped):
            return self.kind.sense(value, labelled)
        if not self.binned:
            member = self.members[self.level(value)]
            return label(member) if labelled else member
        return value if type(value) is int and abs(value) < 2**53 else self.amount(value)

    def level(self, value: object) -> int:
        if self.binned:
            return self.bin(self.amount(value))
        if self.flag and (value is True or value is False):
            return value is True
        try:
            return self.levels[value]
        except (KeyError, TypeError):
            return self.level_of_other(value)

    def level_of_other(self, value: object) -> int:
        """A category that came in a list or an array, or as the enum member whose name was saved."""
        whole = plain(value, self.title) if is_sequence(value) or isinstance(value, _ARRAY) else label(value)
        for key in whole, _unwrapped(value):
            if isinstance(key, (str, tuple, int, float, np.generic)) and key in self.levels:
                return self.levels[key]
        known = options(value, self.members)
        meant = _shape_meant(self.members) if isinstance(whole, tuple) else ""
        raise ValueError(f"{self.title} got {show(value)}; its categories are {known}{meant}")

    def bin(self, value: float) -> int:
        # A binary search that adds where it could branch: mispredicted branches were most of its time.
        level, left = 0, self.size
        while left > 1:
            half = left >> 1
            level += half * (value >= self.cuts[level + half - 1])
            left -= half
        return level

    def words(self, level: int) -> str:
        return str(self.bins.words(level) if self.binned else label(self.members[level]))


class Features:
    """A state's code is its levels read as the digits of one number, the first feature highest."""

    def __init__(self, kinds: object) -> None:
        if not isinstance(kinds, Mapping) or not all(isinstance(name, str) for name in kinds):
            raise TypeError(f"features must map names to kinds, as in {{'near': bool}}; got {show(kinds)}")
        self.each = tuple([Feature(name, kind) for name, kind in kinds.items()])
        self.names = tuple(kinds)
        self.count = len(self.each)
        self.shaped = frozenset([feature.name for feature in self.each if feature.shaped])
        self.size = math.prod([feature.size for feature in self.each])
        self.wide = self.size > 2**62  # codes outgrow a C integer

    def kinds(self) -> dict[str, object]:
        return {feature.name: feature.kind for feature in self.each}

    def ordered(self, state: object) -> tuple[object, ...]:
        """The state as a tuple with one entry per feature."""
        if self.count == 1 and self.shaped and type(state) is not dict and not isinstance(state, Mapping):
            return (self.lone_value(state),)
        if type(state) is tuple and len(state) == self.count:
            return state
        if isinstance(state, _ARRAY):
            if self.shaped and state.ndim == 1 and state.dtype != object:  # a thing's row, with Vectors in it
                return self.cut_up(state.tolist())
            state = state.tolist() if state.ndim < 2 or state.size != self.count else state.ravel().tolist()
        if type(state) is list and len(state) == self.count:
            return tuple(state)
        if type(state) is dict:
            try:
                return tuple([state[name] for name in self.names])
            except KeyError:
                pass
        return self.flattened(state)

    def lone_value(self, state: object) -> object:
        """A grid or a list that is the only feature may come bare, as Gymnasium gives it."""
        kind = self.each[0].kind
        if isinstance(state, (tuple, list)) and len(state) == 1 and isinstance(kind, Shaped):
            return state if kind.is_bare(state[0]) else state[0]
        return state

    def cut_up(self, numbers: list[object]) -> tuple[object, ...]:
        sizes = [getattr(feature.kind, "length", 1) if feature.shaped else 1 for feature in self.each]
        if sum(sizes) != len(numbers):
            raise ValueError(f"as one row, {show(self.names)} need {sum(sizes)} numbers; got {len(numbers)}")
        pieces = [numbers[stop - size : stop] for size, stop in zip(sizes, accumulate(sizes), strict=True)]
        return tuple([piece if each.shaped else piece[0] for each, piece in zip(self.each, pieces, strict=True)])

    def flattened(self, state: object) -> tuple[object, ...]:
        if isinstance(state, tuple) and len(state) == self.count:
            return tuple(state)
        if not self.count and (state is None or isinstance(state, Mapping)):
            return ()
        found = list(leaves(state, whole=self.shaped))
        by_name = dict(found) | (dict(state) if isinstance(state, Mapping) else {})
        missing = [name for name in self.names if name not in by_name]
        if not missing and (isinstance(state, Mapping) or len(found) == self.count):
            return tuple([by_name[name] for name in self.names])
        if isinstance(state, Mapping):
            other = [name for name in by_name if name not in self.names]
            hints = [options(name, missing).partition(". ")[2] for name in other[:100]]
            raise ValueError(
                f"the state lacks {show(missing[0])}; it has {show(list(state))}. {max(hints, default='')}"
            )
        if len(found) == self.count and not self.shaped:
            return tuple([value for _, value in found])
        raise ValueError(
            f"a state needs {self.count} values, by name or in the order {show(self.names)}; got {show(state)}"
        )

    def senses(self, values: Sequence[object], labelled: bool = False) -> dict[str, Plain]:
        """An ordered state by name, as plain numbers and the features' own categories, or their labels."""
        return {feature.name: feature.sense(value, labelled) for feature, value in zip(self.each, values, strict=True)}

    def labels(self, values: Sequence[object]) -> list[Plain]:
        """An ordered state as logs and snapshots hold it."""
        return [feature.sense(value, True) for feature, value in zip(self.each, values, strict=True)]

    def read(self, values: tuple[object, ...]) -> int:
        """The code of an ordered state, where the features are not wide."""
        code = 0
        for place in range(self.count):
            feature = self.each[place]
            code = code * feature.size + feature.level(values[place])
        return code

    def read_wide(self, values: tuple[object, ...]) -> int:
        return self.join(np.array([[feature.level(value) for feature, value in zip(self.each, values, strict=True)]]))[
            0
        ]

    def codes(self, states: np.ndarray) -> np.ndarray:
        """The codes of a 2-D array of numbers, a state per row, a column at a time; -1 for a bad row."""
        codes = np.zeros(len(states), np.int64)
        out = codes.data
        numbers: Buffer = states.astype(np.float64, copy=False).data
        for place in range(self.count):
            feature = self.each[place]
            for npc in range(len(states)):
                value = numbers[npc, place]
                if feature.binned:
                    level = feature.bin(value) if value == value else -1
                elif feature.flag:
                    level = (value == 1) - ((value != 1) & (value != 0))
                else:
                    level = feature.levels.get(value, -1)
                out[npc] = -1 if level < 0 or out[npc] < 0 else out[npc] * feature.size + level
        return codes

    def join(self, levels: np.ndarray) -> list[int]:
        """A code for each row of levels."""
        codes = np.zeros(len(levels), object if self.wide else np.int64)
        for place, feature in enumerate(self.each):
            codes = codes * feature.size + levels[:, place].astype(codes.dtype)
        return list(codes.tolist())

    def split(self, codes: Sequence[int]) -> np.ndarray:
        """A row of levels for each code."""
        left = np.array(codes, object if self.wide else np.int64)
        levels = np.empty((len(codes), self.count), np.uint32)
        for place in reversed(range(self.count)):
            left, levels[:, place] = left // self.each[place].size, left % self.each[place].size
        return levels

    def states(self, codes: Sequence[int]) -> list[tuple[Plain, ...]]:
        """A state for each code."""
        columns = zip(self.each, self.split(codes).T.tolist(), strict=True)
        return list(zip(*[[feature.members[level] for level in column] for feature, column in columns], strict=True))

    def words(self, code: int) -> str:
        levels = zip(self.each, self.split([code])[0].tolist(), strict=True)
        return ", ".join([f"{feature.name}: {feature.words(level)}" for feature, level in levels])


def _unwrapped(value: object) -> object:
    """Gymnasium wraps a single number in an array or a dict."""
    if isinstance(value, (float, np.generic)):
        return value
    found = list(leaves(value))
    return found[0][1] if len(found) == 1 else value


def _shape_meant(kind: object) -> str:
    """What people try before they know of the shapes."""
    if not isinstance(kind, (list, tuple)) or not kind:
        return ""
    if all([each is float for each in kind]):
        return f" For {len(kind)} numbers under one name, a network takes brain.Vector({len(kind)})."
    if len(kind) in (2, 3) and all([type(each) is int and each > 0 for each in kind]):
        return f" For tiles of that shape, a network takes brain.Grid({tuple(kind)})."
    if all([isinstance(each, Mapping) for each in kind]):
        return " For a list of things, a network takes brain.Many(features)."
    return ""
