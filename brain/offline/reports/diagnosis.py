"""Why a policy is not learning: each likely cause in a sentence, with its remedy."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...policy.base import Policy
from ...policy.books import SCRIPT
from ...policy.core import Core
from ...policy.ledger import FLICKER
from ...policy.signs import Signs
from ...spaces.actions import Action

_FEWEST, _ENDLESS = 500, 5000  # decisions, before anything is said; and before an episode should have ended
_FAINT = 1e-5  # of a reward, after the usual wait for it
_ALL_NEW = 0.5  # states for each decision
_REPEATS = 30  # of a state, for its results to be judged
_LISTED = 5


@dataclass(frozen=True)
class Finding:
    cause: str
    """A short name that a program can test for, such as "no reward"."""
    advice: str

    def __str__(self) -> str:
        return self.advice


@dataclass(frozen=True)
class Earnings:
    """Rewards per interval, lately and with exploring included."""

    script: float
    own: float | None
    """Of its own play, wary or free, whichever earns more; None until it has had a turn."""
    leaves: float
    """The share of its latest decisions that were not the script's."""
    has_outgrown: bool

    def __str__(self) -> str:
        own = "has had no turn yet" if self.own is None else f"earns {self.own:.3g}"
        verdict = "Its own play has proved better" if self.has_outgrown else "The script leads"
        return (
            f"The script earns {self.script:.3g} an interval, and its own play {own}. "
            f"{verdict}; it leaves the script in {self.leaves:.0%} of its decisions."
        )


def earnings(policy: Policy[Action]) -> Earnings | None:
    ledger = policy.core.ledger
    if not ledger.script.stretches:
        return None
    own = max([books.rate() for books in (ledger.wary, ledger.free) if books.stretches], default=None)
    return Earnings(ledger.script.rate(), own, ledger.left, ledger.leader != SCRIPT)


def diagnose(policy: Policy[Action]) -> tuple[Finding, ...]:
    core = policy.core
    if core.decisions - core.watched_from < _FEWEST:
        return ()
    signs = policy.signs()
    return (*_of_rewards(core), *_of_senses(signs, core.decisions), *_of_play(signs, core))


def _of_rewards(core: Core) -> Iterator[Finding]:
    decisions = core.decisions - core.watched_from
    wait = decisions / max(core.paid, 1)
    if not core.paid and not core.edits:
        yield Finding(
            "no reward",
            f"No reward has come in {decisions:,} decisions, so it can only imitate. Pass one to tick, reward or end; "
            "if a win is out of a beginner's reach, reward progress towards it, or pass suggest=.",
        )
    elif core.paid and core.gamma and core.gamma**wait < _FAINT:
        yield Finding(
            "rewards beyond reach",
            f"Rewards come about once in {wait:,.0f} decisions, far beyond the reach of gamma {core.gamma:g}. "
            f"Raise gamma to {1 - 1 / min(wait, 1000):.3g}, decide less often, or reward progress.",
        )


def _of_senses(signs: Signs, decisions: int) -> Iterator[Finding]:
    if signs.one_state:
        yield Finding("one state", "It has seen one state only. Work its senses out afresh for each tick.")
    elif signs.constant:
        yield Finding(
            "constant feature",
            f"These features have never varied: {_some([repr(name) for name in signs.constant])}. "
            "Check how they are worked out, and the range of any Bins; or remove them.",
        )
    if signs.states > _ALL_NEW * decisions:
        yield Finding(
            "every state new",
            f"Nearly every state is new ({signs.states:,} in {decisions:,} decisions), so nothing that it learns is "
            "used again. Put numbers in fewer Bins, drop a feature, or use DQN.",
        )
    if _is_a_toss_up(signs.recent):
        yield Finding(
            "missing sense",
            "The same senses and action give very different results, whatever it chooses. Unless that is pure luck, "
            "add the sense that is missing, or give a network history= if it is something seen earlier.",
        )


def _of_play(signs: Signs, core: Core) -> Iterator[Finding]:
    if signs.untried:
        yield Finding(
            "untried action",
            f"These were never legal or never tried: {_some(signs.untried)}. Check legal= and force=, and that "
            "epsilon is above 0.",
        )
    if not core.endings and core.decisions - core.watched_from >= _ENDLESS:
        yield Finding(
            "endless episode",
            "No episode has ever ended. If the NPC can die or win, call end then, or it takes its next life for what "
            "its last move led to.",
        )
    if core.ledger.flicker() > FLICKER:
        yield Finding(
            "script too quick",
            f"The script often changes its mind between decisions, so at an interval of {core.interval:g} s the NPC "
            "cannot learn to play without it. Shorten the interval, or go on passing suggest=.",
        )


def _is_a_toss_up(recent: Sequence[tuple[Hashable, Hashable, float]]) -> bool:
    """Whether most of the rewards' variance lies in states where every choice does alike, and like a coin."""
    states: dict[Hashable, list[tuple[Hashable, float]]] = defaultdict(list)
    for state, choice, reward in recent:
        states[state].append((choice, reward))
    rewards = np.array([reward for _, _, reward in recent])
    if not len(rewards) or not np.ptp(rewards):
        return False
    size, unexplained = np.ptp(rewards), 0.0
    for tries in [tries for tries in states.values() if len(tries) >= _REPEATS]:
        own, choices = np.array([reward for _, reward in tries]) / size, {choice: 0 for choice, _ in tries}
        groups = [own[[choice == each for choice, _ in tries]] for each in choices]
        squares = np.square(np.concatenate([group - group.mean() for group in groups]))
        is_coin = np.square(squares).mean() < 2.2 * squares.mean() ** 2  # a kurtosis of 1; a bell curve's is 3
        if len(groups) > 1 and is_coin and squares.mean() > 0.85 * own.var():
            unexplained += squares.sum()
    return bool(unexplained > 0.4 * (rewards / size).var() * len(rewards))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else "")
