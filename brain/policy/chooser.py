"""The one chooser: forced, the script, exploring, a mistake, or the best. A kind of policy supplies the values."""

from math import log
from typing import Any

from ..spaces.actions import Action, Terms
from ..support.checks import Record
from ..support.random_stream import RandomStream
from . import agent as seam
from .agent import Agent
from .books import FREE, SCRIPT, STRETCH, Stretch, pack_numbers, restore_numbers
from .core import Core
from .options import Options
from .values import ANY_LOSS

Choice = Any
"""An action in the form that a kind of policy works with. A compiled class cannot be generic in it."""

# As C numbers.
_BEST, _EXPLORED, _FORCED, _MISTAKE, _SUGGESTED = seam.BEST, seam.EXPLORED, seam.FORCED, seam.MISTAKE, seam.SUGGESTED
_ANY_LOSS, _SCRIPT, _FREE = ANY_LOSS, SCRIPT, FREE

_TRIES_COUNTED = 30  # by careful exploring, or old experience would rule an action out for good
# The least chances of going through with an exploring move, so that a change in the world is noticed: for a
# blunder, and for a move that loses no more than most do.
_RARELY, _OFTEN = 0.005, 0.25
_REGRET_RATE = 0.05
_BOLDEST = 4.0
_EULER = 0.5772
_EARLY = 0.75  # of an interval


