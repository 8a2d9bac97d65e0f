"""The seam. A controller says when to look, learn and choose; its agent, made by the policy, knows how."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..spaces.actions import Action
from ..spaces.states import Plain
from ..support.checks import Record
from ..support.random_stream import RandomStream
from .core import Core
from .options import Options
from .rates import rate
from .schedules import Setting

BEST, EXPLORED, FORCED, UNSEEN, MISTAKE, SUGGESTED = range(6)
REASONS = ("best", "explored", "forced", "state never seen", "mistake", "suggested")
NO_LESSON = -1.0  # in place of a discount: there is no decision to learn from

States = Sequence[object] | np.ndarray


@dataclass(frozen=True)
class Explanation:
    """The decision in effect as its agent sees it."""

    words: str
    senses: dict[str, Plain]
    values: dict[Action, float]
    visits: dict[Action, int] | None


class Agent:
    """One NPC's observation, exploration and learning. Actions and masks arrive checked."""

    def __init__(self, core: Core, options: Options, stream: RandomStream) -> None:
        self.core, self.stream = core, stream
        self.learns = options.learns
        self.practises = False  # whether `practise` has work to do
        self.why = BEST
        self.column = 0  # of the action in effect, where the actions are a list
        self.td_error = float("nan")
        self.configure(options)

    def configure(self, options: Options) -> None:
        """Take up the settings that can change in mid-life, or raise before anything has changed."""
        self.epsilon = rate(options.epsilon, "epsilon")
        self.skill = float(options.skill)
        self.careful = bool(options.careful)
        self.first_tie = options.ties == "first"

    def alpha_setting(self) -> Setting | None:
        return None

    def look(self, state: object) -> None:
        """Take in the state for the next `decide` or `finish`. A bad one raises, and nothing has changed."""
        raise NotImplementedError

    def look_many(self, states: States, places: np.ndarray | None) -> object:
        """Check a crowd's states, or those at `places`, all at once. Returns a batch for `look_next`."""
        raise NotImplementedError

    def look_next(self, batch: object) -> None:
        """`look` at the batch's next state."""
        raise NotImplementedError

    def is_unchanged(self) -> bool:
        """Whether the state looked at is that of the decision in effect."""
        raise NotImplementedError

    def decide(self, reward: float, discount: float, legal: bytes, forced: Action, suggestion: Action) -> Action:
        """Learn that the decision in effect earned `reward` and led to the state looked at, and make the next."""
        raise NotImplementedError

    def finish(self, reward: float, discount: float, legal: bytes | None) -> None:
        """As `decide`, but no decision follows. With `legal` None, nor does a state."""
        raise NotImplementedError

    def practise(self, seconds: float) -> None:
        """A tick has passed: do the share of learning that can wait. Negative seconds stand for no `dt`."""

    def mark(self) -> Plain:
        """Called before `decide` or `finish`: what `credit` will need to find the decision in effect."""
        raise NotImplementedError

    def credit(self, mark: Plain, amount: float) -> None:
        """Add a reward to a decision that has been learned from."""
        raise NotImplementedError

    def explain(self, action: Action) -> Explanation:
        """With values for `action` and those around it. It changes nothing."""
        raise NotImplementedError

    def pack(self, in_episode: bool) -> Record:
        raise NotImplementedError

    def restore(self, record: Record, action: Action, marks: Sequence[Plain]) -> None:
        """Give a new agent what `pack` returned, and check the marks. `action` is None between episodes."""
        raise NotImplementedError


def located(error: Exception, name: str, place: int) -> Exception:
    """The error again, naming the NPC of a crowd whose argument caused it."""
    return type(error)(f"{name}[{place}]: {error}")
