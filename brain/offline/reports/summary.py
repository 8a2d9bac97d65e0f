"""What a policy has learned, in brief."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...policy.base import Policy
from ...spaces.states import label
from ...support.checks import show
from ...table.qtable import QTable


@dataclass(frozen=True)
class StateReport:
    state: str
    best: Any
    lead: float
    """How much more the best action is worth than the next."""
    visits: int


@dataclass(frozen=True)
class Report:
    """A network has only the settings."""

    kind: str
    actions: list[Any]
    features: dict[str, str] | None
    gamma: float
    interval: float
    decisions: int
    states: int | None = None
    possible_states: int | None = None
    tried: float | None = None
    """The share of states times actions that have been updated."""
    most_visited: tuple[StateReport, ...] = ()
    unsure: tuple[StateReport, ...] = ()
    """States where the lead is smallest, allowing for how often the two best actions were tried."""
    idle_features: tuple[str, ...] = ()
    """Features that, all else equal, never change the best action."""


def inspect(policy: Policy, *, top: int = 8) -> Report:
    """A policy's settings, coverage, busiest states, closest calls and idle features."""
    kinds = policy.features and {
        name: getattr(kind, "__name__", None) or show(kind) for name, kind in policy.features.items()
    }
    actions = [label(action) for action in policy.actions]
    settings = type(policy).__name__, actions, kinds or None, policy.gamma, policy.interval, policy.decisions
    if not isinstance(policy, QTable):
        return Report(*settings)
    table, (values, visits) = policy._values, policy.arrays()
    features, each = table.index.features, np.arange(len(values))
    # Where some actions were tried, the others only hold the initial value, and may well be illegal.
    tried = np.where((visits > 0) | ~visits.any(axis=1, keepdims=True), values, -np.inf)
    second, best = np.argsort(-tried, axis=1, kind="stable")[:, [min(1, table.width - 1), 0]].T
    lead = np.nan_to_num(tried[each, best] - tried[each, second], posinf=0)
    contested = np.isfinite(tried[each, second]) & (second != best)
    sureness = lead * np.sqrt(1 + np.minimum(visits[each, best], visits[each, second]))

    def states(rows: np.ndarray) -> tuple[StateReport, ...]:
        return tuple(
            StateReport(table.words(table.key(row + 1)), actions[best[row]], float(lead[row]), int(visits[row].sum()))
            for row in rows[:top].tolist()
        )

    idle = []
    if features is not None:
        informed = np.flatnonzero(visits.any(axis=1) | (lead > 0))
        levels = features.split(table.index.keys[1:])[informed]
        for place, name in enumerate(features.names):
            others = features.join(levels * (np.arange(features.count) != place))
            if len(informed) > len(set(others)) == len(set(zip(others, best[informed].tolist(), strict=True))):
                idle.append(name)
    return Report(
        *settings,
        states=len(policy),
        possible_states=None if features is None else math.prod(feature.size for feature in features.each),
        tried=float(np.mean(visits > 0)) if len(policy) else 0.0,
        most_visited=states(np.argsort(-visits.sum(axis=1), kind="stable")),
        unsure=states(each[contested][np.argsort(sureness[contested], kind="stable")]),
        idle_features=tuple(idle),
    )
