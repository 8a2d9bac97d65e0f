"""How well an imitation plays as its log does, on stretches that it has not seen."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from ...policy.base import Policy
from ...policy.transition import Experience
from ...spaces.actions import Action, Actions

_MOST_JUDGED = 20_000  # distinct rows


def measure_agreement(blank: Policy[Action], logged: Experience, held: np.ndarray) -> tuple[float | None, float | None]:
    """Teach `blank` the entries that are not `held`. Returns the share of the others in which it takes the logged
    action, and the share in which the commonest action is the logged one."""
    played = logged.count > 0
    judged = np.random.default_rng(0).permutation(np.flatnonzero(held & played))[:_MOST_JUDGED]
    if not len(judged) or not (played & ~held).any():
        return None, None
    taught = replace(logged, **{name: own[~held] for name, own in vars(logged).items() if isinstance(own, np.ndarray)})
    blank.imitate(taught)
    space = blank.core.actions
    commonest = _commonest(space, taught)
    agreed = []
    for at in judged.tolist():
        legal = None if logged.legal[at] < 0 else space.legal_of(logged.masks[logged.legal[at]])
        own, theirs = blank.best(logged.states[logged.state[at]], legal), logged.actions[logged.action[at]]
        agreed.append([_agree(space, own, theirs), _agree(space, commonest, theirs)])
    imitation, habit = np.average(agreed, axis=0, weights=logged.count[judged]).tolist()
    return imitation, habit


def _commonest(space: Actions, logged: Experience) -> Action:
    """A continuous part counts as its nearest step."""
    counts: Counter[Action] = Counter()
    for action, count in zip(logged.actions, np.bincount(logged.action, logged.count).tolist(), strict=False):
        steps = [part.members[part.index(value)] for part, value in zip(space.parts, space.split(action), strict=True)]
        counts[space.join(steps)] += count
    return counts.most_common(1)[0][0]


def _agree(space: Actions, own: Action, theirs: Action) -> bool:
    """A continuous part agrees when it is within half a step."""
    parts = zip(space.parts, space.split(own), space.split(theirs), strict=True)
    return all(a == b or (part.smooth and 2 * abs(a - b) <= part.members[1] - part.members[0]) for part, a, b in parts)
