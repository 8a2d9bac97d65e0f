"""A gamma that suits the game, for a network that was given none."""

from collections.abc import Sequence

import numpy as np

from .experience import Step

FIRST_GAMMA = 0.75
SCRIPTED = 5.0  # the horizon that rare rewards may ask for, beside a script
_SHORTEST, _LONGEST = 4.0, 100.0  # horizons, in decisions


def suited_gamma(steps: Sequence[Step], following: Sequence[Step | None], patience: float) -> float:
    """`following` has the same NPC's next step, for each. `patience` is above 1 where experience is plentiful."""
    rewards = np.array([step.reward for step in steps])
    if rewards.min() == rewards.max():  # all that can matter is when the episode ends
        return 1 - 1 / _LONGEST
    scaled = (rewards - np.median(rewards)) / np.ptp(rewards)
    ended = np.array([step.next_state is None for step in steps])
    squares = np.square(scaled)
    at_the_end = float(squares[ended].sum() / squares.sum())
    rare = _rarity(scaled, np.array([step.explored for step in steps])) ** 2 / 12
    is_scripted = steps[-1].suggestion is not None
    horizon = max(
        min(rare, SCRIPTED) if is_scripted else rare,  # a script that never scores makes every reward seem rare
        3 * at_the_end**3 * len(steps) / max(int(ended.sum()), 1),  # episodes
        2 * _persistence(steps, following),
    )
    return round(float(1 - 1 / min(max(horizon * patience, _SHORTEST), _LONGEST)), 3)


def part_way(gamma: float, share: float) -> float:
    """One whose horizon has grown that share of the way from the shortest to this gamma's, by equal factors."""
    return gamma if share >= 1 else float(1 - (1 - gamma) ** share * _SHORTEST ** (share - 1))


def _rarity(rewards: np.ndarray, explored: np.ndarray) -> float:
    """The kurtosis: if what matters happens once in n decisions, about n.

    Exploring moves count as much as the rest. So where a move is paid at once, the few failures of an NPC that
    has mastered the game do not pass for rare events.
    """
    weights = np.where(explored, 1 / max(explored.sum(), 10), 1 / max((~explored).sum(), 10))
    squares = (rewards - np.average(rewards, weights=weights)) ** 2
    return float(np.average(squares**2, weights=weights) / np.average(squares, weights=weights) ** 2)


def _persistence(steps: Sequence[Step], following: Sequence[Step | None]) -> float:
    """For how many decisions a reward stays much the same, as one for speed or position does."""
    pairs = np.array([(one.reward, two.reward) for one, two in zip(steps, following, strict=True) if two is not None])
    if len(pairs) < 10 or not np.ptp(pairs):
        return 1.0
    pairs /= np.ptp(pairs)
    changes = np.diff(pairs)
    return 2 * float(pairs.var()) / max(float(np.square(changes).mean()), 1e-9)
