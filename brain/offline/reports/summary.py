"""What a policy has learned, in brief."""

from dataclasses import dataclass, replace

import numpy as np

from ...policy.base import Policy
from ...policy.listing import Listing
from ...spaces.actions import Action
from ...spaces.features import Features
from ...spaces.states import Plain
from ...support.checks import show
from ..text.cells import lookalikes
from .diagnosis import Earnings, Finding, diagnose, earnings


@dataclass(frozen=True)
class StateReport:
    state: str
    best: Plain
    lead: float
    """How much more the best action is worth than the next."""
    visits: int


@dataclass(frozen=True)
class Report:
    """A network has no list of states, and so nothing from `states` on."""

    kind: str
    actions: list[Plain]
    """With parts or a Range, each part in words."""
    features: dict[str, str] | None
    gamma: float
    interval: float
    decisions: int
    findings: tuple[Finding, ...] = ()
    """Likely reasons why it is not learning."""
    earnings: Earnings | None = None
    """If it has learned beside a script."""
    states: int | None = None
    possible_states: int | None = None
    tried: float | None = None
    """The share of states times actions that have a learned or given value."""
    most_visited: tuple[StateReport, ...] = ()
    unsure: tuple[StateReport, ...] = ()
    """States where the lead is smallest, allowing for how often the two best actions were tried."""
    idle_features: tuple[str, ...] = ()
    """Features that, all else equal, never change the best action."""
    lookalikes: tuple[tuple[Plain, ...], ...] = ()
    """Groups of states that differ only in letter case or Unicode form."""


def inspect(policy: Policy[Action], *, top: int = 8) -> Report:
    """A policy's settings, what may keep it from learning, and for a table its coverage and closest calls."""
    actions, features, listing = policy.core.actions, policy.core.features, policy.listing()
    names = [f"{part.name or 'action'}: {_words(part.kind)}" for part in actions.parts]
    report = Report(
        kind=type(policy).__name__,
        actions=[*map(actions.labels, policy.actions)] if actions.listed else names,
        features=None if features is None else {feature.name: _words(feature.kind) for feature in features.each},
        gamma=policy.gamma,
        interval=policy.interval,
        decisions=policy.decisions,
        findings=diagnose(policy),
        earnings=earnings(policy),
    )
    if listing is None:
        return report

    # The runner-up is among the tried actions: the others only hold the initial value, and may well be illegal.
    each, best = np.arange(len(listing.values)), listing.best
    others = np.where(listing.known, listing.values, -np.inf)
    others[each, best] = -np.inf
    second = others.argmax(axis=1)
    contested = np.isfinite(others[each, second])
    gap: np.ndarray = listing.values[each, best] - others[each, second]
    lead = np.where(contested, gap, 0.0)
    fewer_visits: np.ndarray = np.minimum(listing.visits[each, best], listing.visits[each, second])
    sureness = lead * np.sqrt(1 + fewer_visits)
    visits = listing.visits.sum(axis=1)

    def ranked(rows: np.ndarray, keys: np.ndarray) -> tuple[StateReport, ...]:
        first = rows[np.argsort(keys[rows], kind="stable")][:top].tolist()
        labels = [actions.labels(listing.actions[best[row]]) for row in first]
        pairs = zip(first, labels, strict=True)
        return tuple(
            StateReport(listing.words(row), action, float(lead[row]), int(visits[row])) for row, action in pairs
        )

    return replace(
        report,
        states=len(each),
        possible_states=None if features is None else features.size,
        tried=float(listing.known.mean()) if len(each) else 0.0,
        most_visited=ranked(np.flatnonzero(visits), -visits),
        unsure=ranked(np.flatnonzero(contested), sureness),
        idle_features=() if features is None else _idle(features, listing),
        lookalikes=() if features else tuple(map(tuple, lookalikes(listing.states()))),
    )


def _words(kind: object) -> str:
    return getattr(kind, "__name__", None) or show(kind)


def _idle(features: Features, listing: Listing) -> tuple[str, ...]:
    assert listing.levels is not None
    informed = listing.known.any(axis=1)
    levels, best, idle = listing.levels[informed], listing.best[informed].tolist(), []
    for place, name in enumerate(features.names):
        others = features.join(levels * (np.arange(features.count) != place))
        varies = len(set(others)) < len(others)
        if varies and len(set(zip(others, best, strict=True))) == len(set(others)):
            idle.append(name)
    return tuple(idle)
