"""A run is played in shifts: it says how much to play and how, and hears what came of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...control.presets import Usual
from ...policy.base import Policy
from ...policy.rates import Rate
from ...spaces.actions import Action
from .cast import Cast, learners_of, npcs_of
from .league import League
from .runner import Episode, Play, Runner, Stop


@dataclass(frozen=True)
class Shift:
    decisions: int
    seconds: float
    """It ends when either is reached."""
    progress: float
    epsilons: list[float]
    """For each learning policy's controllers that were given none."""


@dataclass
class Outcome:
    decisions: int = 0
    episodes: list[Episode] = field(default_factory=list)
    stalled: bool = False
    """Whether the game goes on ticking, and nobody decides."""


class Shifts:
    """It plays until `exchange` has no further shift. That is called from inside the game's loop, so a shift may end
    in mid-episode, and an episode may go on for ever."""

    def __init__(
        self, play: Play, cast: Cast, seeds: Iterator[int], past: float, exchange: Callable[[Outcome], Shift | None]
    ) -> None:
        self.cast, self.seeds, self.exchange = cast, seeds, exchange
        self.runner, self.league = Runner(play, self._change), League(cast, past, next(seeds))
        self.policies = list(learners_of(cast))
        self.episodes: list[Episode] = []  # of this shift
        self.counted = 0  # decisions, before this shift
        self.epsilons: list[float] = []
        self.over = False
        self.error: Exception | None = None  # of `exchange`, kept from the game's own `except`

    def play(self) -> None:
        for npc in npcs_of(self.cast):
            npc.abandon()
        try:
            for seed in self.seeds:
                if self.runner.is_spent():
                    self._change()
                episode = self.runner.episode(self.league.next_cast(), seed)
                if episode is not None:
                    self.episodes.append(episode)
        except Stop:
            pass
        finally:
            _explore(self.cast, {})
        if self.error is not None:
            raise self.error

    def stop(self) -> None:
        """From any thread: leave the game at its next tick."""
        self.over = True
        self.runner.allow(0)

    def _change(self) -> None:
        shift = None if self.over else self._hand_in()
        if shift is None:
            self.stop()
            raise Stop
        if shift.epsilons != self.epsilons:
            self.epsilons = shift.epsilons
            _explore(self.cast, dict(zip(self.policies, shift.epsilons, strict=True)))
        self.league.advance(shift.progress)
        self.runner.allow(shift.decisions, shift.seconds)

    def _hand_in(self) -> Shift | None:
        decisions = self.runner.meter.decisions
        outcome = Outcome(decisions - self.counted, self.episodes, self.runner.is_stalled())
        self.counted, self.episodes = decisions, []
        try:
            return self.exchange(outcome)
        except Exception as error:
            self.error = error
            return None


def _explore(cast: Cast, epsilons: dict[Policy[Action], float]) -> None:
    """The controllers' own settings stay as they are."""
    for policy, npcs in learners_of(cast).items():
        rate = Rate(epsilons[policy]) if policy in epsilons else None
        for npc in npcs:
            if isinstance(npc._options.epsilon, Usual):
                npc._agent.epsilon = rate or Rate(npc._options.epsilon)
