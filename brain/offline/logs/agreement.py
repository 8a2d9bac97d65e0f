"""How well an imitation plays as its log does."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...policy.base import Policy
from ...policy.transition import Experience
from ...spaces.actions import Action

_HELD_BACK = 0.1  # of the rows, to measure agreement on
_MOST_JUDGED = 20_000  # distinct rows


def measure_agreement(policy: Policy[Action], logged: Experience) -> float | None:
    """A continuous part agrees when it is within half a step."""
    generator = np.random.default_rng(0)
    held = generator.binomial(logged.count.astype(np.int64), _HELD_BACK)
    if not 0 < held.sum() < logged.count.sum():
        return None
    policy.imitate(replace(logged, count=logged.count - held))
    space, agreed = policy.core.actions, 0
    judged = generator.permutation(np.flatnonzero(held))[:_MOST_JUDGED]
    for at in judged.tolist():
        legal = None if logged.legal[at] < 0 else space.legal_of(logged.masks[logged.legal[at]])
        own, theirs = policy.best(logged.states[logged.state[at]], legal), logged.actions[logged.action[at]]
        parts = zip(space.parts, space.split(own), space.split(theirs), strict=True)
        agreed += held[at] * all(
            a == b or (part.smooth and 2 * abs(a - b) <= part.members[1] - part.members[0]) for part, a, b in parts
        )
    return float(agreed / held[judged].sum())
