"""What happened between one decision and the next."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..spaces.actions import Action, Terms
from ..spaces.states import Plain


class Transition(NamedTuple):
    """What a controller tells its listener. The states are as the listener read them."""

    state: str
    terms: Terms
    action: Action
    reward: float
    intervals: float
    next_state: str | None
    next_terms: Terms | None
    """None where the episode ended."""


@dataclass(frozen=True)
class Experience:
    """Logged transitions as parallel arrays, those that are alike counted together.

    The integer arrays hold places in the three lists, and -1 for none.
    """

    states: list[Plain]
    actions: list[Action]
    masks: list[bytes]
    state: np.ndarray
    action: np.ndarray
    next_state: np.ndarray
    legal: np.ndarray
    next_legal: np.ndarray
    suggestion: np.ndarray
    count: np.ndarray
    """0 for a late reward, which belongs to the other entries with its state and action."""
    reward: np.ndarray
    """The total over the count."""
    discount: np.ndarray
