"""Named features: from what an NPC senses to a level per feature, and from those to one number."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

import numpy as np

from ..support.buffers import filled
from ..support.checks import MAX_DEPTH, MAX_LEVELS, number, options, show
from .bins import Bins
from .states import distinct, label, plain

_ARRAY = np.ndarray


class Feature:
    """One sense. `members` holds a value for each of its levels."""

    def __init__(self, name: str, kind: Any) -> None:
        self.name, self.title = name, f"feature {name!r}"
        self.binned = isinstance(kind, Bins)
        self.flag = kind is bool
        if self.binned:
            self.members = kind.middles()
        elif self.flag:
            self.members = (False, True)
        elif isinstance(kind, (Sequence, _ARRAY)) or (isinstance(kind, type) and issubclass(kind, Enum)):
            self.members = distinct(kind, f"the categories of {name!r}", MAX_LEVELS)
        else:
            raise TypeError(
                f"feature {name!r} must be Bins(low, high, count), bool, a list of categories or an Enum "
                f"class; got {show(kind)}"
            )
        self.kind = kind if self.binned or isinstance(kind, type) else self.members
        self.size = len(self.members)
        self.cuts = np.array(kind.cuts if self.binned else (), np.float64).data
        self.levels = {} if self.binned else {member: level for level, member in enumerate(self.members)}
        if not self.binned:  # files and logs hold enum members by name
            self.levels = {label(member): level for level, member in enumerate(self.members)} | self.levels

    def level(self, value: Any) -> int:
        if self.binned:
            return self.bin(number(value, self.title))
        if self.flag and (value is True or value is False):
            return value is True
        try:
            return self.levels[value]
        except (KeyError, TypeError):
            return self.level_of_other(value)

    def level_of_other(self, value: Any) -> int:
        """A category that came as a list or an array, or as the enum member whose name was saved."""
        key = label(value)
        if isinstance(key, (list, _ARRAY)):
            key = plain(key, self.title)
        if isinstance(key, (str, tuple, int, float)) and key in self.levels:
            return self.levels[key]
        known = options(value, self.members)
        raise ValueError(f"{self.title} got {show(value)}; its categories are {known}")

    def bin(self, value: float) -> int:
        # A binary search that adds where it could branch: mispredicted branches were most of its time.
        level, left = 0, self.size
        while left > 1:
            half = left >> 1
            level += half * (value >= self.cuts[level + half - 1])
            left -= half
        return level

    def words(self, level: int) -> str:
        return str(self.kind.words(level) if self.binned else label(self.members[level]))


class Features:
    """A state's code is its levels read as the digits of one number, the first feature highest."""

    def __init__(self, kinds: Any) -> None:
        if not isinstance(kinds, Mapping) or not all(isinstance(name, str) for name in kinds):
            raise TypeError(f"features must map names to kinds, as in {{'near': bool}}; got {show(kinds)}")
        if not kinds:
            raise ValueError("features is empty: name at least one, or leave it out for plain states")
        self.each = tuple([Feature(name, kind) for name, kind in kinds.items()])
        self.names = tuple(kinds)
        self.count = len(self.each)
        self.wide = sum([math.log2(feature.size) for feature in self.each]) > 62  # codes outgrow a C integer
        self.digits = filled(self.count, np.int64)

    def kinds(self) -> dict[str, Any]:
        return {feature.name: feature.kind for feature in self.each}

    def ordered(self, state: Any) -> tuple[Any, ...]:
        """The state as a tuple with one entry per feature."""
        if type(state) is tuple and len(state) == self.count:
            return state
        if isinstance(state, _ARRAY):
            state = state.tolist() if state.ndim < 2 or state.size != self.count else state.ravel().tolist()
        if type(state) is list and len(state) == self.count:
            return tuple(state)
        if type(state) is dict and len(state) == self.count:
            try:
                return tuple([state[name] for name in self.names])
            except KeyError:
                pass
        return self.flattened(state)

    def flattened(self, state: Any) -> tuple[Any, ...]:
        if isinstance(state, Mapping):
            given = dict(state) if set(state) == set(self.names) else dict(leaves(state, "", 0))
            for name in given:
                if name not in self.names:
                    raise ValueError(f"{show(name)} is not a feature; they are {options(name, self.names)}")
            if len(given) == self.count:
                return tuple([given[name] for name in self.names])
        elif isinstance(state, tuple) and len(state) == self.count:
            return tuple(state)
        else:
            values = tuple([value for _, value in leaves(state, "", 0)])
            if len(values) == self.count:
                return values
        raise ValueError(f"a state needs {self.count} values ({', '.join(self.names)}), got {show(state)}")

    def read(self, state: Any) -> int:
        """Leave the state's levels in `digits` and return its code, or -1 if the features are wide."""
        values = self.ordered(state)
        code = 0
        for place in range(self.count):
            feature = self.each[place]
            level = feature.level(values[place])
            self.digits[place] = level
            code = -1 if self.wide else code * feature.size + level
        return code

    def code(self, state: Any) -> int:
        code: int = self.read(state)
        return self.join(np.array([self.digits]))[0] if self.wide else code

    def codes(self, states: np.ndarray) -> np.ndarray:
        """The codes of a 2-D array of numbers, a state per row, a column at a time; -1 for a bad row."""
        codes = np.zeros(len(states), np.int64)
        out = codes.data
        numbers: Any = states.astype(np.float64, copy=False).data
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

    def states(self, codes: Sequence[int]) -> list[tuple[Any, ...]]:
        """A state for each code."""
        columns = zip(self.each, self.split(codes).T.tolist(), strict=True)
        return list(zip(*[[feature.members[level] for level in column] for feature, column in columns], strict=True))

    def words(self, code: int) -> str:
        levels = zip(self.each, self.split([code])[0].tolist(), strict=True)
        return ", ".join([f"{feature.name}: {feature.words(level)}" for feature, level in levels])


def leaves(state: Any, name: str, depth: int) -> Iterator[tuple[str, Any]]:
    """The single values in a nested state, named as in `position[0]` and `enemy.health`."""
    if isinstance(state, _ARRAY):
        state = state.ravel().tolist() if state.ndim else state.item()
    if isinstance(state, Mapping) and depth < MAX_DEPTH:
        for key, part in state.items():
            yield from leaves(part, f"{name}.{key}" if name else str(key), depth + 1)
    elif isinstance(state, Sequence) and not isinstance(state, (str, bytes)) and depth < MAX_DEPTH:
        for place, part in enumerate(state):
            yield from leaves(part, f"{name}[{place}]", depth + 1)
    else:
        yield name, state
