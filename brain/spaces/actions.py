"""A policy's actions, and the reading of `legal` into a mask: one byte per action, 1 where it is legal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum
from numbers import Integral
from typing import Any

import numpy as np

from ..support.checks import MAX_ACTIONS, options, show, whole
from .states import distinct

_MASK_TYPES = (np.dtype(np.int8), np.dtype(np.bool_))
_ARRAY, _TRUE, _FALSE = np.ndarray, np.True_, np.False_


class Actions:
    def __init__(self, actions: Any) -> None:
        if isinstance(actions, Integral):
            actions = range(whole(actions, "the number of actions", 1, MAX_ACTIONS))
        self.members = distinct(actions, "actions", MAX_ACTIONS)
        if any(action is None or isinstance(action, bool) for action in self.members):
            raise TypeError(
                f"actions must be names or numbers, got {show(actions)}: None would read as no forced "
                "action, and booleans as a mask. Name them, as in ['glide', 'flap']."
            )
        self.count = len(self.members)
        self.indexes = {action: index for index, action in enumerate(self.members)}
        self.everything = b"\1" * self.count
        self.scratch = bytearray(self.count)

    def index(self, action: Any) -> int:
        try:
            return self.indexes[action]
        except (KeyError, TypeError):
            if isinstance(action, Enum) and action.name in self.indexes:  # a file holds only the names
                return self.indexes[action.name]
            known = options(action, self.members)
            raise ValueError(f"{show(action)} is not an action; the actions are {known}") from None

    def mask(self, legal: Any) -> bytes:
        if legal is None:
            return self.everything
        if type(legal) is not list and isinstance(legal, _ARRAY):
            if legal.dtype in _MASK_TYPES and legal.ndim == 1:
                return self.checked(legal.tobytes())
            if legal.dtype == np.uint8 and legal.shape == (self.count,) and legal.max() <= 1:
                return self.checked(legal.tobytes())
            legal = legal.tolist()
        if type(legal) is not list:
            if type(legal) is not tuple and (
                isinstance(legal, (str, bytes, Mapping)) or not isinstance(legal, Iterable)
            ):
                raise TypeError(f"legal must be a collection of actions or a mask, got {show(legal)}")
            legal = list(legal)
        return self.checked(self.from_list(legal))

    def from_list(self, legal: list[Any]) -> bytes:
        booleans = 0
        for entry in legal:
            booleans += entry is True or entry is False or entry is _TRUE or entry is _FALSE
        if booleans == len(legal) > 0:
            return bytes([1 if entry else 0 for entry in legal])
        if booleans or (len(legal) == self.count and self.is_mask_of_numbers(legal)):
            raise ValueError(
                f"legal={show(legal)} looks like a mask, but 0 and 1 could be actions. "
                "Pass booleans, as in [True, False], or list the legal actions themselves."
            )
        for action in range(self.count):
            self.scratch[action] = 0
        for entry in legal:
            self.scratch[self.index(entry)] = 1
        return bytes(self.scratch)

    def is_mask_of_numbers(self, legal: list[Any]) -> bool:
        for entry in legal:
            if entry != 0 and entry != 1:
                return False
        return len(set(legal).intersection(self.indexes)) < len(legal)

    def checked(self, mask: bytes) -> bytes:
        if len(mask) != self.count:
            raise ValueError(f"a legal mask needs {self.count} entries, one per action; got {len(mask)}")
        seen = 0
        for action in range(self.count):
            seen |= mask[action]
        if seen == 0:
            raise ValueError("legal is empty: at least one action must be legal. If none is, call end().")
        if seen != 1:
            raise ValueError(
                f"an int8 array is read as a mask of 0s and 1s, got {show(list(mask))}. Pass actions as a list."
            )
        return mask
