"""Senses and choices that are more than one value: `Vector`, `Grid`, `Many` and `OneOf`. They are for networks."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

import numpy as np

from ..support.checks import MAX_CELLS, MAX_INPUTS, show, whole
from .features import Feature, Features, Kinds, Shaped
from .states import is_sequence


class Vector(Shaped):
    """`length` numbers under one name, such as the distances along some rays."""

    def __init__(self, length: int) -> None:
        self.length = whole(length, "a Vector's length", 1, MAX_INPUTS)

    def arguments(self) -> tuple[object, ...]:
        return (self.length,)

    def sense(self, value: Any, labelled: bool) -> object:
        return tuple(np.asarray(value, float).ravel().tolist())

    def is_bare(self, only: object) -> bool:
        return not _is_listed(only)


class Grid(Shaped):
    """Tiles, as nested sequences or an array. A pattern that is learned in one place is known in all.

    shape: (rows, columns), or (rows, columns, layers).
    cell: `float`, `bool`, categories or an Enum class. With one-character categories, a row may be a string.
    """

    def __init__(self, shape: Sequence[int], cell: type[float | Enum] | Sequence[object] = float) -> None:
        if not is_sequence(shape) or len(shape) not in (2, 3):
            raise TypeError(f"a Grid's shape is (rows, columns) or (rows, columns, layers), got {show(shape)}")
        self.shape = tuple([whole(size, "each size in a Grid's shape", 1) for size in shape])
        if cell is not float and cell is not bool and not isinstance(cell, Iterable):
            raise TypeError(f"a Grid's cell is float, bool, categories or an Enum class, got {show(cell)}")
        self.tile = Feature("cell", tuple(cell) if isinstance(cell, str) else cell)
        self.cell = self.tile.kind
        whole(self.tile.size, "the number of a Grid's categories", 1, 256)
        whole(self.shape[0] * self.shape[1], "a Grid's rows times columns", 1, MAX_CELLS)
        whole(math.prod(self.shape) * self.tile.size, "a Grid's cells times their kinds", 1, 16 * MAX_CELLS)

    def arguments(self) -> tuple[object, ...]:
        return self.shape, self.cell

    def sense(self, value: Any, labelled: bool, axis: int = 0) -> object:
        if axis == len(self.shape):
            return self.tile.sense(value, labelled)
        parts = value.tolist() if isinstance(value, np.ndarray) else value
        return tuple([self.sense(part, labelled, axis + 1) for part in parts])

    def is_bare(self, only: Any) -> bool:
        """Whether `only` is the one row of such a grid."""
        if self.shape[0] > 1 or not _is_listed(only):
            return self.shape[0] == 1
        if self.shape[1] > 1:
            return len(only) == self.shape[1]
        return np.ndim(only) < len(self.shape) and not isinstance(only[0], str)


class Many(Shaped):
    """Any number of things in any order, such as enemies or bullets. Each is given as a state is."""

    def __init__(self, features: Kinds) -> None:
        self.each = _described(features, "Many")
        for feature in self.each.each:
            if isinstance(feature.kind, (Grid, Many)):
                raise TypeError(f"a thing in Many cannot hold a Grid or a Many, as {feature.name!r} is")

    @property
    def features(self) -> dict[str, object]:
        return self.each.kinds()

    def arguments(self) -> tuple[object, ...]:
        return (self.features,)

    def sense(self, value: Any, labelled: bool) -> object:
        return tuple([self.each.senses(self.each.ordered(thing), labelled) for thing in value])

    def is_bare(self, only: object) -> bool:
        """Whether `only` is a thing, and not a list of them."""
        if isinstance(only, (str, Mapping)) or not isinstance(only, Iterable):
            return True
        if not isinstance(only, Collection) or (self.each.count == 1 and not self.each.shaped):
            return False
        return not _is_listed(only) or not all([isinstance(each, Mapping) or _is_listed(each) for each in only])


class OneOf(Shaped):
    """A choice among whatever the game offers just now: a target, a card, a move.

    `legal` maps the game's own key for each choice to its description, and the action is one of those keys.
    """

    offered = True

    def __init__(self, features: Kinds) -> None:
        self.each = _described(features, "OneOf")

    @property
    def features(self) -> dict[str, object]:
        return self.each.kinds()

    def arguments(self) -> tuple[object, ...]:
        return (self.features,)


def _is_listed(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return is_sequence(value) or (isinstance(value, Collection) and not isinstance(value, (str, bytes, Mapping)))


def _described(features: Kinds, owner: str) -> Features:
    if not isinstance(features, Mapping) or not features:
        raise TypeError(f"{owner} needs features by name, as in {owner}({{'health': float}}); got {show(features)}")
    return Features(features)