class Chooser(Agent):
    def __init__(self, core: Core, options: Options, stream: RandomStream) -> None:
        Agent.__init__(self, core, options, stream)
        self.stretch: Stretch | None = None  # while it learns beside a script
        self.whim: Choice = None  # an exploring move that it keeps to
        self.whim_left = 0

    def choose(self, terms: Terms) -> Choice:
        """For the state looked at. It sets `why` and `following`."""
        self.following = False
        if terms.forced is not None:
            self.why = _FORCED
            return self.encode(terms.forced)
        epsilon = self.epsilon.at(self.core.decisions, 0)
        suggested = terms.suggestion is not None
        script = self.encode(terms.suggestion) if suggested else self.habit()
        if script is None:
            return self.roam(epsilon)

        side = self.side_to_play(epsilon, suggested)
        if side == _SCRIPT:
            choice = self.play(script if epsilon else self.proven(script), 0.0)
        elif side == _FREE and self.knows_its_way():
            choice = self.roam(epsilon)
        else:
            choice = self.play(self.improved(script), self.emboldened(epsilon))
        if choice == script:
            self.why, self.following = _SUGGESTED if suggested else _BEST, suggested
        elif self.stretch is not None:
            self.stretch.strayed += self.distance(choice, script)
        return choice

    def emboldened(self, epsilon: float) -> float:
        """The budget is to be spent: the less that wary play costs, and strays by itself, the more it explores."""
        wary = self.core.ledger.wary
        if self.stretch is None or not wary.decisions:
            return epsilon
        return max(epsilon, min(epsilon * _BOLDEST * self.stretch.share, 0.5) - wary.strayed / wary.decisions)

    def roam(self, epsilon: float) -> Choice:
        """Play by its values. In a training run it explores in whims: a random move is kept for n decisions or more
        with chance 1 / n. Single moves cancel out, and never carry an NPC over a gap that it has learned to fear.
        """
        longest = self.core.longest_whim
        if longest == 1 or not epsilon:
            return self.play(None, epsilon)
        if self.whim_left and self.can_repeat(self.whim):
            self.whim_left -= 1
            self.why = _EXPLORED
            return self.whim
        usual = log(longest) + _EULER  # a whim's mean length, by which epsilon stays the share of random moves
        self.whim, self.whim_left = self.play(None, epsilon / (epsilon + usual * (1 - epsilon))), 0
        if self.why == _EXPLORED:
            self.whim_left = min(int(1 / (1 - self.stream.roll())), longest) - 1
        return self.whim

    def play(self, usual: Choice | None, epsilon: float) -> Choice:
        """Explore, err or do the usual, which without a script is the best."""
        # One random number serves twice: whether to explore and, stretched back to [0, 1), which action.
        roll = 0.0 if self.first_tie and self.skill == 1 else self.stream.roll()
        return self.play_by(roll, usual, epsilon)

    def play_by(self, roll: float, usual: Choice | None, epsilon: float) -> Choice:
        self.why = _EXPLORED
        untried = self.untried(roll) if epsilon else None
        if untried is not None:
            return untried
        if roll < epsilon:
            choice = self.draw(_ANY_LOSS, roll / epsilon) if usual is None else self.nearby(usual, roll / epsilon)
            if self.dares(choice, usual):
                return choice
            roll = self.stream.roll()
        else:
            roll = (roll - epsilon) / (1 - epsilon)

        self.why = _BEST
        # Beside a script most values are guesses, so there a mistake is the exception.
        if self.skill < 1 and (usual is None or self.stream.roll() >= self.skill):
            choice = self.draw(self.allowance(), roll)
            if choice != usual if usual is not None else self.regret(choice, None) > 0:
                self.why = _MISTAKE
            if self.why == _MISTAKE or not self.skill:
                return choice
        best = self.draw(0.0, 0.0 if self.first_tie else roll) if usual is None else usual
        if epsilon:
            choice = self.jittered(best)
            if choice is not best and self.dares(choice, usual):
                return choice
        return best

    def dares(self, choice: Choice, usual: Choice | None) -> bool:
        """Careful exploring: the surer that a move loses, and the more, the less often it is tried."""
        if usual is None and not self.careful:
            return True
        core, regret = self.core, self.regret(choice, usual)
        doubt = min(self.tries(choice), _TRIES_COUNTED) * regret
        if doubt <= 0:
            return True
        # A step up or down by a fixed factor settles on the median.
        step = 1 + _REGRET_RATE if regret > core.usual_regret else 1 - _REGRET_RATE
        core.usual_regret = core.usual_regret * step or regret
        ordinary = min(1.0, core.usual_regret / regret) ** 3
        noise = self.noise()
        return self.stream.roll() < max(noise / (noise + doubt * doubt + 1e-300), _OFTEN * ordinary, _RARELY)

    def allowance(self) -> float:
        if not self.skill:
            return _ANY_LOSS
        allowance, experience = self.core.allowances[self.learns], self.core.decisions + self.core.edits
        if allowance.is_stale(experience):
            allowance.measure(self.losses(), experience)
        return allowance.at(self.skill)

    def side_to_play(self, epsilon: float, suggested: bool) -> int:
        ledger, stretch = self.core.ledger, self.stretch
        if not self.learns:
            return ledger.leader if suggested else ledger.stand_in()
        if stretch is None or stretch.is_over():
            if stretch is not None:
                ledger.book(stretch, False, False)
            age = 0.0 if stretch is None else stretch.age + stretch.time
            stretch = self.stretch = ledger.deal(age, epsilon, self.core.gamma, self.stream.roll())
        return stretch.side

    def earn(self, reward: float, intervals: float, changed: bool) -> None:
        """Book the decision in effect. changed: the script now suggests another choice."""
        if self.stretch is not None:
            self.stretch.add(reward, intervals)
            self.stretch.changes += changed and self.following and intervals < _EARLY

    def close_stretch(self, reward: float, intervals: float, ended: bool) -> None:
        """The episode is over."""
        stretch, self.stretch, self.following, self.whim_left = self.stretch, None, False, 0
        if stretch is not None and intervals >= 0:
            stretch.add(reward, intervals)
            self.core.ledger.book(stretch, True, ended)

    def side(self) -> int | None:
        return None if self.stretch is None else self.stretch.side

    def book_late(self, side: int | None, amount: float) -> None:
        stretch, ledger = self.stretch, self.core.ledger
        if stretch is not None and stretch.side == side:
            stretch.reward += amount
            stretch.eventful = True
        elif side is not None:
            books = ledger.sides[side]
            books.late += amount

    def pack_stretch(self) -> Record | None:
        return None if self.stretch is None else pack_numbers(self.stretch, STRETCH)

    def restore_stretch(self, record: Record | None) -> None:
        if record is not None and self.learns:
            self.stretch = Stretch()
            restore_numbers(self.stretch, STRETCH, record)

    # What a kind of policy supplies, each for the state looked at and among its legal actions.

    def encode(self, action: Action) -> Choice:
        raise NotImplementedError

    def draw(self, allowance: float, roll: float) -> Choice:
        """Among the choices that lose no more than the allowance."""
        raise NotImplementedError

    def regret(self, choice: Choice, usual: Choice | None) -> float:
        """How much less it seems worth than `usual`, or than the best."""
        raise NotImplementedError

    def tries(self, choice: Choice) -> float:
        """How many tries that regret rests on."""
        raise NotImplementedError

    def noise(self) -> float:
        """The mean squared surprise of one try."""
        raise NotImplementedError

    def losses(self) -> list[float]:
        """`skill.typical` of the regrets in the states that the policy knows."""
        raise NotImplementedError

    def habit(self) -> Choice | None:
        """What the script would probably do, if there has been one."""
        raise NotImplementedError

    def improved(self, script: Choice) -> Choice:
        """Wary play: the script's choice, except where the values speak against it."""
        raise NotImplementedError

    def knows_its_way(self) -> bool:
        """Whether it has values to go by here."""
        return True

    def proven(self, script: Choice) -> Choice:
        """The script's choice, unless another has earned more in this very state."""
        return script

    def nearby(self, choice: Choice, roll: float) -> Choice:
        """The same, with one part drawn at random."""
        raise NotImplementedError

    def distance(self, choice: Choice, other: Choice) -> float:
        """The share of parts in which they differ."""
        raise NotImplementedError

    def can_repeat(self, choice: Choice) -> bool:
        """Whether the last decision's choice is still legal, and still means the same."""
        return False

    def untried(self, roll: float) -> Choice | None:
        """A choice that must be tried before all others."""
        return None

    def jittered(self, choice: Choice) -> Choice:
        """With the noise that continuous parts explore by."""
        return choice
