"""How well an imitation plays as its log does, on stretches that it has not seen."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...neural.policy import NeuralPolicy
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
        mask = space.everything if logged.legal[at] < 0 else logged.masks[logged.legal[at]]
        own, theirs = _best(blank, logged.states[logged.state[at]], mask), logged.actions[logged.action[at]]
        agreed.append([_agree(space, own, theirs), _agree(space, commonest, theirs)])
    imitation, habit = np.average(agreed, axis=0, weights=logged.count[judged]).tolist()
    return imitation, habit


def _best(policy: Policy[Action], state: object, mask: bytes) -> Action:
    if isinstance(policy, NeuralPolicy):
        return policy.best_logged(state, mask)
    return policy.best(state, policy.core.actions.legal_of(mask))


def _commonest(space: Actions, logged: Experience) -> Action:
    """A continuous part counts as its nearest step, and a choice on offer as its position."""
    counts: defaultdict[Action, float] = defaultdict(float)
    for action, count in zip(logged.actions, np.bincount(logged.action, logged.count).tolist(), strict=False):
        parts = zip(space.parts, space.split(action), strict=True)
        steps = [part.members[part.index(value)] if part.smooth else value for part, value in parts]
        counts[space.join(steps)] += count
    return max(counts, key=counts.__getitem__)


def _agree(space: Actions, own: Action, theirs: Action) -> bool:
    """A continuous part agrees when it is within half a step."""
    parts = zip(space.parts, space.split(own), space.split(theirs), strict=True)
    return all(a == b or (part.smooth and 2 * abs(a - b) <= part.members[1] - part.members[0]) for part, a, b in parts)
