"""What a kind of policy has seen, for telling a developer why it is not learning."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Signs:
    recent: Sequence[tuple[Hashable, Hashable, float]]
    """Some of the latest decisions: the state, the choice and the reward. Like states are equal."""
    one_state: bool
    constant: Sequence[str]
    """The features that have had one value only."""
    untried: Sequence[str]
    """Actions, or parts' choices, in words."""
    states: int = 0
    """Those that it keeps apart, if it does."""
