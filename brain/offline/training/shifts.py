"""A run is played in shifts: it says how much to play and how, and hears what came of it."""

from __future__ import annotations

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


def work(
    play: Play, cast: Cast, seeds: Iterator[int], past: float, exchange: Callable[[Outcome], Shift | None]
) -> None:
    """Play until `exchange` has no further shift. It is called from inside the game's loop, so a shift may end in
    mid-episode, and an episode may go on for ever."""
    policies, league, outcome, counted = list(learners_of(cast)), League(cast, past, next(seeds)), Outcome(), 0
    epsilons: list[float] = []

    def change_shift() -> None:
        nonlocal outcome, counted, epsilons
        outcome.decisions, counted = runner.meter.decisions - counted, runner.meter.decisions
        done, outcome = outcome, Outcome()
        shift = exchange(done)
        if shift is None:
            raise Stop
        if shift.epsilons != epsilons:
            epsilons = shift.epsilons
            _explore(cast, dict(zip(policies, epsilons, strict=True)))
        league.advance(shift.progress)
        runner.allow(shift.decisions, shift.seconds)

    runner = Runner(play, change_shift)
    for npc in npcs_of(cast):
        npc.abandon()
    try:
        change_shift()
        for seed in seeds:
            episode = runner.episode(league.next_cast(), seed)
            if episode is not None:
                outcome.episodes.append(episode)
    except Stop:
        pass
    finally:
        _explore(cast, {})


def _explore(cast: Cast, epsilons: dict[Policy[Action], float]) -> None:
    """The controllers' own settings stay as they are."""
    for policy, npcs in learners_of(cast).items():
        rate = Rate(epsilons[policy]) if policy in epsilons else None
        for npc in npcs:
            if isinstance(npc._options.epsilon, Usual):
                npc._agent.epsilon = rate or Rate(npc._options.epsilon)
