"""A policy's states one by one, for reports, pictures and exports."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..spaces.actions import Action
from ..spaces.states import Plain


@dataclass(frozen=True)
class Listing:
    """The arrays have a row per state, and all but `levels` and `best` a column per action."""

    states: Callable[[], list[Plain]]
    words: Callable[[int], str]
    levels: np.ndarray | None
    """A column per feature, if there are features."""
    actions: tuple[Action, ...]
    values: np.ndarray
    visits: np.ndarray
    known: np.ndarray
    """Whether a value was learned or given."""
    best: np.ndarray
