"""The seam. A controller says when to look, learn and choose; its agent, made by the policy, knows how."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..spaces.actions import Action, Terms
from ..support.checks import Record
from ..support.random_stream import RandomStream
from .core import Core
from .options import Options
from .rates import rate
from .schedules import Setting

BEST, EXPLORED, FORCED, UNSEEN, MISTAKE, SUGGESTED = range(6)
REASONS = ("best", "explored", "forced", "state never seen", "mistake", "suggested")
NO_LESSON = -1.0  # in place of the intervals that a decision lasted: there is none to learn from

States = Sequence[object] | np.ndarray


@dataclass(frozen=True)
class Explanation:
    """The decision in effect as its agent sees it."""

    words: str
    senses: dict[str, object]
    values: dict[Action, float]
    visits: dict[Action, int] | None
    untried: tuple[Action, ...]


class Batch:
    """A crowd's states, checked and looked up all at once."""


class Mark:
    """What an agent needs to find a past decision, when a late reward comes for it."""

    def pack(self) -> object:
        raise NotImplementedError


class Agent:
    """One NPC's observation, exploration and learning. Time is counted in the policy's intervals."""

    def __init__(self, core: Core, options: Options, stream: RandomStream) -> None:
        self.core, self.stream = core, stream
        self.learns = options.learns
        self.practises = False  # whether `practise` has work to do
        self.following = False  # whether the decision in effect is to do as the script says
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

    def look(self, state: object, terms: Terms) -> None:
        """Take in the state for the next `decide` or `finish`. A bad one raises, and nothing has changed."""
        raise NotImplementedError

    def look_many(
        self, states: States, places: np.ndarray | None, agents: Sequence[Agent] | None, terms: Sequence[Terms] | None
    ) -> Batch:
        """Check a crowd's states, or those at `places`. `agents` and `terms` have an entry for each one checked."""
        raise NotImplementedError

    def needs_agents(self) -> bool:
        """Whether `look_many` must know whose states they are."""
        return False

    def look_at(self, batch: Batch, index: int) -> None:
        """`look`, at one state of a batch."""
        raise NotImplementedError

    def is_unchanged(self) -> bool:
        """Whether the state looked at is that of the decision in effect."""
        raise NotImplementedError

    def decide(self, reward: float, intervals: float, terms: Terms) -> Action:
        """Learn that the decision in effect earned `reward` and led to the state looked at, and make the next."""
        raise NotImplementedError

    def next_decision(self, state: object, reward: float, intervals: float, terms: Terms) -> Action:
        """`look` and `decide`, for code that is not compiled."""
        self.look(state, terms)
        return self.decide(reward, intervals, terms)

    def last_lesson(self, state: object, reward: float, intervals: float, terms: Terms | None) -> None:
        """Likewise `look` and `finish`."""
        if terms is not None:
            self.look(state, terms)
        self.finish(reward, intervals, terms)

    def finish(self, reward: float, intervals: float, terms: Terms | None) -> None:
        """As `decide`, but no decision follows. With `terms` None, nor does a state."""
        raise NotImplementedError

    def practise(self, seconds: float) -> None:
        """A tick has passed: do the share of learning that can wait. Negative seconds stand for no `dt`."""

    def side(self) -> int | None:
        """The ledger's side that the decision in effect is booked to, if any."""
        return None

    def book_late(self, side: int | None, amount: float) -> None:
        """Book a late reward to the side that earned it."""

    def mark(self) -> Mark:
        """For the decision in effect. It is called before `decide` or `finish`."""
        raise NotImplementedError

    def credit(self, mark: Mark, amount: float) -> None:
        """Add a reward to a decision that has been learned from."""
        raise NotImplementedError

    def explain(self, action: Action, terms: Terms) -> Explanation:
        """With values for the action, those around it, and the script's. It changes nothing."""
        raise NotImplementedError

    def pack(self, in_episode: bool) -> Record:
        raise NotImplementedError

    def restore(self, record: Record, action: Action, terms: Terms) -> None:
        """Give a new agent what `pack` returned. `action` is None between episodes."""
        raise NotImplementedError

    def unpack_mark(self, packed: object) -> Mark:
        raise NotImplementedError


def located(error: Exception, name: str, place: object) -> Exception:
    """The error again, naming the entry that caused it."""
    return type(error)(f"{name}[{place!r}]: {error}")
